"""Renders a change report as Markdown, for the body of a pull request."""

import re
from dataclasses import dataclass

from toil_generator.report.findings import (
    WHOAMI_COMMAND,
    AreaReport,
    Finding,
    FindingKind,
    format_code,
    format_code_list,
)

# GitHub allows 65,536 characters. This limit is in bytes, and leaves space for one more line.
MAX_REPORT_BYTES = 65_000

_MAX_EXPANDED_LINES = 10
_MAX_MESSAGE_LENGTH = 600
_MAX_CODE_LENGTH = 200
_MAX_LIST_ITEMS = 8
_MAX_CHANGES_PER_LINE = 20
_CODE_SPAN_PATTERN = re.compile(r"(?P<delimiter>`+)(?P<content>[^`].*?)(?<!`)(?P=delimiter)(?!`)")
_SECTION_TITLES = {
    FindingKind.SECURITY: "Servers, authentication and effects",
    FindingKind.BREAKING: "Breaking",
    FindingKind.DEPRECATED: "Deprecated, and in use",
    FindingKind.NEW: "New inputs and commands",
    FindingKind.OTHER: "Other changes",
    FindingKind.REMOVED: "Operations removed",
    FindingKind.MOVED: "Operations renamed or moved",
    FindingKind.ADDED: "Operations added",
}
_TABLE_HEADER = """\
## By area

| Area | Breaking | Operations added | Removed | Tokens | Budget |
| --- | ---: | ---: | ---: | ---: | ---: |"""


@dataclass
class _ReportSection:
    """A heading with up to `max_lines` list items. A long list is collapsed unless `is_urgent`."""

    title: str
    lines: list[str]
    is_urgent: bool = False
    introduction: str = ""
    max_lines: int | None = None

    def render_markdown(self) -> str:
        """Return the section's Markdown text."""
        items = [f"- {line}" for line in self.lines[: self.max_lines]]
        if omitted_count := len(self.lines) - len(items):
            items.append(f"- … and {omitted_count} more, omitted because of the size limit.")
        body = "\n".join(items)
        if len(items) > _MAX_EXPANDED_LINES and not self.is_urgent:
            body = f"<details><summary>Show</summary>\n\n{body}\n\n</details>"
        return "\n\n".join(
            filter(None, [f"## {self.title} ({len(self.lines)})", self.introduction, body])
        )


def render_report(reports: list[AreaReport]) -> str:
    """Combine `reports` into one Markdown document, truncated to `MAX_REPORT_BYTES`."""
    sections = [section for section in _build_sections(reports) if section.lines]
    table = _render_summary_table(reports)
    if not (sections or table):
        return "No change to any command or operation.\n"
    while True:
        text = "\n\n".join(filter(None, [*map(_ReportSection.render_markdown, sections), table]))
        if len(text.encode()) < MAX_REPORT_BYTES or not sections:
            return text + "\n"
        # Drop a tenth of the longest section. Urgent ones may be 20 times as long as the others.
        longest = max(
            sections,
            key=lambda section: len(section.render_markdown()) / (20 if section.is_urgent else 1),
        )
        if longest.max_lines == 0:
            table = ""
        longest.max_lines = len(longest.lines[: longest.max_lines]) * 9 // 10


def _build_sections(reports: list[AreaReport]) -> list[_ReportSection]:
    breaking_functions = _format_function_findings(reports, is_breaking=True)
    compatible_functions = _format_function_findings(reports, is_breaking=False)
    security_section, breaking_section, *other_sections = (
        _ReportSection(
            title, _format_findings(reports, kind), is_urgent=kind <= FindingKind.DEPRECATED
        )
        for kind, title in _SECTION_TITLES.items()
    )
    overlay_errors = [
        _truncate_code(line, _MAX_MESSAGE_LENGTH)
        for report in reports
        for line in report.overlay_errors
    ]
    failures = [
        f"{format_code(report.area)}: {_truncate_code(line, _MAX_MESSAGE_LENGTH)}"
        for report in reports
        for line in report.failure.splitlines()
    ]
    skipped_documents = [
        f"{format_code(report.area)}: {format_code(name)} has no URL. Run "
        + format_code(f"toil-gen update {report.area} --document {name}=FILE")
        for report in reports
        for name in report.skipped_documents
    ]
    return [
        security_section,
        breaking_section,
        _ReportSection("Breaking for typed functions", breaking_functions),
        _ReportSection(
            "Overlay errors", overlay_errors, introduction="Nothing was changed in these areas."
        ),
        _ReportSection("Failed", failures, is_urgent=True),
        *other_sections,
        _ReportSection("Compatible changes to typed functions", compatible_functions),
        _ReportSection("Documents not read", skipped_documents),
    ]


def _format_findings(reports: list[AreaReport], kind: FindingKind) -> list[str]:
    """Format the findings of `kind`: one line for each group of commands with equal findings."""
    lines = []
    for report in reports:
        findings = [
            finding for finding in report.findings if finding.kind == kind and not finding.function
        ]
        omit_area = len(reports) == 1 and kind >= FindingKind.REMOVED
        prefix = "" if omit_area else f"{format_code(report.area)}: "
        area_texts = dict.fromkeys(finding.text for finding in findings if not finding.command)
        lines += [prefix + _shorten_text(text) for text in area_texts]
        lines += _group_findings(report.area, [finding for finding in findings if finding.command])
    return lines


def _format_function_findings(reports: list[AreaReport], *, is_breaking: bool) -> list[str]:
    """Format the findings about typed functions that are breaking, or else all the others."""
    lines = []
    for report in reports:
        findings = [
            finding
            for finding in report.findings
            if finding.function and (finding.kind == FindingKind.BREAKING) == is_breaking
        ]
        lines += _group_findings(report.area, findings)
    return lines


def _group_findings(area: str, findings: list[Finding]) -> list[str]:
    """Return one line for each group of commands or functions of `area` with equal `findings`."""
    texts_by_label: dict[str, dict[str, None]] = {}
    for finding in findings:
        label = finding.function or finding.command
        label += f" ({area})" if label == WHOAMI_COMMAND else ""
        texts_by_label.setdefault(label, {})[finding.text] = None
    labels_by_texts: dict[tuple[str, ...], list[str]] = {}
    for label in sorted(texts_by_label):
        labels_by_texts.setdefault(tuple(texts_by_label[label]), []).append(label)
    lines = []
    for texts, labels in labels_by_texts.items():
        line = f"{format_code_list(labels)}: {'; '.join(texts[:_MAX_CHANGES_PER_LINE])}"
        if len(texts) > _MAX_CHANGES_PER_LINE:
            line += f"; and {len(texts) - _MAX_CHANGES_PER_LINE} more (see `--format json`)"
        lines.append(_shorten_text(line))
    return lines


def _shorten_text(text: str) -> str:
    """Truncate the long code spans in `text`, and its long lists of code spans."""
    # Each list of code spans is stored with the text that precedes it.
    code_lists: list[tuple[str, list[str]]] = []
    position = 0
    for match in _CODE_SPAN_PATTERN.finditer(text):
        preceding_text, position = text[position : match.start()], match.end()
        if preceding_text != ", " or not code_lists:
            code_lists.append((preceding_text, []))
        is_long = len(match["content"]) > _MAX_CODE_LENGTH
        span = _truncate_code(match["content"].strip(), _MAX_CODE_LENGTH) if is_long else match[0]
        code_lists[-1][1].append(span)
    parts = []
    for preceding_text, spans in code_lists:
        parts += [preceding_text, ", ".join(spans[:_MAX_LIST_ITEMS])]
        if len(spans) > _MAX_LIST_ITEMS:
            parts.append(f" and {len(spans) - _MAX_LIST_ITEMS} more")
    return "".join(parts) + text[position:]


def _truncate_code(text: str, max_length: int) -> str:
    return format_code(text if len(text) <= max_length else text[: max_length - 1] + "…")


def _render_summary_table(reports: list[AreaReport]) -> str:
    rows = []
    for report in reports:
        old_cost, new_cost, budget = report.tokens or (0, 0, None)
        if not report.findings and old_cost == new_cost:
            continue
        line_lists = [
            _format_findings([report], FindingKind.BREAKING)
            + _format_function_findings([report], is_breaking=True),
            _format_findings([report], FindingKind.ADDED),
            _format_findings([report], FindingKind.REMOVED),
        ]
        counts = " | ".join(str(len(lines)) for lines in line_lists)
        cost_cell = (
            f"{old_cost:,} → {new_cost:,} ({new_cost - old_cost:+,})"
            if report.tokens
            else "not built"
        )
        budget_cell = f"{budget:,}" if budget else ""
        if budget and new_cost > budget:
            budget_cell += " **exceeded**"
        rows.append(f"| {report.area} | {counts} | {cost_cell} | {budget_cell} |")
    return "\n".join([_TABLE_HEADER, *rows]) if rows else ""
