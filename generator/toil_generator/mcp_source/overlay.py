"""Drafts the overlay of an area whose operations are the tools of an MCP server."""

from dataclasses import replace
from typing import Any

from toil._internal.naming import to_tool_name
from toil_generator.api.model import Api, Parameter
from toil_generator.compiler.catalogue import CatalogueEntry, DeploymentCatalogue
from toil_generator.compiler.limits import MAX_TOOL_NAME_LENGTH
from toil_generator.diagnostics import YamlMapping
from toil_generator.overlay.documents import OverlayDocument
from toil_generator.scaffold.filters import OperationFilter
from toil_generator.scaffold.names import Words, join_command_name
from toil_generator.scaffold.overlay import draft_commands
from toil_generator.scaffold.paging import InferredList, infer_list
from toil_generator.scaffold.service import USER_NAME_FIELDS
from toil_generator.scaffold.vocabulary import ALL_VERBS, is_plural, to_singular
from toil_generator.scaffold.yaml_writer import format_overlay
from toil_generator.text import split_words

TOOLS_DOCUMENT_NAME = "tools"

_TOOL_VERBS = ALL_VERBS | {"continue", "manage", "view"}
_PREPOSITIONS = ("by", "for", "from", "in", "of", "to", "with")
_CURRENT_USER_WORDS = set("account current get info me my profile self user whoami".split())


def draft_mcp_overlay(
    area: str, api: Api, server_config: dict[str, Any], operation_filter: OperationFilter
) -> str:
    """Return the text of an overlay for `area`, with a command for each tool in `api`.

    `server_config` contains the overlay keys that locate the server, and `operation_filter`
    selects the tools.
    """
    document = OverlayDocument(TOOLS_DOCUMENT_NAME, "", "", "", [], YamlMapping())
    entries = DeploymentCatalogue([document], {TOOLS_DOCUMENT_NAME: api}).entries
    selected = operation_filter.select_entries(entries)
    overlay = {
        "version": 1,
        "area": area,
        "summary": f"The tools of the {area} MCP server.",
        **server_config,
        "documents": {TOOLS_DOCUMENT_NAME: None},
        "whoami": draft_tool_whoami(entries),
        **draft_tool_commands(assign_tool_command_names(area, selected)),
    }
    return format_overlay(
        overlay, {"documents": "The server's list of tools. `toil-gen update` fetches it again."}
    )


def draft_tool_commands(names: dict[CatalogueEntry, str]) -> dict[str, Any]:
    """Return an overlay's `paging` and `commands` keys, for the tools and commands in `names`."""
    lists = {
        entry: inferred_list
        for entry in names
        if entry.effect == "read" and (inferred_list := _infer_tool_list(entry))
    }
    draft = draft_commands(names, lists, set())
    for entry, name in names.items():
        # Refer to a tool by name, because its method changes when its annotations do.
        draft["commands"][name]["operation"] = entry.id
        if entry.effect == "write":
            draft["commands"][name] |= dict.fromkeys(entry.operation.tags, True)
    return draft


def assign_tool_command_names(
    area: str, entries: list[CatalogueEntry]
) -> dict[CatalogueEntry, str]:
    """Return a unique name for each tool: `find-tasks-by-date` becomes `task find-by-date`."""
    tool_words = {
        entry: _remove_area_prefix(split_words(entry.id) or ("call",), area) for entry in entries
    }
    resources = {
        _split_tool_name(words, set())[0]
        for words in tool_words.values()
        if words[0] in _TOOL_VERBS
    }
    max_length = MAX_TOOL_NAME_LENGTH - len(area) - 1
    names: dict[CatalogueEntry, str] = {}
    used_tool_names: set[str] = set()
    for entry, words in tool_words.items():
        resource, action = _split_tool_name(words, resources)
        name, number = join_command_name([resource], action, max_length), 1
        if to_tool_name(name) in used_tool_names and is_plural(words):
            name = join_command_name([resource], (*action, "many"), max_length)
        while to_tool_name(name) in used_tool_names:
            number += 1
            name = join_command_name([resource], (*action, str(number)), max_length)
        used_tool_names.add(to_tool_name(name))
        names[entry] = name
    return names


def _remove_area_prefix(words: Words, area: str) -> Words:
    prefix = split_words(area)
    has_prefix = len(words) > len(prefix) and words[: len(prefix)] == prefix
    return words[len(prefix) :] if has_prefix else words


def _split_tool_name(words: Words, resources: set[Words]) -> tuple[Words, Words]:
    """Split the tool name `words` into a resource and an action.

    If it contains no recognized verb, the verb is the first word if the rest is in `resources`,
    and the last word otherwise.
    """
    if len(words) == 1:
        return ("tool",), words
    preposition_index = next(
        (index for index, word in enumerate(words) if index > 1 and word in _PREPOSITIONS),
        len(words),
    )
    head, qualifier = words[:preposition_index], words[preposition_index:]
    fallback_index = 0 if (*head[1:-1], to_singular(head[-1])) in resources else len(head) - 1
    verb_index = next(
        (index for index, word in enumerate(head) if word in _TOOL_VERBS), fallback_index
    )
    *modifiers, noun = head[:verb_index] + head[verb_index + 1 :]
    return (*modifiers, to_singular(noun)), (head[verb_index], *qualifier)


def _infer_tool_list(entry: CatalogueEntry) -> InferredList | None:
    """Infer the paging of the tool `entry` by treating its arguments as query parameters."""
    body = entry.operation.body
    arguments = entry.types.flatten_schema(body.schema if body else None)
    parameters = [
        Parameter("query", name, schema, name in arguments.required)
        for name, schema in arguments.fields.items()
    ]
    inferred = infer_list(replace(entry, operation=replace(entry.operation, parameters=parameters)))
    if inferred and inferred.paging_rule:
        # A tool without an output schema may return text, in which no rows can be found.
        is_undescribed = inferred.rows_expression.startswith("find_rows(")
        if inferred.paging_rule["style"] == "link" or is_undescribed:
            return None
        if "in" in inferred.paging_rule:
            inferred.paging_rule["in"] = inferred.paging_rule["in"].replace("query", "body", 1)
        # MCP servers use `total` for the number of rows in the current page.
        inferred.paging_rule.pop("total", None)
    return replace(inferred, location="body") if inferred else None


def draft_tool_whoami(entries: list[CatalogueEntry]) -> dict[str, Any] | None:
    """Select a read tool without required inputs: preferably the current user, or else a list."""
    read_tools = [
        entry
        for entry in entries
        if entry.effect == "read" and not (entry.operation.body and entry.operation.body.required)
    ]
    for entry in read_tools:
        if _CURRENT_USER_WORDS.issuperset(split_words(entry.id)):
            fields = entry.types.flatten_schema(entry.operation.response_schema).fields
            expression = next((name for name in USER_NAME_FIELDS if name in fields), "`null`")
            return {"operation": entry.id, "take": expression}
    list_tools = [
        entry for entry in read_tools if split_words(entry.id)[:1] in (("list",), ("find",))
    ]
    return {"operation": (list_tools or read_tools)[0].id, "take": "`null`"} if read_tools else None
