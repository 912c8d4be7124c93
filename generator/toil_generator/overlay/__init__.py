"""Loads and validates an overlay, and lists the documents and operations that it refers to."""
