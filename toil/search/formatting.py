"""Format a search match as a result row that shows how to call it, within a token budget."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from toil._internal.json_codec import dump_json, to_text
from toil._internal.naming import to_flag_name, to_tool_name
from toil.registry.inputs import get_file_input_name, list_specific_inputs
from toil.registry.model import CatalogueOperation, Command, Input
from toil.registry.tools import is_tool
from toil.search.index import AreaIndex
from toil.search.stemming import stem_text

ResultRow = dict[str, Any]

# Slightly overestimates the o200k_base tokenizer, which is too large and slow to depend on.
_TOKEN = re.compile(rb'[ _/.-]?[A-Z]?[a-z]{1,7}|[A-Z]{1,2}|\d{1,3}|[":,\[\]{}/]{1,3}|[^ ]')
_DEFAULT_METHODS = {"read": "GET", "write": "POST", "delete": "DELETE"}
_MAX_OPERATIONS = 3
_ELLIPSIS = "…"


def build_result_row(
    index: AreaIndex,
    document_id: int,
    query_stems: Collection[str],
    *,
    is_cli: bool,
    max_tokens: int,
) -> ResultRow:
    """Return the most detailed row for `document_id` of `index` that fits in `max_tokens`.

    Inputs whose names contain one of `query_stems` are omitted last. With `is_cli`, inputs are
    formatted as flags and the row has a `usage`.
    """
    if command := index.get_command(document_id):
        candidates = _iter_command_rows(index, command, query_stems, is_cli)
    else:
        candidates = _iter_operation_rows(
            index, index.get_operation(document_id), query_stems, is_cli
        )
    for candidate in candidates:
        row = {
            key: value for key, value in candidate.items() if value or key in ("tool", "operations")
        }
        if _estimate_tokens(row) <= max_tokens:
            return row
    return _truncate_row(row, max_tokens)


def _iter_command_rows(
    index: AreaIndex, command: Command, query_stems: Collection[str], is_cli: bool
) -> Iterator[ResultRow]:
    """Yield the rows for `command`, from the most detailed to the least."""
    file_names = {get_file_input_name(spec.name) for spec in command.inputs if spec.kind == "long"}
    inputs = [spec for spec in list_specific_inputs(command) if spec.name not in file_names]
    optional = {spec.name: spec for spec in inputs if not spec.required}
    operation_keys = next(iter(index.list_command_operations(command)), [])
    # An update requires any one of its inputs, which is not worth listing.
    lists_choices = len(command.requires_one_of) < len(optional) - 1

    def build_row(max_operations: int, max_described: int, max_optional: int) -> ResultRow:
        optional_texts = [
            _format_input(optional[name], is_cli, has_description=position < max_described)
            for position, name in enumerate(
                _select_names(list(optional), query_stems, max_optional)
            )
        ]
        return {
            "tool": _get_tool_name(command),
            "effect": command.effect,
            "summary": command.summary,
            "operations": operation_keys[:max_operations],
            "usage": _format_command_usage(command, inputs) if is_cli else None,
            "required": [
                _format_input(spec, is_cli, has_description=max_optional > 0 or not optional)
                for spec in inputs
                if spec.required
            ],
            "atLeastOne": [
                _format_name(optional[name], is_cli)
                for name in command.requires_one_of
                if lists_choices and name in optional
            ],
            "optional": _mark_omission(optional_texts, len(optional)),
        }

    yield build_row(_MAX_OPERATIONS, len(optional), len(optional))
    counts = list(_iter_decreasing_counts(len(optional)))
    yield from (build_row(1, count, len(optional)) for count in counts)
    yield from (build_row(1, 0, count) for count in counts)


def _iter_operation_rows(
    index: AreaIndex, operation: CatalogueOperation, query_stems: Collection[str], is_cli: bool
) -> Iterator[ResultRow]:
    """Yield the rows for `operation`, from the most detailed to the least."""
    operation_key = f"{operation.method} {operation.path}"
    api_command = index.api_commands[operation.effect]
    deployments = index.list_deployments(operation_key)
    default_query = index.area.info.services[deployments[0]].query
    required_query, optional_query = _partition_required(
        [name for name in operation.query if name.rstrip("!") not in default_query]
    )
    required_body, optional_body = _partition_required(operation.body)
    methods = [] if operation.method == _DEFAULT_METHODS[operation.effect] else [operation.method]

    def format_group(input_name: str, names: list[str], max_count: int | None = None) -> list[str]:
        if max_count is not None:
            names = _mark_omission(_select_names(names, query_stems, max_count), len(names))
        label = to_flag_name(input_name) if is_cli else input_name
        return [f"{label}: {', '.join(names)}"] if names else []

    usage = [
        f"toil {api_command.name} {operation.path}",
        *(f"--method {method}" for method in methods),
        *(f"--query {name}=…" for name in required_query),
        *(["--body JSON"] if operation.media_types else []),
        *([] if operation.effect == "read" else ["--allow-write"]),
    ]
    required = format_group("body", required_body)
    if not is_cli:
        # On the CLI, `usage` shows these.
        required = [
            "path (filled in)",
            *format_group("method", methods),
            *format_group("query", required_query),
            *required,
            *(["body"] if operation.media_types and not operation.body else []),
        ]
    for max_count in _iter_decreasing_counts(max(len(optional_query), len(optional_body))):
        yield {
            "tool": _get_tool_name(api_command),
            "effect": operation.effect,
            "summary": operation.summary or _get_informative_id(operation),
            "operations": [operation_key],
            "deployment": deployments[0] if len(deployments) < len(index.deployments) else None,
            "deprecated": operation.deprecated,
            "usage": " ".join(usage) if is_cli else None,
            "required": required,
            "optional": [
                *format_group("query", optional_query, max_count),
                *format_group("body", optional_body, max_count),
            ],
        }


def _get_tool_name(command: Command) -> str | None:
    return to_tool_name(command.name) if is_tool(command) else None


def _partition_required(names: list[str]) -> tuple[list[str], list[str]]:
    """Split catalogue `names` into the required ones, which end in `!`, and the optional ones."""
    return (
        [name.removesuffix("!") for name in names if name.endswith("!")],
        [name for name in names if not name.endswith("!")],
    )


def _get_informative_id(operation: CatalogueOperation) -> str:
    """Return the id of `operation`, or an empty string if it only repeats the method and path."""
    path_stems = stem_text(f"{operation.method} {operation.path} api")
    is_redundant = all(stem in path_stems or stem[-1].isdigit() for stem in stem_text(operation.id))
    return "" if is_redundant else operation.id


def _format_command_usage(command: Command, inputs: list[Input]) -> str:
    arguments = [
        f"<{spec.name}>" if spec.required else f"[<{spec.name}>]"
        for spec in inputs
        if spec.positional
    ]
    arguments += [
        f"{to_flag_name(spec.name)} …" for spec in inputs if spec.required and not spec.positional
    ]
    if command.needs_connection and command.effect != "read":
        arguments.append("--allow-write")
    return " ".join(["toil", command.name, *arguments])


def _format_name(spec: Input, is_cli: bool) -> str:
    if not is_cli:
        return spec.name
    return f"<{spec.name}>" if spec.positional else to_flag_name(spec.name)


def _format_input(spec: Input, is_cli: bool, *, has_description: bool) -> str:
    type_name = _format_type(spec.schema)
    text = _format_name(spec, is_cli) + ("" if type_name == "string" else f": {type_name}")
    description = spec.schema.get("description")
    return f"{text} ({description})" if description and has_description else text


def _format_type(schema: dict[str, Any]) -> str:
    if "enum" in schema:
        return "|".join(map(to_text, schema["enum"]))
    if schema.get("type") == "array":
        return f"[{_format_type(schema.get('items', {}))}]"
    return str(schema.get("type", "JSON"))


def _select_names(names: list[str], query_stems: Collection[str], max_count: int) -> list[str]:
    """Return up to `max_count` of `names`, preferring those that contain one of `query_stems`."""
    if len(names) > max_count:
        names = sorted(names, key=lambda name: set(stem_text(name)).isdisjoint(query_stems))
    return names[:max_count]


def _mark_omission(items: list[str], total_count: int) -> list[str]:
    return [*items, _ELLIPSIS] if len(items) < total_count else items


def _iter_decreasing_counts(count: int) -> Iterator[int]:
    while count:
        yield count
        count = min(count * 3 // 4, 60)
    yield 0


def _estimate_tokens(value: object) -> int:
    return len(_TOKEN.findall(dump_json(value).encode(errors="replace")))


def _truncate_row(row: ResultRow, max_tokens: int) -> ResultRow:
    """Shorten the longest fields of `row`. In a user's area, they can have any length."""
    keys = sorted(row.keys() & {"summary", "usage", "atLeastOne", "required", "operations"})
    while _estimate_tokens(row) > max_tokens:
        longest_key = max(keys, key=lambda key: _estimate_tokens(row[key]))
        if (value := row[longest_key]) in (_ELLIPSIS, [_ELLIPSIS]):
            break
        prefix = value[: (len(value) - 1) * 3 // 4]
        row[longest_key] = prefix + _ELLIPSIS if isinstance(prefix, str) else [*prefix, _ELLIPSIS]
    return row
