"""Prevents GitLab from running a line of text, such as `/merge`, as a quick action."""

import re
from collections.abc import Mapping
from typing import Any

from toil.extension import InvalidInputError, Request

_QUICK_ACTION = re.compile(r"^([ \t]*)(?=/\w+(?:\s|$))", re.MULTILINE)
# GitLab's multiline quotes and front matter end a code block that CommonMark would leave open.
_GITLAB_BLOCK_SYNTAX = re.compile(r"^ *>>>+[ \t]*$|\A\s*(?:---|\+\+\+|;;;)", re.MULTILINE)
_QUICK_ACTION_PATH = re.compile(
    r"/(issues|merge_requests|epics|notes|discussions|comments)([/.]|$)"
)
_TEXT_FIELDS = ("body", "description", "note")


def escape_quick_actions(text: str) -> str:
    """Put a backslash before each quick action in `text`, except inside code blocks.

    GitLab renders the escaped line as the original text.
    """
    text = text.replace("\r", "")
    if not _QUICK_ACTION.search(text) or _GITLAB_BLOCK_SYNTAX.search(text):
        return _QUICK_ACTION.sub(r"\1\\", text)
    from markdown_it import MarkdownIt

    lines = text.split("\n")
    for block in MarkdownIt().parse(text):
        if block.type == "inline" and block.map:
            line_range = slice(*block.map)
            lines[line_range] = [_QUICK_ACTION.sub(r"\1\\", line) for line in lines[line_range]]
    return "\n".join(lines)


def prepare_request(request: Request[Any]) -> Request[Any]:
    """Return `request` unchanged, or raise if it contains a quick action.

    The `api` commands send a body unmodified, so the action is rejected instead of escaped.
    """
    if request.effect == "read" or not _QUICK_ACTION_PATH.search(request.path):
        return request
    body = request.body if isinstance(request.body, Mapping) else {}
    for name in _TEXT_FIELDS:
        for value in (body.get(name), request.query.get(name)):
            for text in value if isinstance(value, list) else [value]:
                if isinstance(text, str) and (line := _find_quick_action(text)):
                    raise InvalidInputError(
                        f"GitLab would run a line of {name} as a quick action: {line:.60}",
                        "To post it as text, put a backslash before it. "
                        "To perform the action, call the corresponding API operation.",
                    )
    return request


def _find_quick_action(text: str) -> str | None:
    """Return the first line of `text` that GitLab would run, if any."""
    pairs = zip(
        text.replace("\r", "").split("\n"), escape_quick_actions(text).split("\n"), strict=True
    )
    return next((line.strip() for line, escaped in pairs if line != escaped), None)


FUNCTIONS = {"without_actions": escape_quick_actions}
