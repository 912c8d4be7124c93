"""Handlers and hooks for Confluence Cloud and Data Center."""
