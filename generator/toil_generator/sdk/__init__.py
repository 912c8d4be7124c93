"""Generates a standalone SDK from a compiled area, through openapi-python-client."""
