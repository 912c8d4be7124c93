"""Renders a compiled area as the files of a generated package."""
