"""Handlers and hooks of the `elasticsearch` area."""
