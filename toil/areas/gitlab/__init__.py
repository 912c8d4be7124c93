"""Handlers and hooks of the `gitlab` area."""
