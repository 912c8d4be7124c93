"""Handlers and hooks of the `sonar` area."""
