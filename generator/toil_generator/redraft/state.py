"""The draft state, `specs/<area>/draft.json`: what was drafted, and for which operations.

It stores a digest of each drafted value. A value with the same digest is still as it was drafted,
whatever the current drafting rules would write. Digests also contain none of the vendor's prose.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from toil_generator.diagnostics import GeneratorError
from toil_generator.json_format import format_multiline_json
from toil_generator.scaffold.filters import OperationFilter

VERSION = 1
STATE_FILE_NAME = "draft.json"

_DIGEST_LENGTH = 10
_encode_canonical_json = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode

# Maps the keys of a mapping in the overlay to the digests of their drafted values.
Digests = dict[str, str]


@dataclass(eq=False)
class DraftedOperation:
    """The operation with the method and path `key`, and the command `name` drafted for it.

    keys: the digests of the command's keys, except `flags`.
    flags: the digest of each flag's name and definition, by its target, such as `query.state`.
    is_inferred: whether the digests were reconstructed, because the command has no recorded draft.
    """

    key: str
    id: str = ""
    name: str = ""
    keys: Digests = field(default_factory=dict)
    flags: Digests = field(default_factory=dict)
    is_inferred: bool = False

    def copy_from(self, other: "DraftedOperation") -> None:
        """Replace every field with that of `other`."""
        vars(self).update(vars(other))


@dataclass
class DraftState:
    """What has been drafted for an area.

    filters: an operation is drafted if one of these selects it.
    operations: those that are not new. If one has no command, its user removed the command.
    keys, effects, paging: the digests of top-level keys, and of the entries of those two keys.
    """

    filters: list[OperationFilter]
    operations: list[DraftedOperation] = field(default_factory=list)
    keys: Digests = field(default_factory=dict)
    effects: Digests = field(default_factory=dict)
    paging: Digests = field(default_factory=dict)


def compute_digest(value: Any) -> str:
    """Return a digest of `value` that does not depend on its key order or its YAML formatting."""
    return hashlib.sha256(_encode_canonical_json(value).encode()).hexdigest()[:_DIGEST_LENGTH]


def compute_digests(mapping: dict[str, Any]) -> Digests:
    """Return the digest of each value of `mapping`."""
    return {key: compute_digest(value) for key, value in mapping.items()}


def is_as_drafted(mapping: Mapping[str, Any], key: str, digests: Digests) -> bool:
    """Return whether `key` of `mapping` matches `digests`, or is absent from both."""
    return digests.get(key) == (compute_digest(mapping[key]) if key in mapping else None)


def merge_key(mapping: dict[str, Any], key: str, drafts: dict[str, Any], digests: Digests) -> None:
    """Set or delete `key` of `mapping` as in `drafts`, and record the result in `digests`."""
    if key in drafts:
        mapping[key], digests[key] = drafts[key], compute_digest(drafts[key])
    else:
        mapping.pop(key, None)
        digests.pop(key, None)


def dump_state(state: DraftState) -> str:
    """Return the text of the state file for `state`."""
    operations = {}
    for operation in sorted(state.operations, key=lambda operation: operation.key):
        entry = {
            "id": operation.id,
            "name": operation.name,
            "inferred": operation.is_inferred,
            "keys": dict(sorted(operation.keys.items())),
            "flags": dict(sorted(operation.flags.items())),
        }
        operations[operation.key] = {key: value for key, value in entry.items() if value}
    content = {
        "version": VERSION,
        "filters": [asdict(operation_filter) for operation_filter in state.filters],
        "keys": dict(sorted(state.keys.items())),
        "effects": dict(sorted(state.effects.items())),
        "paging": dict(sorted(state.paging.items())),
        "operations": operations,
    }
    return format_multiline_json(content, lambda path: len(path) < 2)


def load_state(text: str, file_name: str) -> DraftState:
    """Parse the state `text`. Raise a `GeneratorError` that names `file_name` if it is invalid."""
    fix = "Restore it, or delete it so that toil-gen infers what was drafted."
    try:
        content = json.loads(text)
        if content["version"] != VERSION:
            raise GeneratorError(
                f"{file_name}: `version` is {content['version']!r}, not {VERSION}. Upgrade toil."
            )
        filters = [
            OperationFilter(**{key: _load_patterns(value) for key, value in entry.items()})
            for entry in content["filters"]
        ]
        operations = [
            DraftedOperation(
                key,
                entry.get("id", ""),
                entry.get("name", ""),
                dict(entry.get("keys", {})),
                dict(entry.get("flags", {})),
                entry.get("inferred", False),
            )
            for key, entry in content["operations"].items()
        ]
        digests = (dict(content[key]) for key in ("keys", "effects", "paging"))
        return DraftState(filters, operations, *digests)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise GeneratorError(f"{file_name}: Not a valid draft state: {error}. {fix}") from None


def _load_patterns(patterns: Any) -> tuple[str, ...]:
    if not (isinstance(patterns, list) and all(isinstance(item, str) for item in patterns)):
        raise TypeError(f"a filter needs a list of strings, not {patterns!r}")
    return tuple(patterns)
