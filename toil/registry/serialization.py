"""Convert registry entries to and from the JSON of a built area.

Users' built areas contain these keys, so a key never changes, even if its field is renamed.
A new field needs a row in `FIELDS_BY_KEY`. A field at its default is not written.
"""

from typing import Any, TypeVar

from toil.registry import model

EntryT = TypeVar("EntryT")

# For each entry class: serialized key -> Python field name, in the order of writing.
FIELDS_BY_KEY: dict[type, dict[str, str]] = {
    model.Input: {
        "name": "name",
        "schema": "schema",
        "required": "required",
        "positional": "positional",
        "where": "is_scope",
        "kind": "kind",
        "default": "default",
        "empty": "empty",
    },
    model.Binding: {
        "to": "argument_path",
        "input": "input",
        "values": "values",
        "expression": "expression",
        "value": "value",
        "clear": "clear",
    },
    model.Step: {
        "function": "function",
        "bindings": "bindings",
        "name": "name",
        "take": "result_expression",
        "each": "for_each",
        "when": "when",
        "verifies": "verifies",
        "fix": "fix",
        "inconclusive": "inconclusive",
    },
    model.Precondition: {
        "when": "when",
        "message": "message",
        "fix": "fix",
        "code": "code",
        "warning": "warning",
    },
    model.EmptyListCheck: {"lookups": "lookups", "refusals": "preconditions"},
    model.Route: {
        "deployment": "deployment",
        "when": "when",
        "after_lookups": "after_lookups",
        "lookups": "lookups",
        "refusals": "preconditions",
        "step": "step",
        "handler": "handler",
        "keep": "row_filter",
        "view": "view",
        "unused": "unsupported_inputs",
        "if_empty": "if_empty",
    },
    model.Slices: {"by": "modes", "of": "text_field", "drop": "drop"},
    model.Command: {
        "name": "name",
        "summary": "summary",
        "effect": "effect",
        "routes": "routes",
        "inputs": "inputs",
        "returns": "returns",
        "slices": "slices",
        "exclusive": "exclusive",
        "together": "co_required",
        "needs_one": "requires_one_of",
        "result_fields": "result_fields",
        "examples": "examples",
        "operations": "operations",
        "help": "help",
        "keywords": "keywords",
        "destructive": "destructive",
        "idempotent": "idempotent",
        "connected": "needs_connection",
        "open_world": "open_world",
        "tool": "tool",
        "wraps_command": "wraps_command",
        "served_with_reads": "served_with_reads",
    },
    model.Auth: {"place": "location", "name": "name", "prefix": "prefix", "user": "user"},
    model.McpServer: {
        "command": "command",
        "token_variable": "token_variable",
        "base_url_variable": "base_url_variable",
        "env": "env",
    },
    model.SecretFields: {
        "fields": "fields",
        "under": "path_prefix",
        "except_deletes": "except_deletes",
    },
    model.Poll: {"until": "until", "url": "url", "failed": "failed", "take": "result_expression"},
    model.ResponseRule: {
        "status": "status",
        "operations": "operations",
        "when": "when",
        "error": "error",
        "warning": "warning",
        "poll": "poll",
        "check_token": "check_token",
        "message": "message",
        "fix": "fix",
        "retry_after": "retry_after",
        "details": "details",
    },
    model.DocumentedResponse: {
        "type": "type",
        "fields": "fields",
        "empty_statuses": "empty_statuses",
        "media_types": "media_types",
    },
    model.ResponseIndex: {
        "operations": "operations",
        "next_expressions": "next_expressions",
        "total_expressions": "total_expressions",
    },
    model.OperationServer: {"url": "url", "prefix_segment_count": "prefix_segment_count"},
    model.Service: {
        "base_url": "base_url",
        "hosts": "hosts",
        "api_prefix": "api_prefix",
        "api_urls": "api_urls",
        "auth": "auth",
        "token_optional": "token_optional",
        "headers": "headers",
        "query": "query",
        "whoami": "whoami",
        "auth_failure": "auth_failure",
        "rate_limit": "rate_limit",
        "redirect_confirms": "redirect_confirms",
        "remote": "remote",
        "hide": "secret_fields",
        "quoting": "quoting",
        "shadowing": "overlapping_operations",
        "response_rules": "response_rules",
        "omits_empty": "omits_empty",
        "mcp": "mcp",
        "origins": "origins",
        "operation_servers": "operation_servers",
        "token_parameters": "token_parameters",
    },
    model.AreaInfo: {
        "name": "name",
        "summary": "summary",
        "services": "services",
        "commands": "commands",
        "where": "scope_inputs",
        "settings": "settings",
        "aliases": "aliases",
        "tables": "tables",
        "hooks": "hooks",
        "guide": "guide",
        "token_budget": "token_budget",
        "shares_api": "shares_api",
        "has_response_index": "has_response_index",
        "format": "format",
    },
    model.CatalogueOperation: {
        "method": "method",
        "path": "path",
        "effect": "effect",
        "id": "id",
        "tags": "tags",
        "summary": "summary",
        "query": "query",
        "body": "body",
        "media_types": "media_types",
        "segments": "segments",
        "patterns": "patterns",
        "returns": "returns",
        "deprecated": "deprecated",
    },
}
# The keys whose value is an entry or a list of entries, and the class of those entries.
_NESTED_CLASSES: dict[type, dict[str, type]] = {
    model.Command: {"routes": model.Route, "inputs": model.Input, "slices": model.Slices},
    model.Route: {
        "lookups": model.Step,
        "refusals": model.Precondition,
        "step": model.Step,
        "if_empty": model.EmptyListCheck,
    },
    model.EmptyListCheck: {"lookups": model.Step, "refusals": model.Precondition},
    model.Step: {"bindings": model.Binding},
    model.Service: {
        "auth": model.Auth,
        "whoami": model.Step,
        "hide": model.SecretFields,
        "mcp": model.McpServer,
        "response_rules": model.ResponseRule,
    },
    model.ResponseRule: {"poll": model.Poll},
}
# The key whose value maps names to entries, and the class of those entries.
_MAPPING_CLASSES: dict[type, tuple[str, type]] = {
    model.AreaInfo: ("services", model.Service),
    model.Service: ("operation_servers", model.OperationServer),
    model.ResponseIndex: ("operations", model.DocumentedResponse),
}


def decode_entry(entry_class: type[EntryT], serialized: dict[str, Any]) -> EntryT:
    """Build an instance of `entry_class` from its JSON object, `serialized`."""
    values = dict(serialized)
    for key, nested_class in _NESTED_CLASSES.get(entry_class, {}).items():
        if isinstance(values.get(key), list):
            values[key] = [decode_entry(nested_class, item) for item in values[key]]
        elif key in values:
            values[key] = decode_entry(nested_class, values[key])
    if entry_class in _MAPPING_CLASSES:
        key, item_class = _MAPPING_CLASSES[entry_class]
        items = values.get(key, {}).items()
        values[key] = {name: decode_entry(item_class, item) for name, item in items}
    field_names = FIELDS_BY_KEY[entry_class]
    return entry_class(**{field_names[key]: value for key, value in values.items()})


def encode_entry(value: Any) -> Any:
    """Return `value` as JSON data, with every registry entry in it converted to an object."""
    if isinstance(value, list):
        return [encode_entry(item) for item in value]
    if isinstance(value, dict):
        return {key: encode_entry(item) for key, item in value.items()}
    if type(value) not in FIELDS_BY_KEY:
        return value
    return {
        key: encode_entry(getattr(value, name))
        for key, name in FIELDS_BY_KEY[type(value)].items()
        if (name, getattr(value, name)) not in value._field_defaults.items()
    }
