"""Runs the CLI for `python -m toil`."""

from toil.cli import main

main()
