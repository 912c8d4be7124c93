"""Merges the drafted flags of an operation into the flags of its command."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from toil._internal.naming import to_flag_name
from toil_generator.api.model import PATH_PARAMETER_PATTERN
from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.redraft.baseline import resembles_drafted_flag
from toil_generator.redraft.drafting import CommandDefinition
from toil_generator.redraft.flag_targets import FlagTargets
from toil_generator.redraft.state import DraftedOperation, compute_digest
from toil_generator.text import make_unique_name


@dataclass(frozen=True)
class MergeStrategy:
    """How much of a new draft a command adopts.

    rewrites: values that are as they were drafted get the new draft's values.
    adds_optional_flags: new optional inputs get flags. Required ones always do.
    replaces: drafted flags that the new draft lacks are removed, even if they still work.
    """

    rewrites: bool
    adds_optional_flags: bool
    replaces: bool = False


@dataclass
class CommandVersions:
    """The inputs of the merge of one command.

    current: the command in the overlay, which was written for the operation `old_entry`.
    draft: the new draft, for the operation `entry`.
    baseline: what was drafted before.
    is_selected: whether the area's filters select the operation.
    shared_flag_names: the overlay's top-level flags, which a flag of the same name inherits.
    """

    current: CommandDefinition
    old_entry: CatalogueEntry
    draft: CommandDefinition
    entry: CatalogueEntry
    baseline: DraftedOperation
    is_selected: bool
    shared_flag_names: Collection[str] = field(default_factory=set)


class FlagMerger:
    """Merges the flags in `versions` with `strategy`.

    After `merge_flags`, `flags` contains the result, `digests` its baseline, and `names_by_target`
    the name of the flag that sets each target.
    """

    def __init__(self, versions: CommandVersions, strategy: MergeStrategy) -> None:
        self._versions, self._strategy = versions, strategy
        self.targets = FlagTargets(versions.entry)
        self._old_targets = FlagTargets(versions.old_entry)
        self._renamed_targets = _match_path_parameters(versions.old_entry.key, versions.entry.key)
        renamed_targets = _match_path_parameters(versions.baseline.key, versions.entry.key)
        self.digests = {
            renamed_targets.get(target, target): digest
            for target, digest in versions.baseline.flags.items()
        }
        self._targets_by_digest = {digest: target for target, digest in self.digests.items()}
        self._drafts = {
            target: (name, definition)
            for name, definition in versions.draft.get("flags", {}).items()
            if (target := self.targets.find_flag_target(name, definition))
        }
        self.flags: dict[str, Any] = {}
        self.names_by_target: dict[str, str] = {}

    def has_undrafted_edit(self) -> bool:
        """Return whether an edited flag sets an input that has no flag in the new draft."""
        return any(
            self._find_current_target(name, definition) not in (None, *self._drafts)
            for name, definition in self._versions.current.get("flags", {}).items()
            if not self._is_as_drafted(name, definition)
        )

    def merge_flags(self, command: CommandDefinition) -> None:
        """Merge the flags. `command` contains the other keys, which are already merged."""
        for name, definition in self._versions.current.get("flags", {}).items():
            self._merge_current_flag(name, definition, command)
        bound_targets = self._collect_bound_targets(command)
        adds_optional_flags = self._strategy.adds_optional_flags and self._versions.is_selected
        for target, (name, definition) in self._drafts.items():
            if target in bound_targets or _is_set_by_paging(target, command):
                continue
            is_new = target not in self.digests
            if self.is_newly_required(target) or (is_new and adds_optional_flags):
                self._add_flag(name, definition, target)

    def is_newly_required(self, target: str) -> bool:
        """Return whether the operation requires `target`, and did not when it was recorded."""
        is_renamed = target in self._renamed_targets.values()
        was_required = is_renamed or self._old_targets.is_required(target)
        return self.targets.is_required(target) and not was_required

    def map_drafted_names(self) -> dict[str, str]:
        """Map the flag names in the new draft to the names of the merged flags."""
        return {
            name: self.names_by_target[target]
            for target, (name, _) in self._drafts.items()
            if target in self.names_by_target
        }

    def _is_as_drafted(self, name: str, definition: Any) -> bool:
        return compute_digest([name, definition]) in self._targets_by_digest

    def _find_current_target(self, name: str, definition: Any) -> str | None:
        if target := self._targets_by_digest.get(compute_digest([name, definition])):
            return target
        if target := self._old_targets.find_flag_target(name, definition):
            return self._renamed_targets.get(target, target)
        return self.targets.find_flag_target(name, definition)

    def _merge_current_flag(self, name: str, definition: Any, command: CommandDefinition) -> None:
        target = self._find_current_target(name, definition)
        if target is None:
            self.flags[name] = definition
            return
        if self._is_obsolete(name, definition, target, command):
            self.digests.pop(target, None)
            return
        self.flags[name], self.names_by_target[target] = definition, name
        if name in self._versions.shared_flag_names or "use" in definition:
            return
        is_as_drafted = self._is_as_drafted(name, definition)
        if is_as_drafted and self._strategy.rewrites and target in self._drafts:
            self.flags[name] = self.targets.bind_definition(name, self._drafts[target][1], target)
        elif (
            self.targets.is_declared(target)
            and self.targets.find_flag_target(name, definition) != target
        ):
            # The vendor renamed a path parameter, or added another input with the flag's name.
            self.flags[name] = {**definition, "to": target}
        if is_as_drafted:
            self.digests[target] = compute_digest([name, self.flags[name]])

    def _is_obsolete(
        self, name: str, definition: Any, target: str, command: CommandDefinition
    ) -> bool:
        if not self._is_as_drafted(name, definition):
            return (
                self._versions.baseline.is_inferred
                and resembles_drafted_flag(definition)
                and self._old_targets.is_declared(target)
                and not self.targets.is_declared(target)
                and target not in self._drafts
            )
        if target in self._drafts:
            return False
        return (
            self._strategy.replaces
            # A draft also omits the inputs that would contradict its paging rule.
            or command.get("paging") not in (None, self._versions.current.get("paging"))
            or not self.targets.is_declared(target)
            or _is_set_by_paging(target, command)
            or target in command.get("fixed", {})
        )

    def _collect_bound_targets(self, command: CommandDefinition) -> set[str]:
        """Return the targets that the retained flags, or other keys of `command`, set."""
        names = [*self.names_by_target, *command.get("fixed", {}), *command.get("send", {})]
        for definition in self.flags.values():
            if isinstance(definition, dict) and isinstance(definition.get("to"), dict | list):
                names += definition["to"]
        return set(map(self.targets.qualify_name, names))

    def _add_flag(self, name: str, definition: dict[str, Any], target: str) -> None:
        used_names = {*self.flags, *self._versions.shared_flag_names}
        if to_flag_name(name) in map(to_flag_name, used_names):
            location = target.partition(".")[0]
            name = make_unique_name(location + name[0].upper() + name[1:], used_names)
        self.flags[name] = self.targets.bind_definition(name, definition, target)
        self.names_by_target[target] = name
        self.digests[target] = compute_digest([name, self.flags[name]])


def _is_set_by_paging(target: str, command: CommandDefinition) -> bool:
    """Return whether the paging rule of `command` sets `target`."""
    rule = command.get("paging")
    return (
        isinstance(rule, dict)
        and not target.startswith("path.")
        and any(target.endswith(f".{rule[key]}") for key in ("param", "size") if key in rule)
    )


def _match_path_parameters(old_key: str, new_key: str) -> dict[str, str]:
    """Map the targets in the path of `old_key` to those at the same positions in `new_key`."""
    old_path, new_path = old_key.partition(" ")[2], new_key.partition(" ")[2]
    if PATH_PARAMETER_PATTERN.sub("", old_path) != PATH_PARAMETER_PATTERN.sub("", new_path):
        return {}
    pairs = zip(*map(PATH_PARAMETER_PATTERN.findall, (old_path, new_path)), strict=False)
    return {f"path.{old_name}": f"path.{new_name}" for old_name, new_name in pairs}
