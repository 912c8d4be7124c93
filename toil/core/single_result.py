"""Fetches the result of a command that returns one resource, a text or a file."""

from pathlib import Path
from typing import Any

from toil._internal.json_codec import to_text
from toil._internal.naming import format_command_name, format_input_name
from toil.clients.unusable_response import raise_if_unusable
from toil.core.call import Call
from toil.core.routing import get_view_function, run_lookups, run_route
from toil.errors import InvalidInputError, ToilError
from toil.registry.model import Route


def fetch_single_result(call: Call, route: Route, allow_download: bool) -> Any:
    """Run `route` for `call`, and return its data with the view applied.

    A download is saved in the workspace, or rejected unless `allow_download`.
    """
    call, route = run_lookups(call, route)
    result = run_route(call, route)
    if call.state.dry_run_requests:
        return None
    if route.handler and call.state.writes:
        raise_if_unusable(result)
    # A command without a connection has no download, and must not import the HTTP client.
    if call.target and _is_download(result):
        if not allow_download:
            raise InvalidInputError(
                f"{format_command_name(call.command.name)} returns a file, not data.",
                "Use another read command.",
            )
        return _save_download(call, result)
    view = get_view_function(call, route)
    if call.state.is_pending:
        return _mark_pending(
            view(result) if view else result, is_derived=bool(view or route.handler)
        )
    if call.target:
        result = _extract_resource(call, route, result)
    has_no_content = result is None and call.command.effect == "read"
    return view(result) if view and not has_no_content else result


def resolve_download_path(call: Call) -> tuple[Path, bool]:
    """Return the path in the `output` input of `call`, and whether it is a directory."""
    name = call.inputs.get("output", "downloads/")
    path = call.workspace.resolve_path(name)
    if path.is_dir() or name.endswith(("/", "\\")):
        if path.exists() and not path.is_dir():
            raise InvalidInputError(
                f"{format_input_name('output')} {name} is not a directory.", "Choose another name."
            )
        return path, True
    return call.workspace.resolve_new_file(name), False


def _is_download(result: Any) -> bool:
    from toil.clients.http.downloads import HttpDownload

    return isinstance(result, HttpDownload)


def _save_download(call: Call, download: Any) -> dict[str, Any] | None:
    destination_path, is_directory = resolve_download_path(call)
    path = download.save_into(destination_path) if is_directory else download.save(destination_path)
    if path is None:  # a dry run did not send the request
        return None
    return {"file": call.workspace.format_relative_path(path), "bytes": path.stat().st_size}


def _extract_resource(call: Call, route: Route, result: Any) -> Any:
    """Return the part of `result` that the view reads, and reject one that is not the resource."""
    from toil.core.resource_checks import validate_resource

    if route.step and route.step.result_expression != "@":
        validate_resource(call, route.step.result_expression, result)
        result = call.evaluator.evaluate_expression(route.step.result_expression, result, "`take`")
        if result is None:
            raise _build_not_found_error(call)
    if call.command.returns != "json":
        return result
    if route.view is not None and (route.step or result is not None):
        validate_resource(call, route.view, result)
    elif route.step and call.command.effect != "delete":
        call.client.warn_of_next_page(result)
    return result


def _build_not_found_error(call: Call) -> ToilError:
    """Return the error for a resource that is fetched by a search, which had no match."""
    ids = (call.inputs.get(spec.name) for spec in call.command.inputs if spec.positional)
    resource = " ".join([call.command.name.split()[1], *map(to_text, filter(None, ids))])
    return ToilError("NOT_FOUND", f"There is no {resource}.", "Get its id from the list command.")


def _mark_pending(data: Any, *, is_derived: bool) -> Any:
    """Add `pending` to the `data` of an unfinished request.

    If a view or a handler derived `data`, its falsy values are dropped: they would read as the
    final outcome.
    """
    if not isinstance(data, dict):
        return data or {"pending": True}
    fields = {name: value for name, value in data.items() if value or not is_derived}
    return fields | {"pending": True}
