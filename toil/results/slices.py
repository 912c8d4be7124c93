"""Selects part of a long text, such as a log, a diff, a file or a page."""

import re
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from toil._internal.call_state import Cancellation
from toil._internal.naming import format_input_name
from toil._internal.text_stream import TextStream, iter_blocks
from toil.errors import InvalidInputError, ToilError, format_suggestion
from toil.registry.model import Slices
from toil.results.grep import find_matching_lines

NumberedLine = tuple[int, str]

_LINE_PATTERN = re.compile(r"[^\n]*\n|[^\n]+")
_GREP_BATCH_LINES = 20_000


class Slicer:
    """Applies the slice `inputs` that `slices` allows. `cancellation` aborts a `grep`.

    The order is `file` or `section`, then `lines`, `grep` and `tail`. Lines retain their numbers.
    """

    def __init__(
        self, slices: Slices, inputs: Mapping[str, Any], cancellation: Cancellation
    ) -> None:
        self._cancellation = cancellation
        self._slices = slices
        self._inputs = {name: inputs[name] for name in slices.modes if name in inputs}
        if self._inputs and slices.text_field and inputs.get("raw"):
            slice_name = format_input_name(next(iter(self._inputs)))
            raise InvalidInputError(
                f"{format_input_name('raw')} and {slice_name} exclude each other.",
                "Pass only one of them.",
            )
        try:
            re.compile(self._inputs.get("grep", ""))
        except (re.error, OverflowError, RecursionError) as error:
            raise InvalidInputError(
                f"{format_input_name('grep')} is not a regular expression: {error}.",
                "Put a backslash before ( [ * + or ? to match it.",
            ) from None

    def __call__(self, data: Any) -> Any:
        """Return `data` with its text reduced to the requested part."""
        field = self._slices.text_field
        if not self._inputs:
            return data
        if field is None:
            return self._slice_text(data)
        other_fields = {
            name: value for name, value in data.items() if name not in self._slices.drop
        }
        return other_fields | {field: self._slice_text(data.get(field))}

    def _slice_text(self, text: "str | TextStream | None") -> str:
        lines: Iterable[NumberedLine] = enumerate(
            chain.from_iterable(map(_LINE_PATTERN.findall, iter_blocks(text))), 1
        )
        if "file" in self._inputs:
            lines = _select_file(lines, self._inputs["file"])
        if "section" in self._inputs:
            lines = _select_section(list(lines), self._inputs["section"])
        if "lines" in self._inputs:
            lines = _select_range(lines, self._inputs["lines"])
        if "grep" in self._inputs:
            lines = self._select_matches(lines, self._inputs["grep"])
        if "tail" in self._inputs:
            lines = deque(lines, maxlen=min(self._inputs["tail"], sys.maxsize))
        return "".join(line for _, line in lines)

    def _select_matches(
        self, lines: Iterable[NumberedLine], pattern: str
    ) -> Iterator[NumberedLine]:
        remaining_lines = iter(lines)
        while batch := list(islice(remaining_lines, _GREP_BATCH_LINES)):
            indexes = find_matching_lines(pattern, [line for _, line in batch], self._cancellation)
            for number, line in (batch[index] for index in indexes):
                yield number, f"{number}:{line}"


def _select_section(lines: list[NumberedLine], selector: str) -> list[NumberedLine]:
    """Return the Markdown `lines` of the section whose heading matches `selector`."""
    from toil.markup.sections import find_section

    section = find_section((line for _, line in lines), selector, missing_code="NOT_FOUND")
    return [
        (number, section.remove_prefix(line)) for number, line in lines[section.start : section.end]
    ]


def _select_range(lines: Iterable[NumberedLine], line_range: str) -> Iterator[NumberedLine]:
    first_text, dash, last_text = line_range.partition("-")
    first = int(first_text)
    last = int(last_text or sys.maxsize) if dash else first
    line_count, has_output = 0, False
    for line_count, line in enumerate(lines, 1):
        if first <= line_count <= last:
            has_output = True
            yield line
        elif has_output:
            return
    if line_count and not has_output:
        raise InvalidInputError(
            f"There are no lines {line_range}.", f"Choose within 1-{line_count}."
        )


def _select_file(lines: Iterable[NumberedLine], path: str) -> list[NumberedLine]:
    """Return the lines of the diff that belong to the file with this new or old `path`."""
    paths: dict[str, None] = {}
    selected_lines: list[NumberedLine] | None = None
    file_lines: list[NumberedLine] = []
    is_header = False
    for number, line in lines:
        if line.startswith("diff --git "):
            file_lines, is_header = [], True
        is_header = is_header and not line.startswith("@@")
        if is_header or file_lines is selected_lines:
            file_lines.append((number, line))
        if is_header and (header_path := _parse_header_path(line.rstrip("\t\r\n"))):
            paths[header_path] = None
            if header_path == path:
                selected_lines = file_lines
    if selected_lines is None:
        raise ToilError(
            "NOT_FOUND", f"The diff has no file {path}.", format_suggestion(path, paths)
        )
    return selected_lines


def _parse_header_path(line: str) -> str | None:
    if line.startswith("diff --git "):
        # The two paths are equal unless the file was renamed, and then later lines have both.
        paths = line.removeprefix("diff --git ")
        old_path = _decode_git_path(paths[: len(paths) // 2], has_prefix=True)
        new_path = _decode_git_path(paths[len(paths) // 2 + 1 :], has_prefix=True)
        return new_path if new_path == old_path else None
    if line.startswith(("--- ", "+++ ")) and line[4:] != "/dev/null":
        return _decode_git_path(line[4:], has_prefix=True)
    match = re.match(r"(?:rename|copy) (?:from|to) (.*)", line)
    return _decode_git_path(match[1], has_prefix=False) if match else None


def _decode_git_path(text: str, *, has_prefix: bool) -> str:
    if text.startswith('"'):
        # git writes the bytes of an unusual name as C escapes.
        escaped = text.strip('"').encode().decode("unicode_escape", "replace")
        text = escaped.encode("latin-1", "replace").decode(errors="replace")
    return re.sub(r"^(\w+://|[^/]*/)", "", text) if has_prefix else text
