"""Merges the current documents into an overlay's value, and updates its draft state."""

from dataclasses import dataclass, replace
from typing import Any

from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.diagnostics import GeneratorError, YamlMapping
from toil_generator.redraft.baseline import build_baseline, infer_baseline, infer_state
from toil_generator.redraft.command_merge import (
    STRATEGIES,
    MergedCommand,
    is_unedited,
    merge_command,
)
from toil_generator.redraft.drafting import SERVICE_KEYS, inline_paging_rule
from toil_generator.redraft.effect_merge import (
    follow_operations,
    raise_effects,
    reject_outdated_effects,
)
from toil_generator.redraft.flag_merge import CommandVersions
from toil_generator.redraft.operations import OperationVersions
from toil_generator.redraft.paging_rules import PagingRules
from toil_generator.redraft.state import DraftState, is_as_drafted, merge_key
from toil_generator.report.area import AreaState
from toil_generator.scaffold.filters import OperationFilter

# A command with one of these keys is more than a call of one operation, and is never changed.
_ROUTING_KEYS = ("handler", "cases", "cloud", "server")


@dataclass
class MergedOverlay:
    """The merged overlay's `value`, its draft `state`, and `warnings` about what was omitted."""

    value: dict[str, Any]
    state: DraftState
    warnings: list[str]


class OverlayMerger:
    """Merges `operations` into `overlay`, whose draft `state` is inferred if it is None.

    Call only one of `redraft_overlay` and `append_commands`, once.
    """

    def __init__(
        self, overlay: YamlMapping, state: DraftState | None, operations: OperationVersions
    ) -> None:
        self._overlay, self._operations = overlay, operations
        self._state = state or infer_state(overlay, operations.old)
        self._value: dict[str, Any] = dict(overlay)
        self._warnings: list[str] = []
        self._commands = {
            name: inline_paging_rule(command, overlay)
            for name, command in overlay["commands"].items()
        }
        self._operation_names = {
            name: command["operation"]
            for name, command in self._commands.items()
            if "operation" in command and command.keys().isdisjoint(_ROUTING_KEYS)
        }
        self._add_missing_baselines(is_inferred=state is None)
        self._baselines = operations.match_baselines(self._state.operations)
        # Of several commands for one operation, the one with the drafted name has the baseline.
        self._primary_names: dict[CatalogueEntry, str] = {}
        for name, operation_name in self._operation_names.items():
            entry = operations.find_current_entry(operation_name)
            if entry in self._baselines and (
                entry not in self._primary_names or self._baselines[entry].name == name
            ):
                self._primary_names[entry] = name
        self._obsolete_names: dict[str, CatalogueEntry | None] = {}

    def redraft_overlay(self) -> MergedOverlay:
        """Redraft what is as it was drafted, and draft the new operations within the filters."""
        operations = self._operations
        old_effects = self._overlay.get_mapping("effects")
        reject_outdated_effects(old_effects, self._state.effects, operations)
        effects = follow_operations(old_effects, self._state.effects, operations.update_name)
        self._merge_effects(effects, operations.read_entries)
        if len(operations.read_entries) == len(operations.new.entries):
            drafted_values = operations.new.draft_service_keys()
            for key in SERVICE_KEYS:
                if is_as_drafted(self._overlay, key, self._state.keys):
                    merge_key(self._value, key, drafted_values, self._state.keys)
        self._remove_obsolete_commands()
        self._merge_existing_commands()
        used_entries = operations.find_used_entries()
        self._add_commands(
            [
                entry
                for entry in operations.read_entries
                if entry not in self._baselines
                and entry not in used_entries
                and self._is_selected(entry)
            ]
        )
        return self._build_result()

    def append_commands(self, operation_filter: OperationFilter) -> MergedOverlay:
        """Draft the operations that `operation_filter` selects, unless a command calls them."""
        used_entries = self._operations.find_used_entries()
        selected = operation_filter.select_entries(self._operations.read_entries)
        entries = [entry for entry in selected if entry not in used_entries]
        if not entries:
            self._warnings.append("Every selected operation already has a command.")
        if operation_filter not in self._state.filters:
            self._state.filters.append(operation_filter)
        self._merge_effects(dict(self._overlay.get_mapping("effects")), entries)
        self._add_commands(entries)
        return self._build_result()

    def _is_selected(self, entry: CatalogueEntry) -> bool:
        return any(operation_filter.is_selected(entry) for operation_filter in self._state.filters)

    def _add_missing_baselines(self, is_inferred: bool) -> None:
        """Infer a baseline for each command that has none, from its recorded operation."""
        old, state = self._operations.old, self._state
        baselines = self._operations.match_baselines(state.operations)
        drafted_keys = {baseline.key for baseline in state.operations if baseline.name}
        names, placeholders = {}, set()
        for name, operation_name in self._operation_names.items():
            entry = self._operations.find_current_entry(operation_name)
            baseline = baselines.get(entry) if entry else None
            old_entry = old.find_entry(operation_name)
            if old_entry and old_entry.key not in drafted_keys and not (baseline and baseline.name):
                names[old_entry] = name
                placeholders.add(baseline)
        state.operations = [
            baseline for baseline in state.operations if baseline not in placeholders
        ]
        old.apply_effects(self._overlay.get_mapping("effects"))
        state.operations += [
            replace(infer_baseline(entry, names[entry], draft), is_inferred=is_inferred)
            for entry, draft in old.draft_commands(names).items()
        ]

    def _merge_effects(self, effects: dict[str, Any], entries: list[CatalogueEntry]) -> None:
        new = self._operations.new
        if "mcp" not in self._overlay:  # The annotations of a tool state its effect.
            raise_effects(effects, self._state.effects, entries, new.find_entry)
        new.apply_effects(effects)
        if effects != self._overlay.get_mapping("effects"):
            self._value["effects"] = effects

    def _remove_obsolete_commands(self) -> None:
        """Remove the unedited commands whose operations the vendor removed."""
        baselines = {baseline.key: baseline for baseline in self._state.operations}
        obsolete_baselines = set()
        for name, operation_name in self._operation_names.items():
            if self._operations.find_current_entry(operation_name):
                continue
            old_entry = self._operations.old.find_entry(operation_name)
            baseline = baselines.get(old_entry.key if old_entry else operation_name)
            if baseline and is_unedited(self._commands[name], baseline):
                del self._commands[name]
                self._obsolete_names[name] = old_entry
                obsolete_baselines.add(baseline)
        self._state.operations = [
            baseline for baseline in self._state.operations if baseline not in obsolete_baselines
        ]

    def _merge_existing_commands(self) -> None:
        """Merge each command with the first strategy with which it compiles."""
        versions = self._collect_versions()
        results: dict[str, MergedCommand] = {}
        pending_names = list(versions)
        for strategy in STRATEGIES:
            candidates = {name: merge_command(versions[name], strategy) for name in pending_names}
            broken_names = self._find_broken_commands(candidates)
            for name, candidate in candidates.items():
                # If no strategy works, the errors are reported for the first one.
                if name not in results or name not in broken_names:
                    results[name] = candidate
                if name not in broken_names and not strategy.adds_optional_flags:
                    self._warnings.append(f"`{name}` does not build with flags for its new inputs.")
            pending_names = [name for name in pending_names if name in broken_names]
        for name, result in results.items():
            self._commands[name] = result.definition
            if self._primary_names[versions[name].entry] == name:
                self._baselines[versions[name].entry].copy_from(result.baseline)

    def _collect_versions(self) -> dict[str, CommandVersions]:
        operations = self._operations
        read_entries = set(operations.read_entries)
        drafts = operations.new.draft_commands(
            {entry: name for entry, name in self._primary_names.items() if entry in read_entries}
        )
        versions = {}
        for name, operation_name in self._operation_names.items():
            entry = operations.find_current_entry(operation_name)
            if entry is None or entry not in drafts:
                continue
            current = self._commands[name]
            draft = drafts[entry] | {"operation": operations.update_name(operation_name)}
            if not self._overlay.get("prose", True) and "summary" in current:
                draft["summary"] = current["summary"]  # The operation has none to draft from.
            versions[name] = CommandVersions(
                current,
                operations.old.find_entry(operation_name) or entry,
                draft,
                entry,
                self._baselines[entry],
                self._is_selected(entry),
                self._overlay.get_mapping("flags"),
            )
        return versions

    def _add_commands(self, entries: list[CatalogueEntry]) -> None:
        if not entries:
            return
        names = self._assign_names(entries)
        drafts = self._operations.new.draft_commands(names)
        candidates = {
            names[entry]: MergedCommand(draft, build_baseline(entry, names[entry], draft))
            for entry, draft in drafts.items()
        }
        broken_names = self._find_broken_commands(candidates)
        for entry, name in sorted(names.items(), key=lambda item: item[1].split()):
            if name in broken_names or entry.operation.broken_references:
                self._warnings.append(f"{entry.label} has no command: its draft does not build.")
                continue
            self._commands[name] = candidates[name].definition
            if entry in self._baselines:
                self._baselines[entry].copy_from(candidates[name].baseline)
            else:
                self._state.operations.append(candidates[name].baseline)

    def _assign_names(self, entries: list[CatalogueEntry]) -> dict[CatalogueEntry, str]:
        # The name of a command that the user removed or renamed is not reused for a new one.
        existing_names = {
            entry: baseline.name for entry, baseline in self._baselines.items() if baseline.name
        }
        for entry in entries:
            existing_names.pop(entry, None)
        reserved_names = set(self._commands)
        names = self._operations.new.assign_names(entries, existing_names, reserved_names)
        # A successor can have the name of a removed operation only if it has the same effect.
        conflicts = {
            name
            for entry, name in names.items()
            if (old_entry := self._obsolete_names.get(name)) and old_entry.effect != entry.effect
        }
        if conflicts:
            reserved_names |= conflicts
            names = self._operations.new.assign_names(entries, existing_names, reserved_names)
        return names

    def _find_broken_commands(self, candidates: dict[str, MergedCommand]) -> set[str]:
        """Return the names of the `candidates` that do not compile."""
        if not candidates:
            return set()
        rules = PagingRules(self._overlay, self._state.paging)
        commands = {
            name: rules.extract_rule(name, candidate.definition)
            for name, candidate in candidates.items()
        }
        overlay = _convert_mappings(self._value | {"paging": rules.rules, "commands": commands})
        area_state = AreaState.from_overlay(overlay, self._operations.apis)
        broken_commands = area_state.broken_commands if area_state else set()
        return {name for name in candidates if f"{overlay['area']} {name}" in broken_commands}

    def _build_result(self) -> MergedOverlay:
        if self._overlay["commands"] and not self._commands:
            raise GeneratorError("The documents contain none of the overlay's operations.")
        rules = PagingRules(self._overlay, self._state.paging)
        value = self._value
        value["commands"] = {
            name: rules.extract_rule(name, command) for name, command in self._commands.items()
        }
        rules.remove_obsolete_rules(value)
        if rules.rules != self._overlay.get_mapping("paging"):
            value["paging"] = rules.rules
        self._state.paging = rules.digests
        # New keys go before `commands`.
        keys = [key for key in self._overlay if key in value]
        index = keys.index("commands")
        keys[index:index] = [key for key in value if key not in self._overlay]
        return MergedOverlay({key: value[key] for key in keys}, self._state, self._warnings)


def _convert_mappings(value: Any) -> Any:
    """Return a copy of `value` in which each dictionary is a `YamlMapping`."""
    if isinstance(value, dict):
        mapping = YamlMapping()
        mapping.update({key: _convert_mappings(item) for key, item in value.items()})
        return mapping
    return list(map(_convert_mappings, value)) if isinstance(value, list) else value
