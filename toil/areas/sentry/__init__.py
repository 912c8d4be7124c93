"""Handlers and hooks of the `sentry` area."""
