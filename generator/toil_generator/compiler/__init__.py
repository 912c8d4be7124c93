"""Compiles an overlay and its recorded APIs into registry entries and typed client functions.

`area.compile_area` is the entry point. It calls `commands.build_command` for each command, which
uses `routes.RouteBuilder` for each deployment and case, which uses `steps.StepBuilder` for each
request. Errors are collected in a `Diagnostics` object, so that one run reports all of them.
"""
