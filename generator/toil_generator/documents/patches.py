"""Applies an overlay's patches to a document, as in the OpenAPI Overlay Specification 1.1."""

import hashlib
import json
from typing import Any

from toil.errors import format_suggestion
from toil_generator.diagnostics import Diagnostics, YamlMapping

PATCH_ACTIONS = ("update", "remove", "copy")


def hash_patches(patches: list[YamlMapping]) -> str:
    """Return a hash of the targets and actions of `patches`, so that a build can detect edits."""
    if not patches:
        return ""
    actions = [
        {key: patch[key] for key in ("target", *PATCH_ACTIONS) if key in patch} for patch in patches
    ]
    return hashlib.sha256(json.dumps(actions, sort_keys=True).encode()).hexdigest()


def apply_patches(document: Any, patches: list[YamlMapping], diagnostics: Diagnostics) -> Any:
    """Return `document` with `patches` applied, and add invalid patches to `diagnostics`."""
    if patches:
        document = _copy_value(document)
    for patch in patches:
        matches = _select_nodes(document, patch, "target", diagnostics)
        if patch.get("remove"):
            _remove_nodes(matches)
            continue
        update = patch.get("update")
        if "copy" in patch:
            sources = _select_nodes(document, patch, "copy", diagnostics)
            if len(sources) > 1:
                diagnostics.add_error(
                    patch, "copy", f"`copy` matches {len(sources)} nodes, not one."
                )
            if len(sources) != 1:
                continue
            update = _copy_value(sources[0].obj)
        for match in matches:
            if isinstance(match.obj, dict) and not isinstance(update, dict):
                diagnostics.add_error(
                    patch, "target", "The target is an object, so its update must be an object."
                )
            elif isinstance(match.obj, list) and not isinstance(update, list):
                match.obj.append(_copy_value(update))
            else:
                merged = _merge_update(match.obj, _copy_value(update))
                if match.parent:
                    match.parent.obj[match.parts[-1]] = merged
    return document


def _select_nodes(
    document: Any, patch: YamlMapping, key: str, diagnostics: Diagnostics
) -> list[Any]:
    """Return the distinct matches in `document` of the JSONPath query `patch[key]`."""
    import jsonpath

    try:
        query: Any = jsonpath.compile(patch[key])
        matches = list({match.parts: match for match in query.finditer(document)}.values())
    except jsonpath.JSONPathError as error:
        diagnostics.add_error(patch, key, f"Not valid JSONPath: {str(error).splitlines()[0]}.")
        return []
    if not matches:
        diagnostics.add_error(
            patch,
            key,
            f"The patch's {key} `{patch[key]}` matches nothing. {_suggest_name(query, document)}",
        )
    return matches


def _suggest_name(query: Any, node: Any) -> str:
    """Return a hint about the first name selector in `query` that is missing from `node`."""
    for segment in getattr(query, "segments", ()):
        name = getattr(segment.selectors[0], "name", None)
        if name is None or not isinstance(node, dict):
            break
        if name not in node:
            return f"There is no `{name}`. {format_suggestion(name, node)}"
        node = node[name]
    return "If the vendor has fixed its document, remove the patch."


def _remove_nodes(matches: list[Any]) -> None:
    def get_index(match: Any) -> int:
        return match.parts[-1] if isinstance(match.parts[-1], int) else 0

    # Delete the highest index first, so that the remaining indexes stay valid.
    for match in sorted((match for match in matches if match.parent), key=get_index, reverse=True):
        del match.parent.obj[match.parts[-1]]


def _merge_update(node: Any, update: Any) -> Any:
    """Merge objects recursively and concatenate lists. Any other `update` replaces `node`."""
    if isinstance(node, dict) and isinstance(update, dict):
        for key, value in update.items():
            node[key] = _merge_update(node.get(key), value)
    elif isinstance(node, list) and isinstance(update, list):
        node.extend(update)
    else:
        return update
    return node


def _copy_value(value: Any) -> Any:
    # Unlike `copy.deepcopy`, this separates YAML aliases, so a patch changes only its target.
    return json.loads(json.dumps(value))
