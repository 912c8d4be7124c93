"""The handlers of the built-in commands, which `toil.registry.builtin` declares.

There is one module for each command group. Like an area's handler, each function takes the `call`
and its validated `inputs`, and returns the envelope's data.
"""
