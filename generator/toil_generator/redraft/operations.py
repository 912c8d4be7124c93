"""Relates an overlay's operation names and its draft state to the current documents."""

from collections.abc import Mapping
from typing import Any

from toil_generator.api.matching import match_operations
from toil_generator.api.model import Api
from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.diagnostics import YamlMapping
from toil_generator.redraft.baseline import find_used_entries
from toil_generator.redraft.drafting import OperationDrafter
from toil_generator.redraft.state import DraftedOperation


class OperationVersions:
    """The operations of `overlay` in its records, `previous_apis`, and in `new_apis`.

    Both are keyed by document name. `old` and `new` draft the two versions. `read_entries` contains
    the operations of `new_apis`; other documents were not read, and their records lack detail.
    """

    def __init__(
        self, overlay: YamlMapping, previous_apis: Mapping[str, Api], new_apis: Mapping[str, Api]
    ) -> None:
        self._overlay = overlay
        self.apis = {**previous_apis, **new_apis}
        self.old = OperationDrafter(overlay, {**new_apis, **previous_apis})
        self.new = OperationDrafter(overlay, self.apis)
        self.read_entries = [entry for entry in self.new.entries if entry.document in new_apis]
        self._successors = match_operations(self.old.entries, self.new.entries)

    def find_current_entry(self, name: str) -> CatalogueEntry | None:
        """Return the operation that `name` in the overlay refers to, or None if it was removed."""
        old_entry = self.old.find_entry(name)
        return self._successors.get(old_entry) if old_entry else self.new.find_entry(name)

    def update_name(self, name: str) -> str | None:
        """Return `name`, or the new key if its operation moved, or None if it was removed."""
        entry = self.find_current_entry(name)
        if entry is None:
            return None
        return name if self.new.find_entry(name) is entry else entry.key

    def find_used_entries(self) -> set[CatalogueEntry]:
        """Return the current operations that the overlay's commands call."""
        old_entries = find_used_entries(self._overlay, self.old) & self._successors.keys()
        successors = {self._successors[entry] for entry in old_entries}
        return successors | find_used_entries(self._overlay, self.new)

    def match_baselines(
        self, baselines: list[DraftedOperation]
    ) -> dict[CatalogueEntry, DraftedOperation]:
        """Map each current operation to the one of `baselines` that describes it, if any."""
        entries: list[Any] = self.new.entries
        matches: dict[Any, Any] = match_operations(baselines, entries)
        return {entry: baseline for baseline, entry in matches.items()}
