"""Assembles a drafted overlay from its service settings, paging rules and commands."""

import os.path
from collections import Counter
from pathlib import Path
from typing import Any

from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.compiler.commands import is_update
from toil_generator.compiler.services import get_supplied_keys
from toil_generator.documents.loader import is_url
from toil_generator.json_format import format_compact_json
from toil_generator.scaffold import service
from toil_generator.scaffold.effects import infer_effect, is_probable_read
from toil_generator.scaffold.failure_flags import draft_response_rules
from toil_generator.scaffold.filters import OperationFilter
from toil_generator.scaffold.flags import FlagDrafter
from toil_generator.scaffold.names import assign_command_names
from toil_generator.scaffold.paging import InferredList, infer_lists
from toil_generator.scaffold.yaml_writer import format_overlay
from toil_generator.text import make_unique_name, truncate_text


def draft_overlay(
    area: str,
    documents: list[service.SourceDocument],
    operation_filter: OperationFilter,
    specs_directory: Path,
) -> str:
    """Return the text of an overlay for `area`, with a command for each operation in `documents`.

    `operation_filter` selects the operations. File paths are relative to `specs_directory`.
    """
    base_url, prefixes = service.split_server_urls(documents)
    entries = service.list_entries(documents)
    effect_overrides = {}
    for entry in entries:
        if (effect := infer_effect(entry)) != entry.effect:
            entry.effect = effect_overrides[entry.key] = effect
    selected = operation_filter.select_entries(entries)
    # Keys whose value is None are omitted from the text.
    overlay: dict[str, Any] = {
        "version": 1,
        "area": area,
        "summary": documents[0].api.title or f"The {area} API.",
        "documents": {
            document.name: _draft_document(
                document.source, prefixes[document.name], specs_directory
            )
            for document in documents
        },
        "baseUrl": base_url if service.is_complete_url(base_url) else None,
        "origins": service.draft_origins(selected, base_url) or None,
        **service.draft_authentication(documents, entries),
    }
    if query := service.draft_fixed_query(documents, entries):
        overlay["query"] = query
    supplied_keys = get_supplied_keys(overlay)
    overlay["whoami"] = service.draft_whoami(entries, supplied_keys)
    overlay["responses"] = draft_response_rules(entries) or None
    all_lists = infer_lists(entries)
    lists = {entry: all_lists[entry] for entry in selected if entry in all_lists}
    proposed_reads = {
        entry.key: "read"
        for entry in selected
        if is_probable_read(entry) or (entry in lists and entry.effect == "write")
    }
    if effect_overrides or proposed_reads:
        overlay["effects"] = effect_overrides
    has_base_path = base_url.count("/") > 2 or base_url.startswith("/")
    fallback_resource = base_url.rpartition("/")[2] if has_base_path else ""
    names = assign_command_names(area, selected, set(lists), fallback_resource)
    overlay |= draft_commands(names, lists, supplied_keys)
    return format_overlay(overlay, _build_key_comments(overlay, base_url), proposed_reads)


def draft_commands(
    names: dict[CatalogueEntry, str],
    lists: dict[CatalogueEntry, InferredList],
    supplied_keys: set[str],
) -> dict[str, Any]:
    """Return an overlay's `paging` and `commands` keys, for the operations in `names`.

    `names` contains the command names, and `lists` describes the operations that return rows.
    `supplied_keys` contains the parameters that the service adds to every request.
    """
    rules = [inferred.paging_rule for inferred in lists.values() if inferred.paging_rule]
    rule_names = _assign_rule_names(rules)
    rules_by_name = {rule_names[format_compact_json(rule)]: rule for rule in rules}
    commands = {
        name: _draft_command(name, entry, lists.get(entry), rule_names, supplied_keys)
        for entry, name in sorted(names.items(), key=lambda item: item[1].split())
    }
    paging = {"paging": dict(sorted(rules_by_name.items()))} if rules else {}
    return paging | {"commands": commands}


def _draft_document(source: str, prefix: str, specs_directory: Path) -> str | dict[str, str]:
    if not is_url(source):
        source = _format_local_source(Path(source).resolve(), specs_directory.resolve())
    return {"url": source, "prefix": prefix} if prefix else source


def _format_local_source(path: Path, specs_directory: Path) -> str:
    """Return `path`, made relative if it is inside the project's git repository or root."""
    if not path.is_file():
        return ""  # A pipe cannot be read again.
    top_directory = next(
        (parent for parent in specs_directory.parents if (parent / ".git").exists()),
        specs_directory.parents[1],
    )
    is_inside = path.is_relative_to(top_directory)
    return Path(os.path.relpath(path, specs_directory) if is_inside else path).as_posix()


def _build_key_comments(overlay: dict[str, Any], base_url: str) -> dict[str, str]:
    """Return comments for the top-level keys of `overlay` that the user should review."""
    comments = {
        "origins": "Some operations have their own servers. These origins also receive the token.",
        "tokenParameters": "These receive the token, in the operations that require them.",
        "responses": "A 2xx response that matches one of these is an error.",
        "effects": (
            "These effects are higher than the methods imply. A delete is never an MCP tool."
        ),
    }
    comments = {key: comment for key, comment in comments.items() if overlay.get(key)}
    if overlay["baseUrl"] is None:
        example = base_url if "://" in base_url else f"https://<host>{base_url}"
        comments["baseUrl"] = (
            f"The document has no host, so each connection needs a baseUrl, such as {example!a}."
        )
    if overlay["auth"] == ["bearer", "none"]:
        comments["auth"] = "The document declares no authentication method, so this is a guess."
    if {"header": "Authorization"} in (overlay["auth"], *overlay["auth"]):
        comments["auth"] = "The header contains only the token. If it needs a prefix, add `prefix`."
    return comments


def _assign_rule_names(rules: list[dict[str, Any]]) -> dict[str, str]:
    """Map the JSON of each distinct paging rule to a name. Less common ones get a number."""
    use_counts = Counter((format_compact_json(rule), rule["style"]) for rule in rules)
    names: dict[str, str] = {}
    for (rule_json, style), _ in use_counts.most_common():
        names[rule_json] = make_unique_name(f"by-{style}", names.values(), "-")
    return names


def _draft_command(
    name: str,
    entry: CatalogueEntry,
    inferred_list: InferredList | None,
    rule_names: dict[str, str],
    supplied_keys: set[str],
) -> dict[str, Any]:
    operation = entry.operation
    summary = operation.summary or truncate_text(entry.label, 160)
    command: dict[str, Any] = {
        "summary": f"Deprecated. {summary}" if operation.deprecated else summary,
        "operation": entry.key,
    }
    managed_keys = set(supplied_keys)
    if inferred_list:
        if rule := inferred_list.paging_rule:
            command["paging"] = rule_names[format_compact_json(rule)]
            managed_keys |= {
                f"{inferred_list.location}.{managed}" for managed in inferred_list.managed_names
            }
            if location := rule.get("in"):
                managed_keys |= {
                    f"{location}.{rule[key]}" for key in ("param", "size") if key in rule
                }
        command["rows"] = inferred_list.rows_expression
    elif entry.types.flatten_schema(operation.response_schema).type == "array" and (
        entry.effect == "read" or is_probable_read(entry)
    ):
        command["returns"] = "json"  # As rows, one page could be mistaken for the complete list.
    drafted = FlagDrafter(entry, managed_keys).draft_flags()
    command |= {
        "fixed": drafted.fixed,
        "flags": drafted.flags,
        "needsOne": drafted.needs_one if is_update(name) else [],
        "examples": [drafted.example],
    }
    return {key: value for key, value in command.items() if value}
