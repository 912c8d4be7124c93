"""Parses YAML with the scalar rules of YAML 1.2: `NO`, `off`, dates and all keys are strings.

Values are built from PyYAML's event stream, so that nesting and alias expansion can be limited.
"""

import re
from dataclasses import dataclass
from typing import Any

import yaml

from toil_generator.diagnostics import GeneratorError, YamlMapping

MAX_DOCUMENT_BYTES = 128 * 2**20
MAX_NESTING_DEPTH = 200

YAML_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NUMBER_PATTERN = re.compile(r"-?(0|[1-9]\d{0,40})(\.\d+)?([eE][-+]?\d{1,2})?", re.ASCII)
_CONSTANTS: dict[str, Any] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_JSON_OVERHEAD_BYTES = 4  # The estimated size of the punctuation around one JSON value.


@dataclass(slots=True)
class _OpenCollection:
    """A list or mapping that is being parsed.

    `start_size` is the document's expanded size at its start, and `pending_key` is the mapping
    key whose value comes next.
    """

    value: Any
    anchor: str | None = None
    start_size: int = 0
    pending_key: str | None = None


def parse_yaml(text: str, file_name: str, *, is_overlay: bool = False) -> Any:
    """Parse the YAML `text`, using `file_name` in error messages.

    With `is_overlay`, mappings are `YamlMapping` objects, and a repeated key is an error.
    """
    try:
        return _YamlParser(file_name, is_overlay).parse_text(text)
    except yaml.MarkedYAMLError as error:
        line_number = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = _get_syntax_hint(text.split("\n")[max(line_number - 2, 0) : line_number])
        raise GeneratorError(
            f"{file_name}:{line_number}: Not valid YAML: {error.problem}.{hint}"
        ) from None
    except yaml.YAMLError as error:
        raise GeneratorError(
            f"{file_name}: Not valid YAML: {str(error).splitlines()[0]}."
        ) from None


def parse_unquoted_scalar(text: str) -> Any:
    """Return the null, boolean, number or string that the unquoted scalar `text` denotes."""
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if match := _NUMBER_PATTERN.fullmatch(text):
        return float(text) if match[2] or match[3] else int(text)
    return text


def _get_syntax_hint(lines: list[str]) -> str:
    """Identify a common cause of a syntax error in `lines`, which PyYAML rarely mentions."""
    for line in reversed(lines):
        if line.lstrip(" ").startswith("\t"):
            return " Indent with spaces, not tabs."
        if "\N{NO-BREAK SPACE}" in line:
            return " Replace the non-breaking space here or on the line before."
        if line.startswith("```"):
            return " Remove the Markdown fence around it."
    return ""


class _YamlParser:
    def __init__(self, file_name: str, is_overlay: bool) -> None:
        self._file_name = file_name
        self._is_overlay = is_overlay
        self._stack = [_OpenCollection([])]  # The bottom list collects the stream's documents.
        self._anchors: dict[str, tuple[Any, int]] = {}  # The value and its expanded size.
        self._expanded_size = 0

    def parse_text(self, text: str) -> Any:
        """Return the only document in `text`, or None if there is none."""
        for event in yaml.parse(text, YAML_LOADER):
            if isinstance(event, yaml.ScalarEvent):
                self._handle_scalar(event)
            elif isinstance(event, yaml.CollectionStartEvent):
                self._start_collection(event)
            elif isinstance(event, yaml.CollectionEndEvent):
                collection = self._stack.pop()
                if collection.anchor:
                    self._anchors[collection.anchor] = (
                        collection.value,
                        self._expanded_size - collection.start_size,
                    )
                self._add_value(collection.value, event)
            elif isinstance(event, yaml.AliasEvent):
                self._handle_alias(event)
        documents = [document for document in self._stack[0].value if document is not None]
        if len(documents) > 1:
            raise GeneratorError(
                f"{self._file_name}: Contains {len(documents)} YAML documents. Only one is allowed."
            )
        return documents[0] if documents else None

    def _handle_scalar(self, event: Any) -> None:
        parent = self._stack[-1]
        is_key = parent.pending_key is None and isinstance(parent.value, dict)
        value = (
            event.value if is_key or event.style or event.tag else self._parse_unquoted(event.value)
        )
        size = len(event.value) + _JSON_OVERHEAD_BYTES
        self._expanded_size += size
        if event.anchor:
            self._anchors[event.anchor] = (value, size)
        self._add_value(value, event)

    def _parse_unquoted(self, text: str) -> Any:
        value = parse_unquoted_scalar(text)
        # In an API document, `1.10` is usually a version, and must not become `1.1`.
        is_lossy = isinstance(value, float) and str(value) != text
        return text if is_lossy and not self._is_overlay else value

    def _start_collection(self, event: Any) -> None:
        if len(self._stack) > MAX_NESTING_DEPTH:
            raise self._build_error(event, f"Nested more than {MAX_NESTING_DEPTH} deep.")
        value: Any = []
        if isinstance(event, yaml.MappingStartEvent):
            value = YamlMapping(_get_line_number(event)) if self._is_overlay else {}
        self._stack.append(_OpenCollection(value, event.anchor, self._expanded_size))
        self._expanded_size += _JSON_OVERHEAD_BYTES

    def _handle_alias(self, event: Any) -> None:
        if event.anchor not in self._anchors:
            raise self._build_error(
                event, f"The alias *{event.anchor} is undefined, or is inside its own anchor."
            )
        value, size = self._anchors[event.anchor]
        self._expanded_size += size
        if self._expanded_size > MAX_DOCUMENT_BYTES:
            raise self._build_error(event, "Larger than 128 MiB once its aliases are expanded.")
        self._add_value(value, event)

    def _add_value(self, value: Any, event: Any) -> None:
        """Add `value` to the innermost open collection, as an item, a key or a key's value."""
        parent = self._stack[-1]
        if isinstance(parent.value, list):
            parent.value.append(value)
        elif parent.pending_key is None:
            if isinstance(value, dict | list):
                raise self._build_error(
                    event, "A key must be a string. Quote a value that starts with {."
                )
            key = parent.pending_key = str(value)
            if self._is_overlay:
                if key in parent.value.key_lines:
                    raise self._build_error(event, f"The key `{key}` is repeated. Remove one.")
                parent.value.key_lines[key] = _get_line_number(event)
        else:
            items = value if isinstance(value, list) else [value]
            if parent.pending_key == "<<" and all(isinstance(item, dict) for item in items):
                # A merge key adds the entries that the mapping does not already have.
                for mapping in items:
                    parent.value.update(
                        {name: item for name, item in mapping.items() if name not in parent.value}
                    )
            else:
                parent.value[parent.pending_key] = value
            parent.pending_key = None

    def _build_error(self, event: Any, message: str) -> GeneratorError:
        return GeneratorError(f"{self._file_name}:{_get_line_number(event)}: {message}")


def _get_line_number(event: Any) -> int:
    return int(event.start_mark.line) + 1
