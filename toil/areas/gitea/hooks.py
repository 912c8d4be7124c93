"""Rejects a title that Gitea would silently truncate."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from toil.extension import InvalidInputError, Request

_MAX_TITLE_WIDTH = 255
_TITLED_OPERATION = re.compile(
    r"(?:POST|PATCH) /repos/[^/]+/[^/]+/(issues|pulls|releases)(/[^/]+)?"
)


def prepare_request(request: Request[Any]) -> Request[Any]:
    """Return `request` unchanged, or raise if its title or release name is too long."""
    match = _TITLED_OPERATION.fullmatch(request.operation_key)
    if not match or not isinstance(request.body, Mapping):
        return request
    field = "name" if match[1] == "releases" else "title"
    title = request.body.get(field)
    if isinstance(title, str) and (width := sum(map(_get_width, title))) > _MAX_TITLE_WIDTH:
        raise InvalidInputError(
            f"Gitea truncates a {field} of over {_MAX_TITLE_WIDTH} columns, and this has {width}. "
            "A letter outside Latin-1 counts as two.",
            f"Shorten the {field}, and move the rest to the body.",
        )
    return request


def _get_width(character: str) -> int:
    is_mark_or_space = unicodedata.category(character).startswith(("M", "Z", "Cf"))
    return 1 if character <= "\xff" or (is_mark_or_space and character != "\u3000") else 2
