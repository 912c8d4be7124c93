"""Merges a new draft into one command: unedited keys follow the draft, and edited ones do not."""

from dataclasses import dataclass
from typing import Any

from toil_generator.redraft.baseline import resembles_drafted_command
from toil_generator.redraft.drafting import CommandDefinition
from toil_generator.redraft.flag_merge import (
    CommandVersions,
    FlagMerger,
    MergeStrategy,
)
from toil_generator.redraft.state import (
    DraftedOperation,
    compute_digest,
    is_as_drafted,
    merge_key,
)

# A command gets the first strategy with which it compiles.
STRATEGIES = (
    MergeStrategy(rewrites=True, adds_optional_flags=True),
    MergeStrategy(rewrites=False, adds_optional_flags=True),
    MergeStrategy(rewrites=False, adds_optional_flags=False),
    MergeStrategy(rewrites=True, adds_optional_flags=True, replaces=True),
)

# These keys describe the result together, so an edit to one of them retains all.
_RESULT_KEYS = ("paging", "rows", "returns")
# These keys have their own rules. The last three are never redrafted, so that no effect weakens.
_SPECIAL_KEYS = (
    *_RESULT_KEYS,
    *("flags", "examples", "needsOne"),
    *("effect", "because", "destructive"),
)
# The keys that a user can add without depending on the structure of the result.
_DESCRIPTIVE_KEYS = ("help", "keywords", "flags", "exclusive", "together", "needsOne", "examples")


@dataclass
class MergedCommand:
    """A merged `definition`, and the `baseline` for its next merge."""

    definition: CommandDefinition
    baseline: DraftedOperation


def merge_command(versions: CommandVersions, strategy: MergeStrategy) -> MergedCommand:
    """Merge the new draft in `versions` into the current command, with `strategy`."""
    return _CommandMerger(versions, strategy).merge_keys()


def is_unedited(command: CommandDefinition, baseline: DraftedOperation) -> bool:
    """Return whether everything in `command` was drafted, according to `baseline`."""
    if baseline.is_inferred and resembles_drafted_command(command):
        return is_as_drafted(command, "summary", baseline.keys)
    flag_digests = {compute_digest(list(item)) for item in command.get("flags", {}).items()}
    return flag_digests.issubset(baseline.flags.values()) and all(
        is_as_drafted(command, key, baseline.keys) for key in command if key != "flags"
    )


class _CommandMerger:
    def __init__(self, versions: CommandVersions, strategy: MergeStrategy) -> None:
        self._versions, self._strategy = versions, strategy
        self._current, self._draft = versions.current, versions.draft
        self._merged = dict(versions.current)
        self._digests = dict(versions.baseline.keys)
        self._flag_merger = FlagMerger(versions, strategy)

    def merge_keys(self) -> MergedCommand:
        """Return the merged command. Call this only once."""
        for key in dict.fromkeys([*self._draft, *self._current]):
            may_change = self._strategy.rewrites or key in ("operation", "fixed")
            if key not in _SPECIAL_KEYS and may_change and self._is_as_drafted(key):
                merge_key(self._merged, key, self._draft, self._digests)
        if self._draft.get("destructive") and self._is_as_drafted("destructive"):
            merge_key(self._merged, "destructive", self._draft, self._digests)
        if self._can_redraft_result():
            for key in _RESULT_KEYS:
                merge_key(self._merged, key, self._draft, self._digests)
        self._flag_merger.merge_flags(self._merged)
        if self._flag_merger.flags:
            self._merged["flags"] = self._flag_merger.flags
        elif self._current.get("flags"):
            del self._merged["flags"]
        self._merge_required_group()
        self._merge_examples()
        entry, baseline = self._versions.entry, self._versions.baseline
        return MergedCommand(
            self._order_keys(),
            DraftedOperation(
                entry.key,
                entry.id,
                baseline.name,
                self._digests,
                self._flag_merger.digests,
                baseline.is_inferred,
            ),
        )

    def _is_as_drafted(self, key: str) -> bool:
        baseline = self._versions.baseline
        # An earlier release may have drafted the key differently, and the command does not compile.
        is_presumed = (
            self._strategy.replaces
            and baseline.is_inferred
            and key != "summary"
            and resembles_drafted_command(self._current)
        )
        return is_presumed or is_as_drafted(self._current, key, baseline.keys)

    def _can_redraft_result(self) -> bool:
        if not (self._strategy.rewrites and all(map(self._is_as_drafted, _RESULT_KEYS))):
            return False
        if "paging" in self._draft and self._flag_merger.has_undrafted_edit():
            return False  # The flag may contradict the paging rule.
        # A key that the user added, such as `view`, expects the current rows or object.
        added_keys = set(self._current).difference(self._versions.baseline.keys, _DESCRIPTIVE_KEYS)
        return not added_keys or _describe_result(self._current) == _describe_result(self._draft)

    def _store_value(self, key: str, value: Any) -> None:
        """Set `key` to `value`, or remove it if `value` is empty. An edited key remains edited."""
        digests = self._digests if self._is_as_drafted(key) else {}
        if value or self._current.get(key):
            merge_key(self._merged, key, {key: value} if value else {}, digests)

    def _list_removed_flags(self, key: str) -> set[str]:
        """Return the flags that the merge removed, unless `key` is an edit that must not change."""
        if not (self._is_as_drafted(key) or self._versions.baseline.is_inferred):
            return set()
        return set(self._current.get("flags", {})).difference(self._flag_merger.flags)

    def _merge_required_group(self) -> None:
        """Merge `needsOne`. A drafted one lists new flags too, or they could not be used alone."""
        if self._is_as_drafted("needsOne") and (
            self._strategy.rewrites or "needsOne" in self._current
        ):
            merged_names = self._flag_merger.map_drafted_names()
            names = [
                merged_names[name]
                for name in self._draft.get("needsOne", [])
                if name in merged_names
            ]
            if names:
                retained_names = self._current.get("needsOne", [])
                names += [
                    name
                    for name in retained_names
                    if name in self._flag_merger.flags and name not in names
                ]
        else:
            removed_names = self._list_removed_flags("needsOne")
            names = [
                name for name in self._current.get("needsOne", []) if name not in removed_names
            ]
        self._store_value("needsOne", names)

    def _merge_examples(self) -> None:
        flag_merger = self._flag_merger
        merged_names = flag_merger.map_drafted_names()
        drafted_example = {
            merged_names[name]: value
            for name, value in self._draft["examples"][0].items()
            if name in merged_names
        }
        if self._strategy.rewrites and self._is_as_drafted("examples"):
            self._store_value("examples", [drafted_example])
            return
        required_values = {
            name: drafted_example[name]
            for target, name in flag_merger.names_by_target.items()
            if name in drafted_example
            and flag_merger.is_newly_required(target)
            and "default" not in flag_merger.flags[name]
        }
        removed_names = self._list_removed_flags("examples")
        examples = [
            {name: value for name, value in example.items() if name not in removed_names}
            | {name: value for name, value in required_values.items() if name not in example}
            for example in self._current.get("examples", [])
        ]
        self._store_value("examples", examples)

    def _order_keys(self) -> CommandDefinition:
        """Return the merged keys, each new one after the key that precedes it in the draft."""
        keys = [key for key in self._current if key in self._merged]
        index = 0
        for key in [*self._draft, *self._merged]:
            if key in self._merged:
                if key not in keys:
                    keys.insert(index, key)
                index = keys.index(key) + 1
        return {key: self._merged[key] for key in keys}


def _describe_result(command: CommandDefinition) -> tuple[Any, ...]:
    return command.get("rows"), command.get("returns"), "paging" in command
