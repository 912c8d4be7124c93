"""An inverted index of one area's commands and operations.

Every process builds it again, so it does minimal work for each operation. Full search documents are
built only for the candidates of a query.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from toil.registry.area import Area
from toil.registry.builtin import build_api_commands
from toil.registry.model import CatalogueOperation, Command
from toil.registry.serialization import decode_entry
from toil.search.documents import (
    PLACEHOLDER,
    SearchDocument,
    build_command_document,
    build_operation_document,
    get_intent,
    join_as_lines,
    list_command_fields,
)
from toil.search.stemming import normalize_text, stem_word


class AreaIndex:
    """The index of the commands and operations that `area` has in `deployments`.

    Document ids are consecutive, with the commands first. `operation_keys`, `effects` and `intents`
    are indexed by document id. An operation key is `METHOD /path`, and is empty for a command.
    """

    def __init__(self, area: Area, deployments: tuple[str, ...]) -> None:
        self.area = area
        self.deployments = deployments
        self.api_commands = {command.effect: command for command in build_api_commands(area.info)}
        excluded_names = {"find", *(command.name for command in self.api_commands.values())}
        self.commands = [
            command
            for command in area.list_commands()
            if command.name not in excluded_names
            and any(route.deployment in (None, *deployments) for route in command.routes)
        ]
        self._entries_by_key: dict[str, dict[str, Any]] = {}
        self.keys_by_deployment: dict[str, set[str]] = {name: set() for name in deployments}
        for deployment in deployments:
            for entry in area.read_catalogue_entries(deployment):
                key = f"{entry['method']} {entry['path']}"
                self.keys_by_deployment[deployment].add(key)
                self._entries_by_key.setdefault(key, entry)
        entries = self._entries_by_key.values()
        command_effects = [command.effect for command in self.commands]
        self.operation_keys = [""] * len(self.commands) + list(self._entries_by_key)
        self.effects = command_effects + [entry["effect"] for entry in entries]
        self.intents = command_effects + [
            get_intent(entry["method"], entry["effect"]) for entry in entries
        ]
        self._postings = _build_postings(self._iter_texts())
        self._documents: dict[int, SearchDocument] = {}

    def get_postings(self, stem: str) -> list[int]:
        """Return the ids of the documents that contain `stem`."""
        return self._postings.get(stem, [])

    def get_command(self, document_id: int) -> Command | None:
        """Return the command with `document_id`, or None if that document is an operation."""
        return self.commands[document_id] if document_id < len(self.commands) else None

    def get_operation(self, document_id: int) -> CatalogueOperation:
        """Return the operation with `document_id`."""
        return decode_entry(
            CatalogueOperation, self._entries_by_key[self.operation_keys[document_id]]
        )

    def list_deployments(self, operation_key: str) -> list[str]:
        """Return the deployments that have the operation `operation_key`."""
        return [name for name, keys in self.keys_by_deployment.items() if operation_key in keys]

    def list_command_operations(self, command: Command) -> list[list[str]]:
        """Return the keys of the operations of `command`, for each deployment that has any.

        The lookups of a write command are excluded.
        """
        main_keys = [
            key
            for key in command.operations
            if key in self._entries_by_key
            and (command.effect == "read" or self._entries_by_key[key]["effect"] != "read")
        ]
        return [
            [key for key in main_keys if key in deployment_keys]
            for deployment_keys in self.keys_by_deployment.values()
            if not deployment_keys.isdisjoint(main_keys)
        ]

    def get_document(self, document_id: int) -> SearchDocument:
        """Return the search document with `document_id`, building it on first use."""
        if document_id not in self._documents:
            area_text = f"{self.area.name} {self.area.info.summary}"
            if command := self.get_command(document_id):
                self._documents[document_id] = build_command_document(
                    command, self.area.name, area_text
                )
            else:
                self._documents[document_id] = build_operation_document(
                    self.get_operation(document_id), area_text, self._compute_rarity
                )
        return self._documents[document_id]

    def _compute_rarity(self, stem: str) -> float:
        inverse_frequency = (len(self.operation_keys) + 1) / (len(self.get_postings(stem)) + 1)
        return min(1.0, math.log(inverse_frequency) / 3)

    def _iter_texts(self) -> Iterable[str]:
        for command in self.commands:
            yield " ".join(text for _, text in list_command_fields(command, self.area.name))
        for entry in self._entries_by_key.values():
            tags = " ".join(entry.get("tags", ()))
            yield f"{entry['path']} {entry.get('id', '')} {tags} {entry.get('summary', '')}"


@lru_cache(maxsize=256)
def get_area_index(area: Area, deployments: tuple[str, ...]) -> AreaIndex:
    """Return the cached index of `area` in `deployments`."""
    return AreaIndex(area, deployments)


def _build_postings(texts: Iterable[str]) -> dict[str, list[int]]:
    """Return the indexes of the `texts` that contain each stem."""
    lines = normalize_text(PLACEHOLDER.sub("", join_as_lines(texts))).split("\n")
    postings = defaultdict(list)
    for document_id, line in enumerate(lines):
        for word in set(line.split()):
            postings[stem_word(word)].append(document_id)
    return postings
