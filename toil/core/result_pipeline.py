"""Applies the output inputs to a command's data: slices, then `select`, then `summaryFile`."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from toil._internal import json_codec
from toil._internal.naming import format_input_name
from toil._internal.text_stream import TextStream
from toil.core.call import Call
from toil.core.inputs import Inputs
from toil.errors import InvalidInputError


class CommandResult(NamedTuple):
    """The result of a successful command.

    get_cursor_after: for a list, takes a row count and returns the cursor after those rows.
    unselected_data: the data that `select` was applied to, if it was.
    """

    data: Any = None
    get_cursor_after: Callable[[int], str | None] | None = None
    unselected_data: Any = None


class ResultPipeline:
    """The output steps that `inputs` request for `call`, whose size limit is `max_chars`.

    The constructor validates the expressions and the file name, before any request is sent.
    """

    def __init__(self, call: Call, inputs: Inputs, max_chars: int | None = None) -> None:
        self._call = call
        self._max_chars = max_chars
        self._is_toon = inputs.get("outputFormat") == "toon"
        self._slicer = self._selector = self._summary_path = None
        if call.command.slices:
            from toil.results.slices import Slicer

            self._slicer = Slicer(call.command.slices, inputs, call.state.cancellation)
        if "select" in inputs:
            from toil.core.declared_fields import build_result_schema
            from toil.results.select import Selector

            self._selector = Selector("select", inputs["select"], build_result_schema(call, inputs))
        if file_name := inputs.get("summaryFile"):
            if not file_name.endswith(".json"):
                raise InvalidInputError(
                    f"{format_input_name('summaryFile')} must end in .json, not {file_name!r}.",
                    "Pass a name such as result.json.",
                )
            self._summary_path = call.workspace.resolve_new_file(file_name)
        # Whether the output of a list is its rows, so that a cursor can follow any of them.
        self.preserves_rows = self._selector is None and self._summary_path is None
        # A write retains its rows instead, to return them if they cannot be saved.
        self._is_streaming_to_file = (
            call.command.returns == "rows" and call.command.effect == "read" and not self._selector
        )

    def collect_rows(self, batches: Iterator[list[Any]]) -> Any:
        """Return the rows in `batches`, or their summary if they are streamed to a file.

        Reading stops after the batch that exceeds the size limit.
        """
        if self._summary_path and self._is_streaming_to_file:
            # Fetch the first page first, so that a list that fails creates no directory.
            return self._save_rows(self._summary_path, chain(list(islice(batches, 1)), batches))
        if self._max_chars is None or not self.preserves_rows:
            return list(chain.from_iterable(batches))
        rows: list[Any] = []
        remaining_chars = self._max_chars
        for batch in filter(None, batches):
            rows += batch
            remaining_chars -= len(json_codec.dump_json(batch)) - 1
            if remaining_chars < 0 and not self._is_toon_within_limit(rows, self._max_chars):
                break
        return rows

    def apply_slices(self, result: CommandResult) -> CommandResult:
        """Return `result` with the requested part of its text, as a string."""
        data = result.data
        if self._slicer and not self._call.state.dry_run_requests:
            data = self._slicer(data)
        return result._replace(data="".join(data) if isinstance(data, TextStream) else data)

    def apply_select(self, result: CommandResult) -> CommandResult:
        """Return `result` with the `select` expression applied to its data."""
        if self._selector is None or self._call.state.is_pending:
            return result
        warn_if_partial(self._call, "select")
        selected_data = self._selector.evaluate(result.data)
        if description := self._selector.describe_missing_fields():
            self._call.warn("UNKNOWN_FIELD", description)
        return result._replace(data=selected_data, unselected_data=result.data)

    def apply_summary(self, result: CommandResult) -> CommandResult:
        """Save the data of `result` to `summaryFile`, and return its summary."""
        path = self._summary_path
        is_pending_read = self._call.state.is_pending and self._call.command.effect == "read"
        if path is None or self._is_streaming_to_file or is_pending_read:
            return result
        if isinstance(result.data, list):
            return CommandResult(self._save_rows(path, [result.data]))
        from toil.results.summary import save_value

        summary = save_value(path, result.data)
        self._record_summary_file(path, row_count=None)
        return CommandResult(summary)

    def _is_toon_within_limit(self, rows: list[Any], max_chars: int) -> bool:
        from toil.results.truncation import encode_toon

        return self._is_toon and len(encode_toon(rows)) < max_chars

    def _save_rows(self, path: Path, batches: Iterable[list[Any]]) -> Any:
        from toil.results.summary import save_rows

        summary, row_count = save_rows(path, batches)
        self._record_summary_file(path, row_count)
        return summary

    def _record_summary_file(self, path: Path, row_count: int | None) -> None:
        self._call.state.meta["summary"] = {
            "file": self._call.workspace.format_relative_path(path),
            "rows": row_count,
        }


def warn_if_partial(call: Call, input_name: str) -> None:
    """Warn `PARTIAL` if the expression in `input_name` covered only part of the list of `call`."""
    if call.state.meta.get("page", {}).get("nextCursor"):
        call.warn(
            "PARTIAL",
            f"{format_input_name(input_name)} covered only the rows read so far. "
            f"Add {format_input_name('all')} for the rest.",
        )
