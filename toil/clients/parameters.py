"""Serializes path, query, header and cookie parameters in each OpenAPI style."""

import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote

from toil._internal import json_codec
from toil._internal.json_codec import to_text
from toil.errors import InvalidInputError
from toil.runtime import Request, Style

_DELIMITERS = {"spaceDelimited": "%20", "pipeDelimited": "%7C", "tabDelimited": "%09"}
_PATH_PREFIXES = {"label": ".", "matrix": ";"}


def _escape_value(value: Any) -> str:
    return quote(to_text(value), safe="")


def _flatten_value(value: Any) -> list[Any]:
    if isinstance(value, Mapping):
        return [part for pair in value.items() for part in pair]
    return list(value) if isinstance(value, list | tuple) else [value]


def render_path(request: Request[Any]) -> str:
    """Return the path of `request`, with its escaped path values in place of the placeholders."""

    def render_placeholder(placeholder: re.Match[str]) -> str:
        name = placeholder[1]
        value = request.path_values.get(name)
        if value is None or value in ("", []):
            raise InvalidInputError(f"The path parameter {name} is empty.", "Pass a value.")
        for part in _flatten_value(value):
            reject_dot_segments(to_text(part))
        return _encode_path_value(name, value, request.styles.get(f"path.{name}", "simple"))

    path = re.sub(r"\{([^}]*)\}", render_placeholder, request.path)
    reject_dot_segments(path)
    return path


def reject_dot_segments(path: str) -> None:
    """Raise if `path` has a `.` or `..` segment, which could reach another operation."""
    if {".", ".."}.intersection(path.replace("\\", "/").split("/")):
        raise InvalidInputError(
            f"{path!r} has a . or .. segment.", "Pass the full name, without them."
        )


def _encode_path_value(name: str, value: Any, style: Style) -> str:
    if style == "segments":
        return quote(to_text(value).lstrip("/"), safe="/")
    if style == "json":
        return _escape_value(json_codec.dump_json(value))
    prefix = _PATH_PREFIXES.get(style.rstrip("*"), "")
    label = f"{name}=" if prefix == ";" else ""
    if not style.endswith("*"):
        return prefix + label + ",".join(map(_escape_value, _flatten_value(value)))
    if isinstance(value, Mapping):
        parts = [f"{_escape_value(key)}={_escape_value(item)}" for key, item in value.items()]
    else:
        parts = [label + _escape_value(item) for item in _flatten_value(value)]
    return prefix + (prefix or ",").join(parts)


def encode_form(values: Mapping[str, Any], styles: Mapping[str, Style], location: str) -> str:
    """Encode `values` as a query string or form body, omitting those that are None.

    `styles` is keyed by `location` (`query` or `body`) and name, as in `query.ids`.
    """
    return "&".join(
        f"{quote(key, safe='[]$')}={text}"
        for name, value in values.items()
        if value is not None
        for key, text in _encode_form_pairs(name, value, styles.get(f"{location}.{name}", "form*"))
    )


def append_query(url: str, query: str) -> str:
    """Return `url` with the encoded `query` added to any query that it has."""
    return url + ("&" if "?" in url else "?") + query if query else url


def _encode_form_pairs(name: str, value: Any, style: Style) -> Iterator[tuple[str, str]]:
    if style == "json":
        yield name, _escape_value(json_codec.dump_json(value))
    elif style not in ("form*", "deepObject"):
        yield name, _DELIMITERS.get(style, ",").join(map(_escape_value, _flatten_value(value)))
    elif isinstance(value, Mapping):
        for key, item in value.items():
            if item is not None:
                nested_name = f"{name}[{key}]" if style == "deepObject" else key
                nested_style = "deepObject" if _has_object(item) else style
                yield from _encode_form_pairs(nested_name, item, nested_style)
    elif style == "deepObject" and _has_object(value):
        for index, item in enumerate(value):
            yield from _encode_form_pairs(f"{name}[{index}]", item, style)
    else:
        # Servers that parse `a[b]=c` retain only the last value of a repeated key without `[]`.
        needs_brackets = style == "deepObject" and isinstance(value, list | tuple)
        key = f"{name.removesuffix('[]')}[]" if needs_brackets else name
        yield from ((key, _escape_value(item)) for item in _flatten_value(value))


def _has_object(value: Any) -> bool:
    """Return whether `value` is an object, or a list that contains one."""
    return any(isinstance(item, Mapping) for item in [value, *_flatten_value(value)])


def encode_header(name: str, value: Any, style: Style = "simple") -> str:
    """Encode `value` in `style` for the header `name`. Raise if it has a control character."""
    if style == "json":
        text = json_codec.dump_json(value)
    elif style == "simple*" and isinstance(value, Mapping):
        text = ",".join(f"{key}={to_text(item)}" for key, item in value.items())
    else:
        text = ",".join(map(to_text, _flatten_value(value)))
    if re.search(r"[\x00-\x08\x0a-\x1f\x7f]", text):
        raise InvalidInputError(
            f"The header {name} has a line break or control character.", "Remove it."
        )
    return text.strip()


def encode_cookies(cookies: Mapping[str, Any]) -> str:
    """Return the `Cookie` header for `cookies`, omitting those that are None."""
    return "; ".join(
        f"{name}={','.join(map(_escape_value, _flatten_value(value)))}"
        for name, value in cookies.items()
        if value is not None
    )
