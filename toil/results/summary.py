"""Implements `summaryFile`: saves all of a command's data, and returns a short summary of it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from toil._internal import files, json_codec
from toil.results.outline import (
    MAX_SAMPLE_TEXT_CHARS,
    MAX_SUMMARY_BYTES,
    abbreviate_value,
    build_outline,
    count_json_bytes,
)

_SAMPLE_ROW_COUNT = 5
_CHUNK_CHARS = 1 << 16


def save_value(path: Path, value: Any) -> Any:
    """Save `value` to `path` as JSON. Return it if it is small, and otherwise its outline."""
    files.write_chunks([path], chain(_encode_chunks(value), [b"\n"]))
    is_small = path.stat().st_size <= MAX_SUMMARY_BYTES
    return value if is_small else build_outline(value, MAX_SUMMARY_BYTES)


def _encode_chunks(value: Any) -> Iterator[bytes]:
    """Yield `value` as JSON. A long string is encoded in chunks, to avoid three full copies."""
    if isinstance(value, str):
        yield b'"'
        for start in range(0, len(value), _CHUNK_CHARS):
            yield json_codec.encode_json(value[start : start + _CHUNK_CHARS])[1:-1]
        yield b'"'
    elif isinstance(value, dict) and value:
        for index, (name, item) in enumerate(value.items()):
            yield (b"," if index else b"{") + json_codec.encode_json(str(name)) + b":"
            yield from (
                _encode_chunks(item) if isinstance(item, str) else [json_codec.encode_json(item)]
            )
        yield b"}"
    else:
        yield json_codec.encode_json(value)


def save_rows(path: Path, batches: Iterable[list[Any]]) -> tuple[Any, int]:
    """Stream the rows in `batches` to `path` as JSON. Return their summary and their count."""
    table = _TableSummary()
    files.write_chunks([path], table.encode_rows(batches))
    return table.build_summary(), table.row_count


class _TableSummary:
    """Encodes rows, and accumulates their statistics and samples without retaining them all."""

    def __init__(self) -> None:
        self.row_count = 0
        self._byte_count = 1
        self._leading_rows: list[Any] = []
        self._are_rows_objects = True
        self._columns: dict[str, _ColumnStatistics] = defaultdict(_ColumnStatistics)

    def encode_rows(self, batches: Iterable[list[Any]]) -> Iterator[bytes]:
        """Yield `batches` as a JSON array with one row on each line, so that grep can search it."""
        for batch in batches:
            for row in batch:
                line = json_codec.encode_json(row)
                yield (b",\n" if self.row_count else b"[\n") + line
                self.row_count += 1
                self._byte_count += len(line) + 1
                if self.row_count <= _SAMPLE_ROW_COUNT or self._byte_count <= MAX_SUMMARY_BYTES:
                    self._leading_rows.append(row)
            self._update_columns(batch)
        yield b"\n]\n" if self.row_count else b"[]\n"

    def _update_columns(self, batch: list[Any]) -> None:
        self._are_rows_objects &= all(isinstance(row, dict) for row in batch)
        values_by_column = defaultdict(list)
        for row in batch if self._are_rows_objects else ():
            for name, value in row.items():
                values_by_column[name].append(value)
        for name, values in values_by_column.items():
            self._columns[name].add_values([value for value in values if value is not None])

    def build_summary(self) -> Any:
        """Return the rows if they are small, else column statistics and samples, or an outline."""
        if self._byte_count <= MAX_SUMMARY_BYTES:
            return self._leading_rows
        if not self._are_rows_objects:
            # An outline has a list's length and only its first items, so the rest can be None.
            return build_outline(
                self._leading_rows + [None] * (self.row_count - len(self._leading_rows)),
                MAX_SUMMARY_BYTES,
            )
        columns: dict[str, Any] = {}
        for name, column in self._columns.items():
            statistics = column.compute_statistics(self.row_count)
            if count_json_bytes([columns, name, statistics]) > MAX_SUMMARY_BYTES * 2 // 3:
                break
            columns[name] = statistics
        summary: dict[str, Any] = {"count": self.row_count, "columns": columns, "rows": []}
        if len(columns) < len(self._columns):
            summary["moreColumns"] = len(self._columns) - len(columns)
        for row in self._leading_rows[:_SAMPLE_ROW_COUNT]:
            sample = abbreviate_value(
                row, max_depth=3, max_keys=30, max_chars=MAX_SAMPLE_TEXT_CHARS
            )
            if count_json_bytes([summary, sample]) <= MAX_SUMMARY_BYTES:
                summary["rows"].append(sample)
        return summary


class _ColumnStatistics:
    def __init__(self) -> None:
        self._value_count = 0
        self._types: set[type] = set()
        self._hashes: set[int] = set()
        self._extremes: list[Any] = []

    def add_values(self, values: list[Any]) -> None:
        """Include the non-null `values` in the statistics."""
        self._value_count += len(values)
        self._types.update(map(type, values))
        self._hashes.update(map(hash, map(repr, values)))
        is_ordered = self._types <= {int, float} or self._types == {str}
        candidates = [*self._extremes, *values]
        self._extremes = [min(candidates), max(candidates)] if is_ordered and candidates else []

    def compute_statistics(self, row_count: int) -> dict[str, Any]:
        """Return the null count among `row_count` rows, the distinct count, and the min and max."""
        statistics: dict[str, Any] = {
            "nulls": row_count - self._value_count,
            "distinct": len(self._hashes),
        }
        for name, value in zip(("min", "max"), self._extremes, strict=False):
            statistics[name] = abbreviate_value(
                value, max_depth=0, max_keys=0, max_chars=MAX_SAMPLE_TEXT_CHARS // 2
            )
        return statistics
