"""Merges a new draft into an overlay that its user may have edited."""
