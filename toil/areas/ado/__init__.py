"""Handlers and hooks of the `ado` area (Azure DevOps)."""
