"""Converts an MCP tool list to an OpenAPI document, which is recorded and compared as usual.

Each tool becomes the operation `/<name>`. Its HTTP method encodes its effect, and its tags encode
its `destructiveHint` and `idempotentHint` annotations.
"""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from toil_generator.diagnostics import GeneratorError
from toil_generator.documents.references import DocumentNode
from toil_generator.scaffold.effects import has_delete_verb
from toil_generator.text import extract_first_sentence, split_words

# The names of inputs that select which action a tool performs.
_ACTION_INPUT_NAMES = ("action", "command", "method", "mode", "op", "operation", "type")
# "remove" and "drop" are not included, because they can also mean clearing a field.
_UNAMBIGUOUS_DELETE_VERBS = {"delete", "deletes", "destroy", "destroys", "erase", "purge", "purges"}
# A schema that has none of these keywords defines no inputs.
_INPUT_KEYWORDS = ("properties", "additionalProperties", "$ref", "allOf", "anyOf", "oneOf")


def convert_tools_to_openapi(tool_list: Any, source: str) -> dict[str, Any]:
    """Convert `tool_list`, the result of `tools/list`, using `source` in error messages."""
    tools = [
        tool
        for tool in DocumentNode(tool_list).get_child("tools").list_items()
        if tool.get_string("name")
    ]
    paths, schemas = {}, {}
    for tool in tools:
        name = quote(tool.get_string("name"), safe="")
        if f"/{name}" in paths:
            raise GeneratorError(f"{source}: Lists two tools named `{name}`.")
        method = _infer_http_method(tool)
        operation: dict[str, Any] = {
            "operationId": tool.get_string("name"),
            "description": tool.get_string("description") or tool.get_string("title"),
            "tags": [] if method == "get" else _convert_annotations(tool.get_child("annotations")),
            "responses": {"200": {}},
        }
        for direction in ("input", "output"):
            schema = tool.get_child(f"{direction}Schema")
            schema_name = f"{name.replace('%', '_')}-{direction}"
            pointer = f"#/components/schemas/{schema_name}"
            schemas[schema_name] = _rebase_references(schema.value, pointer)
            body = {"content": {"application/json": {"schema": {"$ref": pointer}}}}
            if direction == "input" and any(map(schema.get_value, _INPUT_KEYWORDS)):
                operation["requestBody"] = body
            elif direction == "output" and schema.value:
                operation["responses"]["200"] = body
        paths[f"/{name}"] = {method: operation}
    if not paths:
        raise GeneratorError(f"{source}: Lists no tools.")
    return {"openapi": "3.1.0", "paths": paths, "components": {"schemas": schemas}}


def _convert_annotations(annotations: DocumentNode) -> list[str]:
    """Return the tags for a write tool's `annotations`. Each is also an overlay command key."""
    hints = {
        "destructive": annotations.get_value("destructiveHint") is not False,
        "idempotent": annotations.get_value("idempotentHint") is True,
    }
    return [tag for tag, is_set in hints.items() if is_set]


def _rebase_references(value: Any, pointer: str) -> Any:
    """Rewrite the references in the schema `value`, which is being moved to `pointer`."""
    if isinstance(value, list):
        return [_rebase_references(item, pointer) for item in value]
    if not isinstance(value, dict):
        return value
    rebased = {key: _rebase_references(item, pointer) for key, item in value.items()}
    if isinstance(reference := value.get("$ref"), str):
        # Make a reference to a file unresolvable, so that a server cannot read local files.
        rebased["$ref"] = pointer + reference[1:] if reference.startswith("#") else f"#{reference}"
    return rebased


def _infer_http_method(tool: DocumentNode) -> str:
    """Return the method for the effect of `tool`: `get`, `post` or `delete`."""
    name_words = split_words(tool.get_string("name"))
    is_read_only = tool.get_child("annotations").get_value("readOnlyHint") is True
    if is_read_only and not has_delete_verb(name_words[:1]):
        return "get"
    summary_words = split_words(extract_first_sentence(tool.get_value("description")))
    can_delete = _UNAMBIGUOUS_DELETE_VERBS.intersection(summary_words) or has_delete_verb(
        [*name_words, *summary_words[:1], *_iter_action_words(tool.get_child("inputSchema"))]
    )
    return "delete" if can_delete else "post"


def _iter_action_words(schema: DocumentNode) -> Iterator[str]:
    """Yield the words of the actions that inputs in `schema` can select, at any depth."""
    for name, field in schema.get_child("properties").list_entries():
        if field.get_value("type") == "boolean":
            yield from _UNAMBIGUOUS_DELETE_VERBS.intersection(split_words(name))
        elif name.lower() in _ACTION_INPUT_NAMES:
            options = field.get_child("anyOf").list_items() + field.get_child("oneOf").list_items()
            for option in [field, *options]:
                for value in option.get_strings("enum") + option.get_strings("const"):
                    yield from split_words(value)
    for child in [node for _, node in schema.list_entries()] + schema.list_items():
        yield from _iter_action_words(child)
