"""Handlers and hooks of the `github` area."""
