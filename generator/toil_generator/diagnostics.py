"""The generator's exceptions, and the collection of overlay errors with their line numbers."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from toil.errors import format_suggestion

_MAX_SUGGESTION_COUNT = 20


class GeneratorError(Exception):
    """An error that the user can fix. `toil-gen` prints its message without a traceback."""


class YamlMapping(dict[str, Any]):
    """A mapping in an overlay that starts at `line` and records the line of each of its keys."""

    def __init__(self, line: int = 1) -> None:
        super().__init__()
        self.line = line
        self.key_lines: dict[str, int] = {}

    def get_line(self, key: str | None) -> int:
        """Return the line of `key`, or the mapping's first line if `key` is None or absent."""
        return self.key_lines.get(key or "", self.line)

    def get_mapping(self, key: str) -> "YamlMapping":
        """Return the value of `key` if it is a mapping, and otherwise an empty mapping."""
        value = self.get(key)
        return value if isinstance(value, YamlMapping) else YamlMapping(self.get_line(key))

    def merge_over(self, base: "YamlMapping") -> "YamlMapping":
        """Return a new mapping in which this mapping's keys override those of `base`."""
        merged = YamlMapping(self.line)
        merged.update({**base, **self})
        merged.key_lines = {**base.key_lines, **self.key_lines}
        return merged


@dataclass(frozen=True, order=True)
class Diagnostic:
    """An error `message` for one `line` of an overlay.

    `command_label` names the command that was being compiled. It is not compared, so an error in
    a shared view, flag or paging rule is reported once, for the first command that uses it.
    """

    line: int
    message: str
    command_label: str = field(default="", compare=False)

    def __str__(self) -> str:
        suffix = f" (in {self.command_label})" if self.command_label else ""
        return f"{self.line}: {self.message}{suffix}"


class OverlayError(GeneratorError):
    """Reports `diagnostics` for the overlay `file`. `lines` contains each one as it is printed."""

    def __init__(self, file: str, diagnostics: list[Diagnostic]) -> None:
        self.diagnostics = diagnostics
        self.lines = [f"{file}:{diagnostic}" for diagnostic in diagnostics]
        super().__init__("\n".join(self.lines))


class Diagnostics:
    """Collects the errors in the overlay `file`, so that one run can report all of them.

    The compiler sets `command_label` to the command and deployment that it is compiling.
    """

    def __init__(self, file: str) -> None:
        self.file = file
        self.errors: list[Diagnostic] = []
        self.command_label = ""

    def add_error(self, mapping: YamlMapping, key: str | None, message: str) -> None:
        """Record `message` at the line of `key` in `mapping`, or at its first line for None."""
        self.errors.append(Diagnostic(mapping.get_line(key), message, self.command_label))

    def add_unknown_name(
        self, mapping: YamlMapping, key: str, kind: str, name: str, valid_names: Iterable[str]
    ) -> None:
        """Record at `key` in `mapping` that `name` is not in `valid_names`, with a suggestion.

        `kind` is the noun for the message, such as "operation".
        """
        # A suggestion searches all names, which is quadratic when many operations are removed.
        has_suggestion = len(self.errors) < _MAX_SUGGESTION_COUNT
        suggestion = f" {format_suggestion(name, valid_names)}" if has_suggestion else ""
        self.add_error(mapping, key, f"Unknown {kind} `{name}`.{suggestion}")

    def check_pattern(self, mapping: YamlMapping, key: str) -> None:
        """Record an error if the value of `key` in `mapping` is not a valid regular expression."""
        try:
            re.compile(mapping[key])
        except re.error as error:
            self.add_error(
                mapping,
                key,
                f"`{mapping[key]}` is not a valid regular expression for `{key}`: {error}.",
            )

    def build_exception(self) -> OverlayError:
        """Return an exception with the recorded errors, in line order and without duplicates."""
        return OverlayError(self.file, sorted(set(self.errors)))

    def raise_if_errors(self) -> None:
        """Raise `OverlayError` if any error has been recorded."""
        if self.errors:
            raise self.build_exception()
