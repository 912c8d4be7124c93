"""Overlay functions of the `figma` area."""
