"""The index and the ranking behind the `find` command."""
