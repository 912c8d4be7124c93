"""Evaluate JMESPath expressions, with the additional functions that overlays use."""

import base64
import json
import re
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

import jmespath
from jmespath import exceptions, functions, visitor

from toil._internal.durations import parse_duration
from toil._internal.json_codec import to_text
from toil._internal.naming import format_input_name
from toil._internal.row_search import find_rows
from toil.errors import InvalidInputError, ToilError, build_internal_error, format_suggestion

ExpressionFunction = Callable[..., Any]

# An expression inside a template. Only the innermost of nested braces match.
PLACEHOLDER = re.compile(r"\{([^{}]+)\}")

_POSTFIX_NODES = (
    "subexpression",
    "index_expression",
    "projection",
    "filter_projection",
    "value_projection",
    "flatten",
)


def is_truthy(value: Any) -> bool:
    """Return whether `value` is true in JMESPath, where 0 is true."""
    return not (value is None or value is False or value in ("", [], {}))


def _format_timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(float(seconds), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def get_current_time() -> float:
    """Return the current Unix time in seconds."""
    return datetime.now(UTC).timestamp()


def _parse_time(text: str) -> int:
    """Return the Unix time of `text`: an ISO 8601 timestamp, or a duration before now."""
    if not text.isdecimal() and (seconds := parse_duration(text)) is not None:
        return int(get_current_time() - seconds)
    try:
        timestamp = datetime.fromisoformat(text)
    except ValueError:
        raise InvalidInputError(
            f"{text!r} is not a duration or a timestamp.",
            "Write it like 15m, 2h, 7d or 2026-01-31T09:00Z.",
        ) from None
    return int(timestamp.replace(tzinfo=timestamp.tzinfo or UTC).timestamp())


def _drop_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: item for key, item in value.items() if item is not None}
    return [item for item in value if item is not None]


def from_html(text: str) -> str:
    """Convert the HTML `text` to Markdown."""
    from toil import markup

    return markup.to_markdown(text, "html")


def to_html(text: str, original: str | None = None, allow_loss: bool | None = None) -> str:
    """Convert the Markdown `text` to HTML that replaces the HTML `original`.

    `allow_loss` permits dropping content of `original` that Markdown cannot represent.
    """
    from toil import markup

    return markup.replace_document(original, text, "html", allow_loss=bool(allow_loss))


FUNCTIONS: dict[str, ExpressionFunction] = {
    "split": lambda text, separator: text.split(separator),
    "concat": lambda *parts: None if None in parts else "".join(map(to_text, parts)),
    "lower": lambda text: text.lower(),
    "upper": lambda text: text.upper(),
    "capitalize": lambda text: text.capitalize(),
    "remove_prefix": lambda text, prefix: text.removeprefix(prefix or ""),
    "replace": lambda text, old, new: text.replace(old, new),
    "matches": lambda text, pattern: re.search(pattern, text) is not None,
    "if": lambda condition, then, otherwise: then if is_truthy(condition) else otherwise,
    "quote": lambda text: json.dumps(to_text(text), ensure_ascii=False),
    "from_base64": lambda text: base64.b64decode(text).decode(),
    "from_json": json.loads,
    "from_html": from_html,
    "to_html": to_html,
    "time": _format_timestamp,
    "time_ms": lambda milliseconds: _format_timestamp(float(milliseconds) / 1000),
    "ago": _parse_time,
    "items": lambda mapping: [{"key": key, "value": value} for key, value in mapping.items()],
    "compact": _drop_nulls,
    "unique": lambda values: list(dict.fromkeys(values)),
    "difference": lambda values, others: [item for item in values if item not in (others or ())],
    "find_rows": find_rows,
    "flag": format_input_name,
    "suggest": format_suggestion,
}

# The argument count of each function that depends on the call, its area or its latest response.
# The caller passes their implementations to `ExpressionEvaluator`.
CALL_FUNCTIONS = {
    "input": 1,
    "site": 0,
    "header": 1,
    "link": 1,
    "translate": 2,
    "error_text": 0,
    "query": 1,
}


def build_translate_function(tables: Mapping[str, Mapping[str, str]]) -> ExpressionFunction:
    """Return the `translate` function for `tables`. It returns an unknown value unchanged."""
    return lambda value, table: tables[table].get(value, value)


def build_quote_function(mark: str, escape: str) -> ExpressionFunction:
    """Return a `quote` function that encloses text in `mark` and escapes it with `escape`."""
    escaped = str.maketrans({character: escape + character for character in (mark, escape)})
    return lambda text: mark + to_text(text).translate(escaped) + mark


class _OverlayFunctions(functions.Functions):
    """Dispatches function calls. A null first argument makes the result null, except for `if`."""

    def __init__(self, extra: Mapping[str, ExpressionFunction], *, is_strict: bool) -> None:
        self._extra = extra
        self._is_strict = is_strict

    def call_function(self, function_name: str, resolved_args: Any) -> Any:
        function = self._extra.get(function_name) or FUNCTIONS.get(function_name)
        if function is None:
            try:
                return super().call_function(function_name, resolved_args)
            except exceptions.JMESPathTypeError as error:
                if error.current_value is None and not self._is_strict:
                    return None
                raise
        if function_name != "if" and resolved_args and resolved_args[0] is None:
            return None
        return function(*resolved_args)


@lru_cache(maxsize=1024)
def parse_expression(expression: str) -> Any:
    """Return the syntax tree of `expression`, or raise `jmespath.exceptions.JMESPathError`."""
    return _fix_negation_precedence(jmespath.compile(expression).parsed)


def _fix_negation_precedence(node: Any) -> Any:
    """Read `!a.b` as `!(a.b)`. jmespath parses it as `(!a).b`, which is always null."""
    if not isinstance(node, dict):
        return node
    children = [_fix_negation_precedence(child) for child in node["children"]]
    if node["type"] in _POSTFIX_NODES and children[0]["type"] == "not_expression":
        path = _fix_negation_precedence(
            {**node, "children": [*children[0]["children"], *children[1:]]}
        )
        return {"type": "not_expression", "children": [path]}
    return {**node, "children": children}


def list_function_calls(tree: Any) -> list[tuple[str, int]]:
    """Return the name and argument count of each function call in the syntax `tree`."""
    children = [child for child in tree["children"] if isinstance(child, dict)]
    calls = [(tree["value"], len(children))] if tree["type"] == "function_expression" else []
    return calls + [call for child in children for call in list_function_calls(child)]


def is_dotted_path(expression: str) -> bool:
    """Return whether `expression` consists only of field names, as in `a.b.c`."""
    return all(map(str.isidentifier, expression.split(".")))


def evaluate_standard(tree: Any, data: Any) -> Any:
    """Evaluate the syntax `tree` over `data` as standard JMESPath, without overlay functions."""
    interpreter: Any = visitor.TreeInterpreter()
    return interpreter.visit(tree, data)


class ExpressionEvaluator:
    """Evaluates an overlay's expressions, which can also call `extra_functions`.

    An expression that raises is a bug in the overlay, and becomes an `INTERNAL` error in which
    `overlay_field` names the expression. With `is_strict`, passing null to a standard JMESPath
    function is such an error too.
    """

    def __init__(
        self,
        extra_functions: Mapping[str, ExpressionFunction] | None = None,
        *,
        is_strict: bool = False,
    ) -> None:
        options = jmespath.Options(
            custom_functions=_OverlayFunctions(extra_functions or {}, is_strict=is_strict)
        )
        self._interpreter: Any = visitor.TreeInterpreter(options)

    def evaluate_expression(
        self, expression: str, data: Any, overlay_field: str = "expression"
    ) -> Any:
        """Return the value of `expression` over `data`."""
        try:
            return self._interpreter.visit(parse_expression(expression), data)
        except ToilError:
            raise
        except Exception as error:
            location = f"the overlay's {overlay_field} `{expression:.200}`"
            raise build_internal_error(error, location) from error

    def render_template(self, template: str, data: Any) -> str:
        """Return `template` with each `{expression}` replaced by its value over `data`."""
        return PLACEHOLDER.sub(
            lambda match: to_text(self.evaluate_expression(match[1], data)), template
        )

    def evaluate_condition(
        self, expression: str, data: Any, overlay_field: str = "condition"
    ) -> bool:
        """Return whether `expression` is true over `data`."""
        return is_truthy(self.evaluate_expression(expression, data, overlay_field))

    def compile_expression(
        self, expression: str, overlay_field: str = "expression"
    ) -> Callable[[Any], Any]:
        """Return a function that evaluates `expression` over a response body."""
        if is_dotted_path(expression):
            return _compile_path(expression.split("."))
        return lambda data: self.evaluate_expression(expression, data, overlay_field)

    def compile_view(self, view: dict[str, str] | str) -> Callable[[Any], Any]:
        """Return a function that applies `view` to a response body."""
        if isinstance(view, str):
            return self.compile_expression(view, "view")
        readers = [
            (name, self.compile_expression(text, f"view field {name}"))
            for name, text in view.items()
        ]
        return lambda response_body: {name: read(response_body) for name, read in readers}


def _compile_path(keys: list[str]) -> Callable[[Any], Any]:
    # Most view fields are dotted paths, which this reads ten times as fast as the interpreter.
    def read_path(data: Any) -> Any:
        for key in keys:
            if not isinstance(data, dict):
                return None
            data = data.get(key)
        return data

    return read_path
