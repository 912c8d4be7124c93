"""An area's commands, catalogue and code, each loaded on first use."""

import importlib.util
import json
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any

import toil_generated
from toil._internal.naming import to_tool_name
from toil.errors import ToilError
from toil.registry.hooks import Hooks, load_hooks
from toil.registry.model import (
    AREA_FORMAT_VERSION,
    DEFAULT_DEPLOYMENT,
    AreaInfo,
    CatalogueOperation,
    Command,
    ResponseIndex,
)
from toil.registry.serialization import decode_entry
from toil.runtime import EFFECTS

_import_lock = threading.RLock()


def import_function(reference: str) -> Callable[..., Any]:
    """Import and return the function that `reference` names as `module:function`."""
    module, _, name = reference.partition(":")
    function: Callable[..., Any] = getattr(importlib.import_module(module), name)
    return function


class Area:
    """The area that `info` describes, with `commands` that are defined in Python."""

    def __init__(self, info: AreaInfo, commands: Sequence[Command] = ()) -> None:
        self.info = info
        self.name = info.name
        self._commands = {command.name: command for command in commands}
        self._catalogues: dict[str, list[CatalogueOperation]] = {}

    @property
    def command_names(self) -> list[str]:
        """The full names of the area's commands, such as `jira issue get`."""
        return list(self._commands)

    @cached_property
    def command_names_by_tool(self) -> dict[str, str]:
        """The full name of each command, by its MCP tool name."""
        return {to_tool_name(name): name for name in self.command_names}

    def get_command(self, name: str) -> Command:
        """Return the command with the full name `name`."""
        return self._commands[name]

    def list_commands(self) -> list[Command]:
        """Return all commands of the area."""
        return [self.get_command(name) for name in self.command_names]

    def get_catalogue(self, deployment: str) -> list[CatalogueOperation]:
        """Return all API operations of `deployment`."""
        if deployment not in self._catalogues:
            self._catalogues[deployment] = [
                decode_entry(CatalogueOperation, entry)
                for entry in self.read_catalogue_entries(deployment)
            ]
        return self._catalogues[deployment]

    def read_catalogue_entries(self, deployment: str) -> list[dict[str, Any]]:
        """Return the operations of `deployment` as JSON objects, without decoding them."""
        return []

    def get_response_index(self, deployment: str) -> ResponseIndex:
        """Return the documented responses of `deployment`."""
        return ResponseIndex()

    def import_client_function(self, reference: str) -> Callable[..., Any]:
        """Return the typed client function that a step's `reference` names."""
        return import_function(reference)

    def import_handler(self, reference: str) -> Callable[..., Any]:
        """Return the handler that a route's `reference` names."""
        return import_function(reference)

    @cached_property
    def hooks(self) -> Hooks:
        """The area's hooks. Their module is imported on first access."""
        return self._import_hooks(self.info.hooks) if self.info.hooks else Hooks()

    def _import_hooks(self, module_name: str) -> Hooks:
        return load_hooks(module_name)

    def validate_files(self) -> None:
        """Raise `ToilError` if a file that the area would load later is unusable."""


class GeneratedArea(Area):
    """An area that toil-gen built into `directory`."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self._is_bundled = str(directory.parent) in toil_generated.__path__
        entry = self._read_json("area.json")
        if not isinstance(entry, dict) or entry.get("format") != AREA_FORMAT_VERSION:
            raise self._build_rebuild_error("was built by another version of toil")
        with self._report_malformed_file("area.json"):
            super().__init__(decode_entry(AreaInfo, entry))
        self._undecoded_commands: dict[str, Any] = {}
        self._response_indexes: dict[str, ResponseIndex] = {}

    @cached_property
    def command_names(self) -> list[str]:
        api_names = [f"api {effect}" for effect in EFFECTS]
        return [f"{self.name} {name}" for name in [*self.info.commands, *api_names]]

    def get_command(self, name: str) -> Command:
        if name not in self._commands:
            resource = name.split()[1]
            if resource == "api":
                from toil.registry.builtin import build_api_commands

                self._commands |= {
                    command.name: command for command in build_api_commands(self.info)
                }
            else:
                with self._report_malformed_file(f"commands/{resource}.json"):
                    entry = self._pop_command_entry(name, resource)
                    self._commands[name] = decode_entry(Command, entry)
        return self._commands[name]

    def _pop_command_entry(self, name: str, resource: str) -> Any:
        """Return the JSON of the command `name`, and cache the rest of its file undecoded."""
        if entry := self._undecoded_commands.pop(name, None):
            return entry
        entries = {item["name"]: item for item in self._read_json(f"commands/{resource}.json")}
        entry = entries.pop(name)
        self._undecoded_commands |= entries
        return entry

    def read_catalogue_entries(self, deployment: str) -> list[dict[str, Any]]:
        name = DEFAULT_DEPLOYMENT if self.info.shares_api else deployment
        return list(self._read_json(f"catalogue/{name}.json"))

    def get_response_index(self, deployment: str) -> ResponseIndex:
        if not self.info.has_response_index:
            return ResponseIndex()
        name = DEFAULT_DEPLOYMENT if self.info.shares_api else deployment
        if name not in self._response_indexes:
            self._response_indexes[name] = decode_entry(
                ResponseIndex, self._read_json(f"responses/{name}.json")
            )
        return self._response_indexes[name]

    def import_client_function(self, reference: str) -> Callable[..., Any]:
        with _import_lock:
            return import_function(f"{self.import_package()}.{reference}")

    def import_handler(self, reference: str) -> Callable[..., Any]:
        with _import_lock:
            self.import_package()  # the handler's module can import the typed client
            return import_function(reference)

    def _import_hooks(self, module_name: str) -> Hooks:
        with _import_lock:
            self.import_package()  # the hooks' module can import the typed client
            return load_hooks(module_name)

    def import_package(self) -> str:
        """Make the typed client importable from `directory`, and return its package name."""
        package_name = f"toil_generated.{to_tool_name(self.name)}"
        package = sys.modules.get(package_name)
        if not self._is_bundled and (
            package is None or str(self.directory) not in package.__path__
        ):
            # Discard the modules of an area of the same name in another directory.
            for stale_name in [name for name in sys.modules if name.startswith(f"{package_name}.")]:
                del sys.modules[stale_name]
            spec = ModuleSpec(package_name, None, is_package=True)
            spec.submodule_search_locations = [str(self.directory)]
            sys.modules[package_name] = importlib.util.module_from_spec(spec)
        return package_name

    def _read_json(self, name: str) -> Any:
        # The package's own loader can also read from inside toil.pyz.
        loader: Any = toil_generated.__loader__
        path = self.directory / name
        try:
            return json.loads(loader.get_data(str(path)) if self._is_bundled else path.read_bytes())
        except (OSError, ValueError):
            raise self._build_rebuild_error(f"has no readable {name}") from None

    @contextmanager
    def _report_malformed_file(self, name: str) -> Iterator[None]:
        try:
            yield
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            cause = f"has a {name} that this version of toil cannot read ({error!r})"
            raise self._build_rebuild_error(cause) from None

    def _build_rebuild_error(self, cause: str) -> ToilError:
        area = self.directory.name.replace("_", "-")
        fix = f"Run: toil-gen build {area} --root {self.directory.parents[2]}"
        return ToilError("CONFIG_INVALID", f"The area {area} {cause}.", fix)
