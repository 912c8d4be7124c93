"""`wait`: repeats a read command until a condition is true for its data."""

import time
from typing import Any

from toil._internal.call_state import CallState, Cancellation, Progress
from toil._internal.durations import parse_duration
from toil._internal.naming import format_command_name, format_input_name, use_name_style
from toil._internal.timers import Timer
from toil.core.call import Call
from toil.core.declared_fields import build_result_schema
from toil.core.inputs import Inputs
from toil.core.result_pipeline import warn_if_partial
from toil.core.runner import execute_command, validate_call
from toil.errors import InvalidInputError, ToilError
from toil.registry.inputs import list_positional_names
from toil.results.select import Selector

MIN_INTERVAL_SECONDS = 1


def wait_until(call: Call, inputs: Inputs) -> Any:
    """Run `tool` with `input` every `interval`, and return its data once `until` is true."""
    interval = _parse_duration_input(inputs, "interval")
    timeout = _parse_duration_input(inputs, "timeout")
    if interval < MIN_INTERVAL_SECONDS:
        raise InvalidInputError(
            f"{format_input_name('interval')} must be at least {MIN_INTERVAL_SECONDS}s, "
            f"not {inputs['interval']!r}.",
            "Pass a longer interval.",
        )
    start_time = time.monotonic()
    # Both the caller and the timeout set this, so that either aborts a request in flight.
    cancellation = Cancellation()
    poller = _Poller(call, cancellation)
    try:
        with (
            call.state.cancellation.register_callback(cancellation.cancel),
            Timer(timeout, cancellation.cancel),
        ):
            while not poller.check_condition():
                error = poller.last_error
                status = f"failed with {error.code}" if error else "condition not met"
                call.state.report_progress(
                    Progress("waiting", f"Attempt {poller.attempt_count}: {status}.")
                )
                retry_after = error.details.get("retryAfterSeconds", 0) if error else 0
                cancellation.sleep(min(timeout, max(interval, retry_after)))
    except ToilError as error:
        is_timeout = cancellation.is_set and not call.state.cancellation.is_set
        if error.code == "CANCELLED" and is_timeout:
            raise poller.build_timeout_error() from None
        raise
    finally:
        elapsed_ms = round((time.monotonic() - start_time) * 1000)
        call.state.meta["wait"] = {"attempts": poller.attempt_count, "elapsedMs": elapsed_ms}
        warn_if_partial(call, "until")
    return poller.data


def _parse_duration_input(inputs: Inputs, name: str) -> float:
    if seconds := parse_duration(inputs[name]):
        return seconds
    raise InvalidInputError(
        f"{format_input_name(name)} must be a positive duration, not {inputs[name]!r}.",
        "Use a number and a unit, such as 30s, 10m or 1h.",
    )


class _Poller:
    """Runs the command that `wait_call` wraps, until `cancellation` is set.

    The constructor validates the command, its inputs and the expressions, and sends no request.
    """

    def __init__(self, wait_call: Call, cancellation: Cancellation) -> None:
        self.data: Any = None
        self.last_error: ToilError | None = None
        self.attempt_count = 0
        self._wait_call = wait_call
        self._cancellation = cancellation
        self._inputs = wait_call.inputs.get("input", {})
        self._area, self._command = wait_call.settings.areas.resolve_command(
            wait_call.inputs["tool"]
        )
        self._validate_command()

        call, self._selector = self._create_call(), None
        with use_name_style(call.context.interface, list_positional_names(self._command)):
            inputs = validate_call(call, self._inputs)
            schema = build_result_schema(call, inputs)
            if "select" in inputs:
                self._selector = Selector("select", inputs["select"], schema)
                schema = self._selector.output_schema._replace(is_complete=False)
        self._condition = Selector("until", wait_call.inputs["until"], schema)
        if "select" in wait_call.inputs:
            # Only validates: the runner applies the `select` of `wait` itself to the final data.
            Selector("select", wait_call.inputs["select"], schema)

    def check_condition(self) -> bool:
        """Run the command once, and return whether `until` is true for its data.

        A transient error is stored in `last_error`, and any other is raised.
        """
        call, wait_state = self._create_call(), self._wait_call.state
        self.attempt_count += 1
        try:
            result = execute_command(call, self._inputs, allow_download=False)
        except ToilError as error:
            if not error.transient:
                raise
            self.last_error = error
            return False
        finally:
            wait_state.connection_name = call.state.connection_name
        self.data, self.last_error = result.data, None
        wait_state.meta, wait_state.warnings = call.state.meta, call.state.warnings
        if call.state.is_pending:
            return False
        # A null that `select` produced from a missing field must not satisfy the condition.
        comparable_data, is_comparable = result.data, True
        if self._selector:
            comparable_data, is_comparable = self._selector.omit_unknown_values(
                result.unselected_data, result.data
            )
        return is_comparable and self._condition.is_satisfied(comparable_data)

    def build_timeout_error(self) -> ToilError:
        """Return the `TIMEOUT` error, with the latest data and the likely cause."""
        inputs = self._wait_call.inputs
        message = f"{inputs['until']} did not become true within {inputs['timeout']}."
        if self.last_error:
            message += f" The last attempt failed: {self.last_error.message}"
        return ToilError(
            "TIMEOUT",
            f"{message} {self._condition.describe_missing_fields()}".strip(),
            "Check details.data, and wait again if it is still in progress.",
            {"data": self.data},
        )

    def _validate_command(self) -> None:
        name = format_command_name(self._command.name)
        if self._command.effect != "read":
            raise InvalidInputError(
                f"{name} is a {self._command.effect}, and must not be repeated.",
                "Wait on a read command.",
            )
        if self._command.wraps_command:
            raise InvalidInputError(f"{name} cannot be waited on.", "Wait on another read command.")
        for input_name in ("summaryFile", "outputFormat"):
            if self._inputs.get(input_name) is not None:
                raise InvalidInputError(
                    f"{format_input_name(input_name)} applies only to the final result.",
                    "Pass it to wait itself.",
                )

    def _create_call(self) -> Call:
        state = CallState(self._cancellation, self._wait_call.state.report_progress)
        state.requests = self._wait_call.state.requests
        context = self._wait_call.context._replace(read_stdin=None)
        return Call(self._area, self._command, context, state)
