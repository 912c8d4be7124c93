"""The click commands for the registry's commands. Invoking one returns an `Invocation`."""

from collections.abc import Callable
from typing import Any, NamedTuple

import click

from toil.cli.help import write_command_help
from toil.cli.options import get_cli_inputs
from toil.cli.parsing import InputCommand
from toil.errors import InvalidInputError
from toil.registry.inputs import CLI_OPTIONS
from toil.registry.model import Command


class Invocation(NamedTuple):
    """A parsed command line: the `inputs` of the command's tool, and the CLI's `options`."""

    command: Command
    inputs: dict[str, Any]
    options: dict[str, Any]
    as_table: bool = False


class RegistryCommand(InputCommand):
    """The command line of the registry's `command`."""

    def __init__(self, command: Command) -> None:
        super().__init__(command.name, command.summary, get_cli_inputs(command))
        self.command = command

    def invoke(self, ctx: click.Context) -> Invocation:
        """Split `ctx.params` into the command's inputs and the CLI's options."""
        inputs = dict(ctx.params)
        options = {name: inputs.pop(name) for name in CLI_OPTIONS & inputs.keys()}
        as_table = inputs.get("outputFormat") == "table"
        if as_table:
            del inputs["outputFormat"]
        return Invocation(self.command, inputs, options, as_table)

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Write the command's help to `formatter`."""
        write_command_help(formatter, self.format_usage_line(), self.command)


class WrapperCommand(RegistryCommand):
    """A command such as `wait`. `parse_wrapped` parses the command line that follows its `--`."""

    usage_suffix = "-- <read command>"

    def __init__(self, command: Command, parse_wrapped: Callable[[list[str]], Invocation]) -> None:
        super().__init__(command)
        self._parse_wrapped = parse_wrapped
        self._wrapped_arguments: list[str] = []

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Parse the `args` before `--`, and save the others for `invoke`."""
        index = args.index("--") if "--" in args else len(args)
        self._wrapped_arguments = args[index + 1 :]
        return super().parse_args(ctx, args[:index])

    def invoke(self, ctx: click.Context) -> Invocation:
        """Pass the wrapped command as the inputs `tool` and `input`."""
        outer, arguments = super().invoke(ctx), self._wrapped_arguments
        if not arguments:
            return outer
        inner = self._parse_wrapped(arguments[1:] if arguments[0] == "toil" else arguments)
        if "inputFile" in inner.options:
            fix = f"Pass it to {self.name}, with tool and input in the file."
            raise InvalidInputError("--input-file cannot follow --.", fix)
        for name in inner.inputs.keys() & {"outputFormat", "summaryFile"}:
            outer.inputs.setdefault(name, inner.inputs.pop(name))
        return Invocation(
            self.command,
            inputs=outer.inputs | {"tool": inner.command.name, "input": inner.inputs},
            options=inner.options | outer.options,
            as_table=outer.as_table or inner.as_table,
        )
