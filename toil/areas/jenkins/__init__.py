"""Handlers and hooks of the `jenkins` area."""
