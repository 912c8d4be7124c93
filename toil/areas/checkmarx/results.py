"""Lists SAST results, and checks the scan's state, which the results do not include."""

from typing import Any

from toil.extension import Call, Inputs, Rows, ToilError, format_command_name, verify_if_empty
from toil_generated.checkmarx.result import get_api_scans_id, get_sast_results_by_scan

_PENDING_STATES = ("Queued", "Running")


def list_results(call: Call, inputs: Inputs) -> Rows[Any]:
    """Return the SAST results of the input `scan`.

    If the scan is not known to be complete, warn, or raise if there are no results.
    """
    results = get_sast_results_by_scan(
        call.client,
        scan_id=inputs["scan"],
        severity=inputs.get("severity"),
        state=inputs.get("state"),
        status=["NEW"] if inputs.get("new") else None,
        query=inputs.get("query"),
        query_operation="CONTAINS" if "query" in inputs else None,
    )
    if (scan_error := _get_scan_error(call, inputs["scan"])) is None:
        return results

    def raise_scan_error() -> None:
        raise scan_error

    def warn_incomplete(rows: list[Any]) -> list[Any]:
        call.warn("INCOMPLETE", f"Results may be missing. {scan_error.message}")
        return rows

    return verify_if_empty(results.then(warn_incomplete), raise_scan_error)


def _get_scan_error(call: Call, scan_id: str) -> ToilError | None:
    """Return the reason why the scan's SAST results are not known to be complete, if any."""
    try:
        scan = get_api_scans_id(call.client, scan_id)
    except ToilError as error:
        # Reading scans is a separate permission from reading results.
        if error.details.get("status") == 403:
            return error
        raise
    engine_states: dict[str, str | None] = {
        detail["name"]: detail.get("status") for detail in scan.get("statusDetails") or []
    }
    engines = scan.get("engines") or [name for name in engine_states if name != "general"]
    fix = f"Choose a completed SAST scan from {format_command_name('checkmarx scan list')}."
    if engines and "sast" not in engines and scan["status"] not in _PENDING_STATES:
        return ToilError("NOT_FOUND", f"The scan {scan_id} did not run the SAST engine.", fix)
    state = engine_states.get("sast") or scan["status"]
    if state == "Completed":
        return None
    message = f"The SAST state of the scan {scan_id} is {state}."
    if scan["status"] in _PENDING_STATES and state not in ("Failed", "Canceled"):
        fix = "Repeat the call when the scan has finished, or let `wait` repeat it."
        return ToilError("HTTP", f"{message} Its results are not ready.", fix, transient=True)
    return ToilError("NOT_FOUND", f"{message} It has no complete results.", fix)
