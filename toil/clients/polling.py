"""Waits for a task that a service runs after it has accepted a request."""

import time
from collections.abc import Callable
from typing import Any

from toil._internal.call_state import CallState, Progress
from toil.clients.error_mapping import extract_error_text
from toil.clients.response_rules import RuleMatch
from toil.errors import ToilError

FIRST_INTERVAL_SECONDS = 0.25
_MAX_INTERVAL_SECONDS = 5
# A task's URL may return these statuses when the task itself has failed.
# The rule's `failed` condition, if it has one, must then be true for the body.
_TASK_FAILURE_STATUSES = (400, 409, 422)


class UnfinishedTaskError(Exception):
    """The task's outcome is unknown. The message says why, and where to look."""


def poll_task(
    match: RuleMatch, fetch_task: Callable[[str], Any], call_state: CallState, timeout: float
) -> Any:
    """Return the result of the task that the response in `match` started.

    `fetch_task` reads the task's status from a URL, repeatedly for up to `timeout` seconds.
    `call_state` receives the progress. Raises `ToilError` if the task failed, and
    `UnfinishedTaskError` if its outcome is unknown.
    """
    poll, evaluator = match.rule.poll, match.evaluator
    assert poll
    url = evaluator.evaluate_expression(poll.url, match.body, "poll `url`")
    if not isinstance(url, str) or not url:
        raise UnfinishedTaskError("The response names no task to wait for.")
    deadline, interval = time.monotonic() + timeout, FIRST_INTERVAL_SECONDS
    while True:
        try:
            task = fetch_task(url)
        except ToilError as error:
            has_failure_status = error.details.get("status") in _TASK_FAILURE_STATUSES
            if has_failure_status and evaluator.evaluate_condition(
                poll.failed or "`true`", error.response_body, "poll `failed`"
            ):
                raise
            raise UnfinishedTaskError(f"Reading its task, {url}, failed: {error.message}") from None
        if poll.failed and evaluator.evaluate_condition(poll.failed, task, "poll `failed`"):
            reason = extract_error_text(task) or "it reported no reason."
            message = f"The service accepted the request, and its task failed: {reason}"
            default = ToilError("HTTP", message, "Correct the cause, then repeat the call.")
            raise RuleMatch(match.rule, task, evaluator).build_error(default)
        if evaluator.evaluate_condition(poll.until, task, "poll `until`"):
            return evaluator.evaluate_expression(poll.result_expression, task, "poll `take`")
        if time.monotonic() + interval > deadline:
            raise UnfinishedTaskError(f"Its task, {url}, was still running after {timeout:g}s.")
        call_state.report_progress(Progress("waiting", "Waiting for the service's task to finish."))
        try:
            call_state.cancellation.sleep(interval)
        except (ToilError, KeyboardInterrupt):
            raise UnfinishedTaskError(f"Waiting for its task, {url}, was cancelled.") from None
        interval = min(2 * interval, _MAX_INTERVAL_SECONDS)
