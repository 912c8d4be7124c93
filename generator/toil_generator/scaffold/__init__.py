"""Drafts the first overlay for an API, with one command for each operation."""
