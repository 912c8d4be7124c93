"""Parses manifests and kubeconfigs to the JSON values that kubectl reads from them.

Both can contain secrets, so an error has a position and never quotes the text.
"""

import json
import math
import re
from contextlib import suppress
from typing import Any

import yaml

from toil.extension import InvalidInputError

MAX_VALUE_COUNT = 1_000_000
MAX_EXPANDED_CHARS = 64 << 20

_TAG_PREFIX = "tag:yaml.org,2002:"
# kubectl's parser differs from PyYAML's defaults: 12:30 and dates are strings, and 1e3 is a number.
_SCALAR_PATTERNS = {
    "null": r"~|null|Null|NULL|",
    "bool": r"[yYnN]|yes|Yes|YES|no|No|NO|true|True|TRUE|false|False|FALSE|on|On|ON|off|Off|OFF",
    "int": r"[-+]?(0b[01_]+|0o?[0-7_]+|0x[0-9a-fA-F_]+|0|[1-9][0-9_]*)",
    "float": r"[-+]?(\.[0-9]+|[0-9][0-9_]*(\.[0-9_]*)?)([eE][-+]?[0-9]+)?",
    "merge": r"<<",
}
_SYNTAX_CAUSES = {"```": "a Markdown code fence", "\t": "a tab", "\xa0": "a non-breaking space"}


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012 - PyYAML's class-level table


for _name, _pattern in _SCALAR_PATTERNS.items():
    _Loader.add_implicit_resolver(_TAG_PREFIX + _name, re.compile(rf"({_pattern})\Z"), None)


def parse_documents(text: str, source_name: str) -> list[Any]:
    """Return the documents in the YAML or JSON `text`. `source_name` names it in errors."""
    try:
        documents = _load_documents(text)
        # A lone surrogate or an infinite number cannot be sent, and raises ValueError here.
        json.dumps(documents, ensure_ascii=False, allow_nan=False).encode()
        return documents
    except yaml.MarkedYAMLError as error:
        problem = f"is not valid YAML{_describe_position(text, error.problem_mark)}"
    except yaml.YAMLError:
        problem = "contains a control character"
    except RecursionError:
        problem = "is nested too deeply, or has an alias that contains itself"
    except _StructureError as error:
        problem = str(error)
    except ValueError:
        problem = "has a number or an escape sequence that is out of range"
    raise InvalidInputError(f"{source_name} {problem}.", "Correct it.")


def _load_documents(text: str) -> list[Any]:
    # JSON can be indented with tabs and have surrogate pairs, which PyYAML does not support.
    with suppress(json.JSONDecodeError):
        return [json.loads(text, object_pairs_hook=_build_mapping, parse_constant=str)]
    converter = _NodeConverter()
    documents = [converter.convert_node(node) for node in yaml.compose_all(text, _Loader)]
    return [document for document in documents if document is not None]


def _describe_position(text: str, mark: yaml.Mark | None) -> str:
    """Return where `mark` is in `text`, and the likely cause if that is a pasted character."""
    if mark is None:
        return ""
    # The parser can notice an error one line after its cause.
    lines = "\n".join(text.split("\n")[max(mark.line - 1, 0) : mark.line + 1])
    causes = [f": it has {cause}" for marker, cause in _SYNTAX_CAUSES.items() if marker in lines]
    return f" at line {mark.line + 1}, column {mark.column + 1}{''.join(causes[:1])}"


class _StructureError(Exception):
    """Valid syntax that has no JSON equivalent. The message is a predicate."""


def _build_mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = {}
    for key, value in pairs:
        if key in mapping:
            raise _StructureError(f"repeats the key {key!r:.80}")
        mapping[key] = value
    return mapping


class _NodeConverter:
    """Converts YAML nodes to JSON values, and limits how far aliases expand."""

    def __init__(self) -> None:
        self._value_count = 0
        self._char_count = 0

    def convert_node(self, node: yaml.Node) -> Any:
        self._value_count += 1
        self._char_count += len(node.value)
        if self._value_count > MAX_VALUE_COUNT or self._char_count > MAX_EXPANDED_CHARS:
            raise _StructureError(
                f"expands to over {MAX_VALUE_COUNT:,} values or {MAX_EXPANDED_CHARS:,} characters"
            )
        if isinstance(node, yaml.SequenceNode):
            return [self.convert_node(item) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            return self._convert_mapping(node)
        return _convert_scalar(node)

    def _convert_mapping(self, node: yaml.MappingNode) -> dict[str, Any]:
        merged_fields: dict[str, Any] = {}
        pairs = []
        for key_node, value_node in node.value:
            value = self.convert_node(value_node)
            if key_node.tag == f"{_TAG_PREFIX}merge":
                for source in value if isinstance(value, list) else [value]:
                    if not isinstance(source, dict):
                        raise _build_node_error(key_node, "merges a value that is not a mapping")
                    merged_fields = source | merged_fields
            elif isinstance(key_node, yaml.ScalarNode):
                pairs.append((key_node.value, value))
            else:
                raise _build_node_error(key_node, "has a template or a key that is not a string")
        return merged_fields | _build_mapping(pairs)


def _convert_scalar(node: yaml.Node) -> Any:
    text = node.value
    match node.tag.removeprefix(_TAG_PREFIX):
        case "str" | "merge":
            return text
        case "null":
            return None
        case "bool":
            return text.lower() in ("y", "yes", "true", "on")
        case "int":
            digits = text.replace("_", "")
            return int(digits, 8 if re.fullmatch(r"[-+]?0\d+", digits) else 0)
        case "float":
            number = float(text.replace("_", ""))
            return number if math.isfinite(number) else text
    raise _build_node_error(node, "has an unsupported tag")


def _build_node_error(node: yaml.Node, problem: str) -> _StructureError:
    return _StructureError(f"{problem} at line {node.start_mark.line + 1}")
