"""Runs a command.

The CLI, the MCP server and `toil.run` call `run_command`, which returns an envelope. It calls
`execute_command`, as does a command that runs other commands, such as `wait`.
"""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from toil import audit
from toil._internal.call_state import CallState
from toil._internal.naming import use_name_style
from toil.clients.unusable_response import ResponseNeededError
from toil.core.call import Call
from toil.core.context import CallContext
from toil.core.inputs import (
    Inputs,
    apply_files_and_defaults,
    get_provided_names,
    validate_inputs,
    validate_required_inputs,
)
from toil.core.partial_writes import resolve_write_failure
from toil.core.result_pipeline import CommandResult, ResultPipeline
from toil.core.routing import select_route
from toil.core.single_result import fetch_single_result, resolve_download_path
from toil.core.target import resolve_target
from toil.errors import InternalError, ToilError, to_toil_error
from toil.registry.area import Area
from toil.registry.inputs import list_positional_names
from toil.registry.model import Command, Route
from toil.results.envelope import Envelope, build_error_envelope, build_success_envelope


def run_command(name: str, inputs: Mapping[str, Any], context: CallContext) -> Envelope:
    """Run the command or tool `name` with `inputs` for `context`, and write the audit entry.

    Every failure is returned in the envelope, and none is raised.
    """
    try:
        with use_name_style(context.interface):
            area, command = context.settings.areas.resolve_command(name)
    except Exception as exception:
        return build_error_envelope(to_toil_error(exception))
    call = create_call(area, command, context)
    result, error, max_chars = CommandResult(), None, None
    with call.state.start_heartbeat():
        try:
            max_chars = call.settings.max_result_chars if context.interface == "mcp" else None
            _warn_if_config_is_missing(call)
            result = execute_command(call, inputs, max_chars=max_chars)
        except (Exception, KeyboardInterrupt) as exception:
            error = to_toil_error(exception)
        _write_audit_entry(call, error)
        try:
            return _build_envelope(call, error or result, inputs.get("outputFormat"), max_chars)
        except (Exception, KeyboardInterrupt) as exception:
            outcome = _resolve_error(call, exception) or CommandResult()
            return _build_envelope(call, outcome, inputs.get("outputFormat"), max_chars)


def create_call(area: Area, command: Command, context: CallContext) -> Call:
    """Return a call of `command` in `area` for `context`, with a new state and no inputs."""
    state = CallState(context.cancellation, context.on_progress, dry_run=context.dry_run)
    return Call(area, command, context, state)


def execute_command(
    call: Call,
    inputs: Mapping[str, Any],
    *,
    max_chars: int | None = None,
    allow_download: bool = True,
) -> CommandResult:
    """Validate `inputs`, run the command of `call`, and return its result or raise `ToilError`.

    Warnings, metadata and sent requests are recorded in `call.state`. A list stops reading pages
    once it exceeds `max_chars`. Unless `allow_download`, a result that is a file is an error.
    """
    result = CommandResult()
    with use_name_style(call.context.interface, list_positional_names(call.command)):
        try:
            validated_inputs = validate_call(call, inputs)
            pipeline = ResultPipeline(call, validated_inputs, max_chars)
            prepared_call, route = _prepare_call(call, validated_inputs)
            # `result` is assigned at each step, so that a completed write returns its data
            # even if a later step fails.
            result = _fetch_result(prepared_call, route, pipeline, allow_download)
            result = pipeline.apply_slices(result)
            result = pipeline.apply_select(result)
            result = pipeline.apply_summary(result)
        except (Exception, KeyboardInterrupt) as exception:
            if error := _resolve_error(call, exception):
                raise error from None
    return result


def validate_call(call: Call, inputs: Mapping[str, Any]) -> Inputs:
    """Check that the caller may run the command of `call`, and return `inputs` validated."""
    if access_error := call.context.get_access_error(call.area, call.command):
        raise access_error
    return validate_inputs(call.command, inputs)


def _prepare_call(call: Call, inputs: Inputs) -> tuple[Call, Route]:
    """Return `call` with its target and complete inputs, and its route. No request is sent."""
    command, target = call.command, None
    provided_names = get_provided_names(command, inputs)
    if command.needs_connection:
        target = resolve_target(call.area, command, inputs, call.settings, call.dossiers)
        inputs = {**inputs, **target.inputs}
        call.state.connection_name = target.connection.name
        for code, message in target.warnings:
            call.warn(code, message)
        if target.context:
            call.state.meta["context"] = target.context
    validate_required_inputs(command, provided_names | inputs.keys(), is_scope=True)
    inputs = apply_files_and_defaults(
        command,
        inputs,
        # A lambda, because `call.workspace` raises if there is none.
        lambda name: call.workspace.resolve_existing_file(name),
        call.context.read_stdin,
    )
    prepared_call = Call(call.area, command, call.context, call.state, inputs, target)
    route = select_route(prepared_call, provided_names)
    if command.returns == "file":
        resolve_download_path(prepared_call)  # raises if `output` is invalid
    if target and command.effect != "read":
        prepared_call.write_policy.require_permission()
    return prepared_call, route


def _fetch_result(
    call: Call, route: Route, pipeline: ResultPipeline, allow_download: bool
) -> CommandResult:
    """Send the requests of `route`. In a dry run, the result lists the writes instead."""
    result = CommandResult()
    try:
        if call.command.returns == "rows":
            from toil.core.list_result import fetch_list_result

            result = fetch_list_result(call, route, pipeline)
        else:
            result = CommandResult(fetch_single_result(call, route, allow_download))
    except ResponseNeededError:
        if call.state.has_more_writes:
            call.warn("DRY_RUN", "Requests that depend on a write's response are not shown.")
    except ToilError as error:
        is_json_read = (call.command.effect, call.command.returns) == ("read", "json")
        if error.details.get("status") != 202 or not error.transient or not is_json_read:
            raise
        call.warn("NOT_READY", f"{error.message} {error.fix}")
        call.state.is_pending = True
        result = CommandResult({"pending": True})
    if call.state.dry_run_requests is None:
        return result
    call.state.meta.pop("page", None)
    return CommandResult({"requests": call.state.dry_run_requests})


def _resolve_error(call: Call, exception: BaseException) -> ToilError | None:
    """Return the error to report for `exception`, or None if it became a warning after a write."""
    error = to_toil_error(exception)
    if isinstance(error, InternalError):
        error.message = f"{call.command.name} failed: {error.message}"
    return resolve_write_failure(call.state, call.command.operations, error)


def _warn_if_config_is_missing(call: Call) -> None:
    path = call.settings.explicit_config_file
    # `connections add` creates the file.
    if path and not call.settings.has_config_file and call.command.name != "connections add":
        call.warn("NO_CONFIG", f"The config file {path} does not exist.")


def _build_envelope(
    call: Call, outcome: CommandResult | ToilError, output_format: str | None, max_chars: int | None
) -> Envelope:
    if isinstance(outcome, ToilError):
        envelope, get_cursor_after = build_error_envelope(outcome, _build_meta(call)), None
    else:
        envelope = build_success_envelope(outcome.data, _build_meta(call))
        get_cursor_after = outcome.get_cursor_after
    if output_format is None and max_chars is None:
        return envelope
    from toil.results.truncation import truncate_envelope

    return truncate_envelope(
        envelope, output_format, max_chars, get_cursor_after, call.command.slices
    )


def _build_meta(call: Call) -> dict[str, Any]:
    meta = dict(call.state.meta)
    if call.state.warnings:
        meta["warnings"] = call.state.warnings
    if call.context.verbose:
        meta["requests"] = [
            {
                "method": request.method,
                "url": request.url,
                "status": request.status,
                "durationMs": request.duration_ms,
            }
            for request in call.state.requests
        ]
    return meta


def _write_audit_entry(call: Call, error: ToilError | None) -> None:
    success_outcome = "dry-run" if call.context.dry_run else "ok"
    entry = {
        # The stored key for the interface.
        "door": call.context.interface,
        "command": call.command.name,
        "connection": call.state.connection_name,
        "outcome": error.code if error else success_outcome,
        "requests": [
            {"method": request.method, "path": urlsplit(request.url).path, "status": request.status}
            for request in call.state.requests
        ],
    }
    try:
        audit.append_entry(call.settings.audit_directory, entry)
    except (OSError, RuntimeError) as write_error:
        call.warn("AUDIT", f"The audit log could not be written: {write_error}")
