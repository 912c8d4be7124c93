"""Handlers and hooks for what an overlay cannot express, with one package per area."""

# The areas that have no API document. Each has a module `registry` that defines `AREA`.
HAND_WRITTEN_AREAS: tuple[str, ...] = ("kasl",)
