"""Utilities that have no knowledge of areas or connections. None is public."""
