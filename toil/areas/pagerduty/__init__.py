"""Handlers of the `pagerduty` area."""
