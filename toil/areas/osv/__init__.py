"""Handlers and hooks of the `osv` area."""
