"""Runs an area's examples against a recording server, for `toil-gen test` and toil's own tests."""
