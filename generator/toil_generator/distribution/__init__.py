"""Collects an area's files, handlers and hooks, and writes them as a wheel."""
