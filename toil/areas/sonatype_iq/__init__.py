"""Handlers and hooks of the `sonatype-iq` area."""
