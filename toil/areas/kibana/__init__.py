"""Handlers and hooks of the `kibana` area."""
