"""The handler for `issue create-many`."""

from itertools import groupby
from typing import Any, Literal, NamedTuple

from toil.areas.jira.api import JiraApi, Json
from toil.areas.jira.input_schemas import get_issue_command
from toil.areas.jira.issue_creation import IssueBuilder
from toil.extension import (
    Call,
    Command,
    Inputs,
    InvalidInputError,
    ToilError,
    UnsentResponse,
    build_partial_write_error,
    encode_json_document,
    format_suggestion,
    to_toil_error,
    validate_input,
)

_BATCH_SIZE = 50


class _ItemOutcome(NamedTuple):
    status: Literal["created", "failed", "unknown", "not sent"]
    key: str | None = None
    message: str | None = None


def create_issues(call: Call, inputs: Inputs) -> list[Json]:
    """Validate all of `inputs["issues"]`, create them in batches, and return one row per item.

    If only some are created, raise PARTIAL_WRITE with the outcome of each item.
    """
    jira = JiraApi(call)
    issues = _build_issues(jira, get_issue_command(call, "create"), inputs)
    outcomes = _send_batches(jira, issues)
    rows: list[Json] = [
        {"summary": fields["summary"], "key": outcome.key, "error": outcome.message}
        for fields, outcome in zip(issues, outcomes, strict=True)
    ]
    if call.context.dry_run or all(outcome.key for outcome in outcomes):
        return rows
    fix = _format_fix(outcomes)
    if not any(outcome.key for outcome in outcomes):
        is_certain = all(outcome.status != "unknown" for outcome in outcomes)
        message = "Jira created none of the issues." if is_certain else "The outcome is unknown."
        # A 2xx status does not prove a write here.
        for write in call.state.writes:
            write.is_completed = False
        raise ToilError("HTTP", message, fix, {"issues": rows})
    completed = [
        {"index": index, "key": outcome.key}
        for index, outcome in enumerate(outcomes)
        if outcome.key
    ]
    failed = [
        {"index": index, "status": outcome.status, "message": outcome.message}
        for index, outcome in enumerate(outcomes)
        if not outcome.key
    ]
    raise build_partial_write_error(
        f"Jira created {len(completed)} of the {len(issues)} issues.",
        f"Do not send the items in details.completed again. {fix}",
        completed,
        failed,
    )


def _build_issues(jira: JiraApi, command: Command, inputs: Inputs) -> list[dict[str, Any]]:
    builder = IssueBuilder(jira)
    shared_inputs: Inputs = {name: inputs[name] for name in ("project", "type") if name in inputs}
    issues = []
    for index, item in enumerate(inputs["issues"]):
        try:
            issues.append(builder.build_fields(_validate_item(command, shared_inputs, item)))
        except ToilError as error:
            error.message = f"Nothing was created. In issues[{index}]: {error.message}"
            raise
    return issues


def _validate_item(command: Command, shared_inputs: Inputs, item: Inputs) -> Inputs:
    specs = {spec.name: spec for spec in command.inputs}
    item_inputs = dict(shared_inputs)
    for name, value in item.items():
        if name not in specs:
            raise InvalidInputError(f"Unknown input {name}.", format_suggestion(name, specs))
        value = value and encode_json_document(name, specs, item)
        if (value := validate_input(command, specs[name], value, item)) is not None:
            item_inputs[name] = value
    for spec in command.inputs:
        if spec.required and spec.name not in item_inputs:
            raise InvalidInputError(f"Missing {spec.name}.", f"Pass {spec.name}.")
    return item_inputs


def _send_batches(jira: JiraApi, issues: list[dict[str, Any]]) -> list[_ItemOutcome]:
    outcomes: list[_ItemOutcome] = []
    for start in range(0, len(issues), _BATCH_SIZE):
        batch = issues[start : start + _BATCH_SIZE]
        try:
            outcomes += _parse_outcomes(_send_batch(jira, batch), len(batch))
        except (ToilError, KeyboardInterrupt) as raised:
            if not outcomes:
                raise
            # The keys from the earlier batches must reach the caller.
            error = to_toil_error(raised)
            is_unknown = error.is_outcome_unknown or error is not raised
            outcome = _ItemOutcome("unknown" if is_unknown else "failed", message=error.message)
            outcomes += [outcome] * len(batch)
            break
    unsent_count = len(issues) - len(outcomes)
    return outcomes + [_ItemOutcome("not sent", message="Not sent.")] * unsent_count


def _send_batch(jira: JiraApi, batch: list[dict[str, Any]]) -> Json:
    try:
        response = jira.create_issues(batch)
        # A dry run continues, so that it reports the later batches too.
        return {} if isinstance(response, UnsentResponse) else response or {}
    except ToilError as error:
        # With the status 400, the body still has each item's outcome.
        if isinstance(error.response_body, dict) and _parse_item_errors(error.response_body):
            return error.response_body
        raise


def _parse_outcomes(response: Json, item_count: int) -> list[_ItemOutcome]:
    """Match `response` to the items. Jira reports an index only for the rejected ones."""
    errors = _parse_item_errors(response)
    keys = [issue["key"] for issue in response.get("issues") or [] if issue.get("key")]
    accepted_indexes = [index for index in range(item_count) if index not in errors]
    outcomes = {index: _ItemOutcome("failed", message=text) for index, text in errors.items()}
    for index, key in zip(accepted_indexes, keys, strict=False):
        outcomes[index] = _ItemOutcome("created", key)
    unknown = _ItemOutcome("unknown", message="Jira returned neither a key nor an error.")
    return [outcomes.get(index, unknown) for index in range(item_count)]


def _parse_item_errors(response: Json) -> dict[int, str]:
    messages = {}
    errors = response.get("errors")
    for error in errors if isinstance(errors, list) else []:
        reasons = error.get("elementErrors") or {}
        field_messages = (f"{name}: {text}" for name, text in (reasons.get("errors") or {}).items())
        message = " ".join([*(reasons.get("errorMessages") or []), *field_messages])
        messages[error.get("failedElementNumber", 0)] = message or "Rejected."
    return messages


def _format_fix(outcomes: list[_ItemOutcome]) -> str:
    templates = {
        "failed": "Correct {} as the details describe, and send only those again.",
        "unknown": "Search for {}, which may exist, and send only those that do not.",
        "not sent": "Then send {}.",
    }
    ranges: dict[str, list[str]] = {}
    for status, group in groupby(range(len(outcomes)), lambda index: outcomes[index].status):
        first, *others = group
        text = f"issues[{first}]" + (f" to issues[{others[-1]}]" if others else "")
        ranges.setdefault(status, []).append(text)
    return " ".join(
        template.format(", ".join(ranges[status]))
        for status, template in templates.items()
        if status in ranges
    )
