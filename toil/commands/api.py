"""`<area> api read|write|delete`: calls any catalogued operation by its path."""

import re
from typing import Any
from urllib.parse import parse_qs, quote, unquote

from toil._internal import files
from toil._internal.naming import format_command_name, format_input_name
from toil.clients.http.bodies import select_media_type
from toil.clients.http.redirects import FileRedirectError
from toil.clients.http.responses import BinaryResponseError
from toil.clients.parameters import reject_dot_segments
from toil.core.call import Call
from toil.core.inputs import Inputs
from toil.errors import InvalidInputError, find_closest_match, format_suggestion
from toil.registry import catalogue
from toil.registry.model import CatalogueOperation
from toil.runtime import Effect, Request

_DEFAULT_METHODS = {"read": "GET", "write": "POST", "delete": "DELETE"}


def call_api(call: Call, inputs: Inputs) -> Any:
    """Send `method` to `path` with `query` and `body`, and return the response unchanged."""
    method = inputs.get("method", _DEFAULT_METHODS[call.command.effect])
    path, query = _parse_path(inputs["path"])
    query |= inputs.get("query", {})
    operations = call.area.get_catalogue(call.connection.deployment)
    operation = catalogue.match_operation(operations, method, path)
    if operation is None and path.startswith(f"{call.connection.service.api_prefix}/"):
        path = path.removeprefix(call.connection.service.api_prefix)
        operation = catalogue.match_operation(operations, method, path)
    if operation is None:
        operation = _resolve_uncatalogued_operation(call, operations, method, path)
    _validate_effect(call, operation)
    _validate_query(call, operation, query)
    request: Request[Any] = Request(
        method,
        path,
        operation.effect,
        query=query,
        body=_parse_body(inputs, operation),
        media_types=operation.media_types or ("application/json",),
        template=operation.path,
    )
    # The body is returned unchanged, so it need not match the API document.
    call.client.inspector.validation_mode = "api"
    if operation.returns == "file" and operation.effect == "read":
        return call.client.download(request)
    try:
        response = (call.client.json if operation.returns == "json" else call.client.text)(request)
    except (BinaryResponseError, FileRedirectError):
        # Many API documents do not specify which operations return a file.
        if operation.effect != "read":
            raise
        return call.client.download(request)
    # A search by POST is a write unless the overlay classifies it as a read.
    if operation.effect == "read" or method == "POST":
        call.client.warn_of_next_page(response)
    return response


def _parse_body(inputs: Inputs, operation: CatalogueOperation) -> Any:
    """Return the `body` input. Valid JSON is already decoded, so JSON-like text is malformed."""
    body = inputs.get("body")
    is_json = "json" in select_media_type(body, operation.media_types).replace("ndjson", "")
    if isinstance(body, str) and body.lstrip()[:1] in ("{", "[") and is_json:
        return files.parse_json_object(body, format_input_name("body"))
    return body


def _parse_path(raw_path: str) -> tuple[str, dict[str, Any]]:
    """Split `raw_path` into a path, with each segment escaped exactly once, and its query."""
    path, _, query_string = raw_path.partition("?")
    if re.match(r"\w+://|//|[A-Za-z]:[/\\]", path):
        # The message omits the value, because a URL may contain a password.
        raise InvalidInputError(
            f"{format_input_name('path')} is a URL or a local path.",
            "Pass only the operation's path. In Git Bash, omit its leading slash.",
        )
    if placeholder := re.search(r"\{[^/]*\}", path):
        raise InvalidInputError(
            f"{format_input_name('path')} contains the placeholder {placeholder[0]}.",
            "Replace it with a value. Write a literal brace as %7B or %7D.",
        )
    reject_dot_segments(re.sub(r";[^/]*", "", unquote(unquote(path))))
    segments = re.sub(r"/+", "/", f"/{path}").split("/")
    query = parse_qs(query_string, keep_blank_values=True)
    return (
        "/".join(quote(unquote(segment), safe=":@,=+*$()'") for segment in segments),
        {name: values[0] if len(values) == 1 else values for name, values in query.items()},
    )


def _resolve_uncatalogued_operation(
    call: Call, operations: list[CatalogueOperation], method: str, path: str
) -> CatalogueOperation:
    """Return an operation for `method` and `path`, which only the CLI may send."""
    other_methods = sorted({operation.method for operation in operations} - {method})
    path_matches = [
        match
        for other_method in other_methods
        if (match := catalogue.match_operation(operations, other_method, path))
    ]
    message = f"{method} {path} is not in {call.area.name}'s catalogue."
    is_cli = call.context.interface == "cli"
    if path_matches and not (is_cli and "method" in call.inputs):
        methods = [match.method for match in path_matches if match.effect == call.command.effect]
        if not methods:
            _validate_effect(call, path_matches[0])
        raise InvalidInputError(
            message, f"Set {format_input_name('method')} to {' or '.join(methods)}."
        )
    if not is_cli:
        paths = (operation.path for operation in operations if operation.method == method)
        fix = "Look it up with find. Only the CLI can send an uncatalogued path."
        if closest_path := find_closest_match(path, paths):
            fix = f"Did you mean {closest_path}?"
        raise InvalidInputError(message, fix)
    # The effect is unknown, so assume the highest of the command, the method and the path variants.
    effects: list[Effect] = [
        call.command.effect,
        catalogue.get_method_effect(method),
        catalogue.get_max_path_effect(operations, method, path),
    ]
    return CatalogueOperation(
        method, path, max(effects, key=catalogue.get_effect_level), query=["*"]
    )


def _validate_effect(call: Call, operation: CatalogueOperation) -> None:
    if operation.effect == call.command.effect:
        return
    command_name = f"{call.area.name} api {operation.effect}"
    if operation.effect == "delete":
        fix = f"Use `toil {command_name}` on the command line, with --method {operation.method}."
    else:
        fix = (
            f"Use {format_command_name(command_name)}, "
            f"with {format_input_name('method')} {operation.method}."
        )
    raise InvalidInputError(f"{operation.method} {operation.path} is a {operation.effect}.", fix)


def _validate_query(call: Call, operation: CatalogueOperation, query: dict[str, Any]) -> None:
    valid_names = [name.rstrip("!") for name in operation.query] + [*call.connection.service.query]
    prefixes = tuple(name for name in valid_names if name.endswith("["))
    for name in query:
        is_listed = not {name, name.removesuffix("[]"), "*"}.isdisjoint(valid_names)
        if not is_listed and not name.startswith(prefixes):
            raise InvalidInputError(
                f"{operation.method} {operation.path} has no query parameter {name}.",
                format_suggestion(name, valid_names),
            )
