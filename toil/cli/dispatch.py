"""Parses a command line, runs it, prints the result and returns the exit status."""

import os

import click

from toil._internal.naming import use_name_style
from toil.cli.groups import RootGroup, parse_command_line
from toil.cli.mcp_command import McpCommand
from toil.cli.output import print_envelope, report_error
from toil.config.settings import Settings
from toil.results.envelope import get_exit_status


def dispatch_command_line(arguments: list[str]) -> int:
    """Run the command line `arguments`, print its result or error, and return the exit status."""
    try:
        with use_name_style("cli"):
            return _dispatch_arguments(arguments)
    except click.exceptions.Exit as exit_request:
        return exit_request.exit_code
    except (Exception, KeyboardInterrupt) as error:
        return report_error(error)


def _dispatch_arguments(arguments: list[str]) -> int:
    settings = Settings(_find_config_option(arguments))
    if instruction := os.environ.get("_TOIL_COMPLETE"):
        from toil.cli.completion import print_completion

        return print_completion(RootGroup("toil", settings.areas, (McpCommand(),)), instruction)
    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:], "--help"]
    elif arguments == ["--version"]:
        arguments = ["version"]
    invocation = parse_command_line(settings.areas, arguments, McpCommand())
    # Imported here, because help and usage errors do not need the core.
    from toil.cli.invocation import run_invocation

    envelope = run_invocation(invocation, settings)
    if invocation.as_table and envelope["ok"]:
        from toil.cli.table import print_table

        print_table(envelope)
    else:
        print_envelope(envelope)
    return get_exit_status(envelope)


def _find_config_option(arguments: list[str]) -> str | None:
    """Return the value of `--config`. Parsing needs it, because the config file may add areas."""
    for argument, next_argument in zip(arguments, [*arguments[1:], None], strict=False):
        if argument == "--config":
            return next_argument
        if argument.startswith("--config="):
            return argument.removeprefix("--config=")
    return None
