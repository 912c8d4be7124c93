"""The error for a command of which some writes succeeded and others did not."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from toil._internal.call_state import CallState, WriteRecord
from toil.errors import ToilError

_MAX_NAMED_WRITES = 5


def build_partial_write_error(
    message: str, fix: str, completed: Sequence[Any], failed: Sequence[Any]
) -> ToilError:
    """Return a `PARTIAL_WRITE` error with `message` and `fix`.

    `completed` and `failed` have an entry for each write, or for each item of a bulk write.
    """
    return ToilError("PARTIAL_WRITE", message, fix, {"completed": completed, "failed": failed})


def resolve_write_failure(
    call_state: CallState, operations: list[str], error: ToilError
) -> ToilError | None:
    """Return the error to report for a call that raised `error`, given the writes in `call_state`.

    After the last write has succeeded, add a warning and return None instead: the caller would
    repeat a write that appeared to fail. `operations` are the command's, as `METHOD /path`.
    """
    completed = [write for write in call_state.writes if write.is_completed]
    if not completed or error.code == "PARTIAL_WRITE":
        return error
    last_write = call_state.writes[-1]
    is_finished = not call_state.has_more_writes or _is_final_read_failure(call_state, operations)
    if last_write.is_completed and is_finished:
        call_state.warn(error.code, f"The write was made; do not repeat it. Then: {error.message}")
        return None

    failed = {"status": "not sent", "code": error.code, "message": error.message}
    step = call_state.write_step
    if not last_write.is_completed:
        status = "unknown" if error.is_outcome_unknown else "failed"
        failed = _describe_write(last_write) | failed | {"status": status}
    elif step is last_write.step:
        step = None
    elif step:
        failed = {"step": step.description} | failed
    completed_names = list(dict.fromkeys(map(_format_write, completed)))
    listed_names = ", ".join(completed_names[:_MAX_NAMED_WRITES])
    if len(completed_names) > _MAX_NAMED_WRITES:
        listed_names += " and the others in details.completed"
    failed_name = failed.get("step") or failed.get("request") or "the remaining writes"
    retry_hint = step.retry_hint if step else ""
    return build_partial_write_error(
        f"Only some of the writes were made: {listed_names}. Then: {error.message}",
        f"Do not repeat the command or {listed_names}. {error.fix} "
        + (retry_hint or f"Then send only {failed_name}, and any write that comes after it."),
        [_describe_write(write) for write in completed],
        [failed],
    )


def _is_final_read_failure(call_state: CallState, operations: list[str]) -> bool:
    """Return whether a handler that did not call `finish_writes` evidently has no more writes."""
    *earlier_requests, failed_request = call_state.requests
    write_operation_count = sum(not operation.startswith("GET ") for operation in operations)
    is_failed_read = (
        failed_request.method == "GET" and not 200 <= (failed_request.status or 0) < 300
    )
    if (
        not is_failed_read
        or call_state.write_step
        or len(call_state.writes) < write_operation_count
    ):
        return False
    # A read that differs from an earlier one only in its id starts the next iteration of a loop.
    return not any(
        request.method == "GET" and _count_differences(request.url, failed_request.url) == 1
        for request in earlier_requests
    )


def _count_differences(first_url: str, second_url: str) -> int:
    segment_pairs = zip_longest(first_url.split("/"), second_url.split("/"), fillvalue="/")
    # A segment that only one URL has counts twice, so that it is never mistaken for a changed id.
    return sum(2 if "/" in pair else int(pair[0] != pair[1]) for pair in segment_pairs)


def _describe_write(write: WriteRecord) -> dict[str, Any]:
    step = {"step": write.step.description} if write.step else {}
    return {**step, "request": write.request, **write.identifiers}


def _format_write(write: WriteRecord) -> str:
    return write.step.description if write.step else write.request
