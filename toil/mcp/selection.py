"""Which commands a server serves, and which of those it lists as tools."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Any

from toil._internal import json_codec
from toil._internal.naming import to_tool_name
from toil.config.connection import Connection
from toil.config.dossiers import DossierStore, get_areas_by_environment
from toil.config.settings import Settings
from toil.errors import InvalidInputError, ToilError, format_suggestion
from toil.mcp import compact
from toil.registry.area import Area
from toil.registry.builtin import NAMES_SERVED_WITH_READS
from toil.registry.model import Command
from toil.registry.tools import build_tool_definition, is_tool

INSTRUCTIONS = (
    "Shared inputs: select, JMESPath over data; outputFormat toon, shorter for flat rows; "
    "summaryFile, save data to a workspace .json and get a summary; raw, the vendor's JSON. "
    "Lists: limit (30), all, cursor (meta.page.nextCursor). xFile reads x from a workspace file. "
    "Writes need allowWrite:true."
)


@dataclass(frozen=True)
class ToolSelection:
    """The commands that a server serves under `settings`.

    `areas` and `patterns` are the values of `--areas` and `--tools`, or None if not specified.
    `has_client_roots` is true if the client can supply the workspace when `workspace` is None.
    """

    settings: Settings
    areas: Sequence[str] | None = None
    patterns: Sequence[str] | None = None
    is_compact: bool = False
    workspace: Path | None = None
    has_client_roots: bool = False

    @cached_property
    def served_areas(self) -> list[Area]:
        """The areas that `areas` names, or else all of them."""
        if self.areas is None:
            return list(self.settings.areas)
        return [self.settings.areas.get_area(name) for name in dict.fromkeys(self.areas)]

    @cached_property
    def connected_areas(self) -> list[Area]:
        """The areas whose service may be called."""
        if self.areas is None:
            return self.settings.list_connected_areas()
        return [area for area in self.served_areas if area.info.services]

    def get_access_error(self, area: Area, command: Command) -> ToilError | None:
        """Return the reason that `command` of `area` is not served, or None if it is.

        A command that is served but not listed, such as a disabled write, fails in the core.
        """
        name = to_tool_name(command.name)
        if not is_tool(command):
            return InvalidInputError(
                f"{name} is not a tool.", f"The user can run: toil {command.name}"
            )
        if command.served_with_reads or (self.is_compact and name in compact.ALWAYS_SERVED_TOOLS):
            return None
        if area not in self.served_areas or not self._matches_patterns(name):
            fix = "The user can widen --areas or --tools where the server is registered."
            return InvalidInputError(f"This server does not serve {name}.", fix)
        if command.needs_connection and area not in self.connected_areas:
            fix = f"The user can run `toil connections add`, or start it with --areas {area.name}."
            return ToilError("NOT_CONFIGURED", f"{area.name} has no connection.", fix)
        return None

    def is_listed(self, area: Area, command: Command) -> bool:
        """Return whether `command` of `area` is served and a connection can run it."""
        if self.get_access_error(area, command):
            return False
        if not command.needs_connection:
            return True
        try:
            connections = self.settings.get_connections(area).values()
            deployments = {route.deployment for route in command.routes}
            matching = [
                connection
                for connection in connections
                if deployments & {None, connection.deployment}
            ]
            if command.effect != "read":
                return any(connection.writes for connection in matching)
        except ToilError:
            # A broken connection must not stop the server. Its calls report the error.
            return command.effect == "read"
        return bool(matching) or not connections

    @cached_property
    def commands(self) -> list[tuple[Area, Command]]:
        """The listed commands, each with its area."""
        listed = [
            (area, command)
            for area in self.served_areas
            for command in area.list_commands()
            if not command.served_with_reads and self.is_listed(area, command)
        ]
        if any(command.effect == "read" for _, command in listed):
            listed += map(self.settings.areas.resolve_command, NAMES_SERVED_WITH_READS)
        return listed

    @property
    def tools(self) -> list[dict[str, Any]]:
        """The tool definitions for `tools/list`."""
        if self.is_compact:
            can_write = any(command.effect != "read" for _, command in self.commands)
            return compact.build_tool_definitions(self.settings.areas, can_write=can_write)
        choices = {area.name: self._inspect_configuration(area) for area in self.connected_areas}
        return [
            build_tool_definition(command, *choices.get(area.name, ((), ())))
            for area, command in self.commands
        ]

    @property
    def instructions(self) -> str:
        """The server's instructions to the client."""
        if not self.is_compact:
            return INSTRUCTIONS
        area_names = [area.name for area in self.connected_areas]
        return f"{compact.build_introduction(area_names)} {INSTRUCTIONS}"

    def validate_filters(self) -> None:
        """Raise INVALID_INPUT for an empty or unknown area list, or a pattern without a match."""
        if self.areas is not None and not self.served_areas:
            raise InvalidInputError(
                "--areas names no area.", format_suggestion("", self.settings.areas.list_names())
            )
        names = [to_tool_name(name) for area in self.served_areas for name in area.command_names]
        for pattern in self.patterns or ():
            if not any(fnmatchcase(name, pattern) for name in names + NAMES_SERVED_WITH_READS):
                raise InvalidInputError(
                    f"No tool matches {pattern}.", format_suggestion(pattern, names)
                )

    def _matches_patterns(self, name: str) -> bool:
        return self.patterns is None or any(fnmatchcase(name, pattern) for pattern in self.patterns)

    def _inspect_configuration(self, area: Area) -> tuple[set[str], set[str]]:
        """Return the target inputs that have a choice in `area`, and the inputs with defaults.

        The target inputs are `connection`, `dossier` and `env`. A default comes from a connection,
        a dossier or the git remote.
        """
        connections: list[Connection] = []
        with suppress(ToilError):
            connections += self.settings.get_connections(area).values()
        choices = {"connection"} if len(connections) > 1 else set()
        supplied_names = {key for connection in connections for key in connection.keys}
        dossiers = DossierStore(self.settings, self.workspace)
        if "repo" in area.info.scope_inputs and (self.has_client_roots or dossiers.remotes.names):
            supplied_names.add("repo")
        for dossier in dossiers.list_dossiers():
            # A broken dossier is reported by the calls that use it.
            with suppress(ToilError):
                for environment, entries in get_areas_by_environment(dossier.content).items():
                    if area.name in entries:
                        choices |= {"dossier", "env"} if environment else {"dossier"}
                        supplied_names |= entries[area.name].get("inputs", {}).keys()
        return choices, supplied_names


def build_area_cost_texts(area: Area) -> dict[str, str]:
    """Return the texts that `area` adds to an agent's context, by tool name.

    This assumes one connection with writes enabled, and no dossier.
    """
    definitions = map(build_tool_definition, filter(is_tool, area.list_commands()))
    texts = {definition["name"]: json_codec.dump_json(definition) for definition in definitions}
    return texts | {"instructions": INSTRUCTIONS}
