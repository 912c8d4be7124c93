"""`audit list`."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from toil import audit
from toil._internal.rows import PagedRows, Position, RowPage
from toil.core.call import Call
from toil.core.inputs import Inputs


def list_entries(call: Call, inputs: Inputs) -> PagedRows[dict[str, Any]]:
    """Return the audit entries, newest first, filtered by `area` and `month`."""
    if "area" in inputs:
        call.settings.areas.get_area(inputs["area"])  # raises for an unknown area
    directory = call.settings.audit_directory
    months = [
        month for month in audit.list_months(directory) if inputs.get("month", month) == month
    ]
    return _AuditLogRows(directory, months[::-1], inputs.get("area"))


class _AuditLogRows(PagedRows[dict[str, Any]]):
    """A page for each month. A position includes its first line's number, as the log grows."""

    def __init__(self, directory: Path, months: list[str], area: str | None) -> None:
        self._directory = directory
        self._months = months
        self._area = area

    def iter_pages(
        self, start: Position, get_row_limit: Callable[[], int | None]
    ) -> Iterator[RowPage]:
        months = [month for month in self._months if month <= start.values.get("month", month)]
        position = start
        for month, previous_month in zip(months, [*months[1:], None], strict=False):
            entries = [
                (line_number, entry)
                for line_number, entry in audit.read_entries(self._directory, month)
                if line_number <= position.values.get("line", line_number)
                if self._area in (None, entry["command"].split()[0])
            ]
            values = {"month": month, "line": entries[0][0] if entries else 0}
            next_position = Position({"month": previous_month}) if previous_month else None
            yield RowPage(
                position._replace(values=values), [entry for _, entry in entries], next_position
            )
            position = next_position or position
