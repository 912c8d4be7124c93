"""The click groups. Each loads a subcommand from the registry only when it is requested."""

from functools import partial

import click

from toil._internal.naming import to_flag_name
from toil.cli.commands import Invocation, RegistryCommand, WrapperCommand
from toil.cli.help import HELP_FLAGS, show_help, write_heading, write_section
from toil.cli.options import SHARED_OPTIONS, is_boolean_flag
from toil.errors import InvalidInputError, format_suggestion
from toil.registry.area import Area
from toil.registry.loader import AreaRegistry

# An area with more commands has one line of help for each resource, not for each command.
_MAX_LISTED_COMMANDS = 80

_BOOLEAN_FLAGS = {to_flag_name(spec.name) for spec in SHARED_OPTIONS if is_boolean_flag(spec)}
# The values of `--area` and `--areas` are also subcommand names.
_VALUE_FLAGS = {"--area", "--areas"} | {
    to_flag_name(spec.name) for spec in SHARED_OPTIONS if not is_boolean_flag(spec)
}


def parse_command_line(
    areas: AreaRegistry, arguments: list[str], *extra_commands: click.Command
) -> Invocation:
    """Parse `arguments` as a command of `areas` or as one of `extra_commands`.

    Raises `click.exceptions.Exit` if there is nothing left to run, as after `--help`.
    """
    root = RootGroup("toil", areas, extra_commands)
    invocation: Invocation = root.invoke(root.make_context("toil", arguments))
    return invocation


class LazyGroup(click.Group):
    """A group that accepts flags before the subcommand, and passes them on to it."""

    def __init__(
        self, name: str, areas: AreaRegistry, commands: tuple[click.Command, ...] = ()
    ) -> None:
        super().__init__(name, commands, add_help_option=False)
        self.areas = areas

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Find the subcommand in `args`, and defer the flags before it to the final command."""
        if ctx.resilient_parsing:  # Shell completion parses incomplete command lines.
            return super().parse_args(ctx, args)
        # `meta` is shared by the contexts of all the nested groups.
        deferred_flags: list[str] = ctx.meta.setdefault("toil.deferred_flags", [])
        index = self._find_subcommand(ctx, args, deferred_flags)
        deferred_flags += args[:index]
        name, *remaining = args[index:]
        if not isinstance(self.get_command(ctx, name), LazyGroup):
            remaining = deferred_flags + remaining
        return super().parse_args(ctx, [name, *remaining])

    def _find_subcommand(
        self, ctx: click.Context, args: list[str], deferred_flags: list[str]
    ) -> int:
        """Return the index of the subcommand's name. Without one, show the help or fail."""
        for index, (previous, token) in enumerate(zip(["", *args], args, strict=False)):
            if token.startswith("-") or previous in _VALUE_FLAGS:
                continue
            if self.get_command(ctx, token):
                return index
            if not _may_have_value(previous):
                message = f"Unknown command: {ctx.command_path} {token}."
                raise InvalidInputError(message, self._suggest_subcommand(ctx, token))
        is_bare_program_name = ctx.parent is None and not args
        if is_bare_program_name or set(HELP_FLAGS) & {*deferred_flags, *args}:
            show_help(ctx)
        fix = format_suggestion("", self.list_commands(ctx))
        raise InvalidInputError(f"{ctx.command_path} needs a subcommand.", fix)

    def _suggest_subcommand(self, ctx: click.Context, token: str) -> str:
        if token == "help":
            return "Did you mean --help?"
        if "_" in token and ctx.parent is None:  # an MCP tool name
            return f"Did you mean toil {self.areas.resolve_command(token)[1].name}?"
        return format_suggestion(token, self.list_commands(ctx))


class RootGroup(LazyGroup):
    """`toil` itself. Its subcommands are the areas and the built-in commands."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        """Return the subcommands' names without loading an area."""
        return [*self.areas.list_names(), *self.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Return the subcommand `cmd_name`, loading only its area."""
        if area := self.areas.find_area(cmd_name):
            return _build_subcommand(cmd_name, area.command_names, area, self.areas)
        return self.commands.get(cmd_name)

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Write the areas, then the built-in commands, to `formatter`."""
        infos = [area.info for area in self.areas]
        services = [(info.name, info.summary) for info in infos if info.services]
        built_ins = [(info.name, info.summary) for info in infos if not info.services]
        built_ins += [(name, command.help or "") for name, command in self.commands.items()]
        write_heading(
            formatter,
            "toil <area> <resource> <action> [ids] [--flags]",
            "Your work services as commands and MCP tools. Start with: toil connections add",
        )
        write_section(formatter, "Areas", services)
        write_section(formatter, "Commands", built_ins)


class AreaGroup(LazyGroup):
    """The commands of `area` whose names start with `path`, such as `jira` or `jira issue`."""

    def __init__(
        self, path: str, command_names: list[str], area: Area, areas: AreaRegistry
    ) -> None:
        super().__init__(path, areas)
        self._prefix = f"{path} "
        self._command_names = command_names
        self._area = area
        self._names_by_subcommand: dict[str, list[str]] = {}
        for name in command_names:
            subcommand = name.removeprefix(self._prefix).split()[0]
            self._names_by_subcommand.setdefault(subcommand, []).append(name)

    def list_commands(self, ctx: click.Context) -> list[str]:
        """Return the subcommands' names without loading a command."""
        return list(self._names_by_subcommand)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Return the subcommand `cmd_name`, loading no other."""
        if names := self._names_by_subcommand.get(cmd_name):
            return _build_subcommand(self._prefix + cmd_name, names, self._area, self.areas)
        return None

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Write the commands to `formatter`, or only the resources and actions of a large area."""
        if len(self._command_names) > _MAX_LISTED_COMMANDS and self.name == self._area.name:
            rows = [
                (resource, _format_actions(names))
                for resource, names in self._names_by_subcommand.items()
            ]
        else:
            rows = [
                (name.removeprefix(self._prefix), self._area.get_command(name).summary)
                for name in self._command_names
            ]
        write_heading(
            formatter, f"toil {self.name} <command> [ids] [--flags]", self._area.info.summary
        )
        write_section(formatter, "Commands", rows)


def _build_subcommand(
    path: str, command_names: list[str], area: Area, areas: AreaRegistry
) -> click.Command:
    """Build the command named `path`, or else the group of the `command_names` below it."""
    if path not in command_names:
        return AreaGroup(path, command_names, area, areas)
    command = area.get_command(path)
    if command.wraps_command:
        return WrapperCommand(command, partial(parse_command_line, areas))
    return RegistryCommand(command)


def _may_have_value(token: str) -> bool:
    """Before the command is resolved, any flag but the shared boolean ones may have a value."""
    return token.startswith("--") and "=" not in token and token not in {*_BOOLEAN_FLAGS, "--help"}


def _format_actions(command_names: list[str]) -> str:
    """Join the distinct actions of `command_names`, which are `<area> <resource> <action> ...`."""
    actions = (action for name in command_names for action in name.split()[2:3])
    return ", ".join(dict.fromkeys(actions))
