"""Hooks of the `dynatrace` area."""
