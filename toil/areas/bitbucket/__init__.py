"""Handlers and hooks of the `bitbucket` area."""
