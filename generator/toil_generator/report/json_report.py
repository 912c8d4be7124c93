"""Renders a change report as JSON, with nothing omitted."""

import json
from collections.abc import Iterator
from typing import Any

from toil_generator.report.findings import AreaReport, Finding, FindingKind, format_code

REPORT_VERSION = 1

_SEVERITIES = ("breaking", "warning", "info")
# Programs read these severities and kinds, so they never change.
_SEVERITY_BY_KIND = {
    FindingKind.SECURITY: "breaking",
    FindingKind.BREAKING: "breaking",
    FindingKind.DEPRECATED: "warning",
    FindingKind.REMOVED: "warning",
}
_KIND_NAMES = {
    FindingKind.SECURITY: "security",
    FindingKind.DEPRECATED: "deprecated",
    FindingKind.REMOVED: "operation-removed",
    FindingKind.MOVED: "operation-moved",
    FindingKind.ADDED: "operation-added",
}
_CATALOGUE_PREFIXES = {
    FindingKind.REMOVED: "operation removed: ",
    FindingKind.ADDED: "operation added: ",
}


def render_json_report(reports: list[AreaReport]) -> str:
    """Combine `reports` into one JSON document, with the most severe changes first."""
    changes = [change for report in reports for change in _iter_changes(report)]
    changes.sort(key=lambda change: _SEVERITIES.index(change["severity"]))
    # ASCII output has no control characters, so it is safe to print on a terminal.
    return json.dumps({"version": REPORT_VERSION, "changes": changes}, indent=2) + "\n"


def _iter_changes(report: AreaReport) -> Iterator[dict[str, Any]]:
    """Yield the changes of `report`. Commands with an equal finding share one change."""
    commands_by_change: dict[tuple[str, str, str], set[str]] = {}
    for finding in report.findings:
        commands_by_change.setdefault(_describe_finding(finding), set()).add(finding.command)
    for line in report.overlay_errors:
        commands_by_change["breaking", "overlay-error", line] = set()
    if report.failure:
        commands_by_change["breaking", "failure", report.failure] = set()
    for name in report.skipped_documents:
        message = f"the document {format_code(name)} has no URL, so it was not read"
        commands_by_change["warning", "document-not-read", message] = set()
    for (severity, kind, message), commands in commands_by_change.items():
        yield {
            "area": report.area,
            "severity": severity,
            "kind": kind,
            "commands": sorted(commands - {""}),
            "message": message,
        }


def _describe_finding(finding: Finding) -> tuple[str, str, str]:
    """Return the severity, the kind and the message of `finding`."""
    prefix = _CATALOGUE_PREFIXES.get(finding.kind, "")
    subject = "command" if finding.command else "area"
    if finding.function:
        prefix, subject = f"the typed function {format_code(finding.function)}: ", "function"
    kind = _KIND_NAMES.get(finding.kind) or finding.part or subject
    return _SEVERITY_BY_KIND.get(finding.kind, "info"), kind, prefix + finding.text
