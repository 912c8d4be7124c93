"""Handlers and hooks of the `grafana` area."""
