"""Handlers and hooks of the `gitea` area."""
