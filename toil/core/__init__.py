"""Runs a command for any interface. `toil.core.runner` is the entry point."""
