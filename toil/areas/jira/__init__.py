"""Handlers and hooks for Jira Cloud and Data Center."""
