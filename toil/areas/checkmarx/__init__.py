"""Handlers and hooks of the `checkmarx` area."""
