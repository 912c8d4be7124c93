"""The data in a change report, and helpers that format values for its Markdown text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal

from toil._internal.json_codec import to_text
from toil._internal.naming import to_flag_name
from toil.registry.model import Input

# Findings about the overlay's `whoami` are reported under the command that calls it.
WHOAMI_COMMAND = "connections test"

ReportFormat = Literal["markdown", "json"]


class FindingKind(IntEnum):
    """The report section of a finding, from the most serious to the least.

    `SECURITY` is a change of server, authentication or effect that a maintainer must confirm.
    The last three concern the catalogue of operations, not commands.
    """

    SECURITY = 1
    BREAKING = 2
    DEPRECATED = 3
    NEW = 4
    OTHER = 5
    REMOVED = 6
    MOVED = 7
    ADDED = 8


@dataclass(frozen=True)
class Finding:
    """One change, described in the Markdown `text`.

    `command` or the typed `function` identifies what changed. Both are empty for a change to the
    area. `part` is set if the change is in the request or the response of an operation.
    """

    kind: FindingKind
    text: str
    command: str = ""
    function: str = ""
    part: Literal["", "request", "response"] = ""


@dataclass
class AreaReport:
    """The part of a change report that concerns `area`.

    `tokens` contains the old token cost, the new cost and the budget. `failure` is the reason why
    the area could not be compared, and `skipped_documents` names the documents that were not read.
    """

    area: str
    findings: list[Finding] = field(default_factory=list)
    tokens: tuple[int, int, int | None] | None = None
    overlay_errors: list[str] = field(default_factory=list)
    failure: str = ""
    skipped_documents: list[str] = field(default_factory=list)

    @property
    def has_failed(self) -> bool:
        """Whether the area could not be built or compared."""
        return bool(self.overlay_errors or self.failure)

    @property
    def is_breaking(self) -> bool:
        """Whether any finding is breaking or concerns security."""
        return any(finding.kind <= FindingKind.BREAKING for finding in self.findings)


def format_code(value: object) -> str:
    """Format `value` as a code span.

    Markdown does not interpret links, tags or mentions in a code span, so vendors' text is safe.
    """
    text = to_text(value)
    text = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    delimiter = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"`{text}`" if delimiter == "`" and text.strip() else f"{delimiter} {text} {delimiter}"


def format_code_list(values: Iterable[object]) -> str:
    """Format `values` as code spans, separated by commas."""
    return ", ".join(map(format_code, values))


def format_cli_input(input_spec: Input) -> str:
    """Format `input_spec` as the CLI's help does: `<name>` or `--name`."""
    return f"<{input_spec.name}>" if input_spec.positional else to_flag_name(input_spec.name)
