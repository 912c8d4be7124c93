"""Drafts commands for the operations of an existing overlay, with that overlay's settings."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

from toil._internal.naming import to_tool_name
from toil_generator.api.model import Api
from toil_generator.compiler.catalogue import CatalogueEntry, DeploymentCatalogue
from toil_generator.compiler.limits import MAX_TOOL_NAME_LENGTH
from toil_generator.compiler.services import get_supplied_keys
from toil_generator.diagnostics import Diagnostics, GeneratorError, YamlMapping
from toil_generator.mcp_source.overlay import (
    assign_tool_command_names,
    draft_tool_commands,
    draft_tool_whoami,
)
from toil_generator.overlay.documents import get_service_documents, get_services
from toil_generator.scaffold.failure_flags import draft_response_rules
from toil_generator.scaffold.names import assign_command_names, join_command_name
from toil_generator.scaffold.overlay import draft_commands
from toil_generator.scaffold.paging import InferredList, infer_lists
from toil_generator.scaffold.service import draft_whoami

# The top-level keys that refer to operations, and are redrafted as a whole. Keys that determine
# where the token goes are never redrafted.
SERVICE_KEYS = ("whoami", "responses")

# A command's keys, with the paging rule itself instead of the rule's name.
CommandDefinition = dict[str, Any]


class OperationDrafter:
    """Drafts the operations in `apis`, by document name, for `overlay`.

    `entries` contains the operations, with the overlay's paths but without its `effects`.
    """

    def __init__(self, overlay: YamlMapping, apis: Mapping[str, Api]) -> None:
        self._overlay = overlay
        self._service, *other_services = get_services(overlay).values()
        if any(
            service.get(key) != overlay.get(key)
            for service in (self._service, *other_services)
            for key in ("documents", "effects")
        ):
            raise GeneratorError(
                f"Cannot draft commands for `{overlay['area']}`, because its deployments have "
                "their own `documents` or `effects`. Edit its overlay, and run `toil-gen update`."
            )
        documents = get_service_documents(self._service, Diagnostics(""))
        self._catalogue = DeploymentCatalogue(documents, apis)
        self._supplied_keys = get_supplied_keys(self._service)
        # If several documents have the same operation, its key refers to the first one.
        self.entries = [
            entry for entry in self._catalogue.entries if self.find_entry(entry.key) is entry
        ]

    def find_entry(self, name: str) -> CatalogueEntry | None:
        """Return the only operation that has the key or id `name`, or None."""
        matches = self._catalogue.entries_by_name.get(name, [])
        return matches[0] if len(matches) == 1 else None

    def apply_effects(self, effects: Mapping[str, Any]) -> None:
        """Set the effects of the operations that `effects`, an overlay's key, names."""
        for name, effect in effects.items():
            if entry := self.find_entry(name):
                entry.effect = effect

    @cached_property
    def _lists(self) -> dict[CatalogueEntry, InferredList]:
        # This depends on the effects, so `apply_effects` must be called first.
        return infer_lists(self.entries)

    def assign_names(
        self,
        new_entries: list[CatalogueEntry],
        existing_names: dict[CatalogueEntry, str],
        reserved_names: Collection[str],
    ) -> dict[CatalogueEntry, str]:
        """Name `new_entries`, avoiding `existing_names` and `reserved_names`."""
        area, entries = self._overlay["area"], [*existing_names, *new_entries]
        if "mcp" in self._overlay:
            proposals = assign_tool_command_names(area, entries)
        else:
            base_path = self._service.get("baseUrl", "").partition("://")[2].partition("/")[2]
            list_entries = set(self._lists)
            fallback_resource = base_path.rpartition("/")[2]
            proposals = assign_command_names(
                area, entries, list_entries, fallback_resource, existing_names
            )
        used_tool_names = set(map(to_tool_name, [*existing_names.values(), *reserved_names]))
        names = {}
        for entry in new_entries:
            name, number = proposals[entry], 1
            resource, action = (tuple(part.split("-")) for part in name.split())
            while to_tool_name(name) in used_tool_names:
                number += 1
                max_length = MAX_TOOL_NAME_LENGTH - len(area) - 1
                name = join_command_name([resource], (*action, str(number)), max_length)
            used_tool_names.add(to_tool_name(name))
            names[entry] = name
        return names

    def draft_commands(
        self, names: dict[CatalogueEntry, str]
    ) -> dict[CatalogueEntry, CommandDefinition]:
        """Return a command for each operation in `names`, which contains the commands' names."""
        if not names:
            return {}
        if "mcp" in self._overlay:
            draft = draft_tool_commands(names)
        else:
            lists = {entry: self._lists[entry] for entry in names if entry in self._lists}
            draft = draft_commands(names, lists, self._supplied_keys)
        return {
            entry: inline_paging_rule(draft["commands"][name], draft)
            for entry, name in names.items()
        }

    def draft_service_keys(self) -> dict[str, Any]:
        """Return the drafted values of `SERVICE_KEYS`, without those that have none."""
        values: dict[str, Any]
        if "mcp" in self._overlay:
            values = {"whoami": draft_tool_whoami(self.entries)}
        else:
            values = {
                "whoami": draft_whoami(self.entries, self._supplied_keys),
                "responses": draft_response_rules(self.entries),
            }
        return {key: value for key, value in values.items() if value}


def inline_paging_rule(command: Mapping[str, Any], overlay: Mapping[str, Any]) -> CommandDefinition:
    """Return a copy of `command` that contains the rule of `overlay` that its `paging` names."""
    rule = command.get("paging")
    if isinstance(rule, str):
        return {**command, "paging": overlay.get("paging", {}).get(rule, rule)}
    return dict(command)
