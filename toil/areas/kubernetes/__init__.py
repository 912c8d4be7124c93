"""Hooks of the `kubernetes` area."""
