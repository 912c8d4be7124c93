"""Splits, cleans and truncates the names and descriptions in vendors' documents."""

import html
import re
import unicodedata
from collections.abc import Container
from functools import cache

from click import unstyle

_WORD_PATTERN = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+\d*(?![a-z])|[A-Z]?[a-z]+\d*|\d+", re.ASCII)
_MARKUP_PATTERN = re.compile(
    r"</?(?:p|br|a|b|i|em|strong|code|span|div|ul|ol|li|h\d)\b[^<>]*>|\*\*"
)
_LINK_PATTERN = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
# The semicolon is required: otherwise `?a=1&copy=2` would be decoded to contain a copyright sign.
_ENTITY_PATTERN = re.compile(r"&#?\w+;")
# These characters are not printable, but Persian text and emoji sequences need them.
_JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"
_PARAGRAPH_END_PATTERN = re.compile(r"\n\s*\n")
_SENTENCE_END_PATTERN = re.compile(r"(?<!e\.g)(?<!i\.e)\.\s")


@cache
def split_words(name: str) -> tuple[str, ...]:
    """Split `name`, in any naming convention, into lower-case ASCII words."""
    unaccented = "".join(
        char for char in unicodedata.normalize("NFKD", name) if not unicodedata.combining(char)
    )
    return tuple(word.lower() for word in _WORD_PATTERN.findall(unaccented))


def to_camel_case(name: str) -> str:
    """Convert `name` from any naming convention to camelCase."""
    first, *rest = split_words(name) or ("",)
    return first + "".join(word.capitalize() for word in rest)


def extract_first_sentence(description: object, max_length: int = 160) -> str:
    """Return the first sentence of `description`, without markup, truncated to `max_length`.

    Return an empty string if `description` is not a string.
    """
    if not isinstance(description, str):
        return ""
    paragraph = _PARAGRAPH_END_PATTERN.split(unstyle(description[:1000]).strip(), maxsplit=1)[0]
    text = _MARKUP_PATTERN.sub("", _LINK_PATTERN.sub(r"\1", paragraph))
    text = _ENTITY_PATTERN.sub(lambda entity: html.unescape(entity[0]), text)
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    if not text.isprintable():
        text = "".join(char for char in text if char.isprintable() or char in _JOINERS)
    if sentence_end := _SENTENCE_END_PATTERN.search(text):
        text = text[: sentence_end.start() + 1]
    return truncate_text(text, max_length)


def truncate_text(text: str, max_length: int) -> str:
    """Truncate `text` at a word boundary to `max_length` characters, including an ellipsis."""
    if len(text) <= max_length:
        return text
    return text[: max_length - 1].rsplit(" ", 1)[0].rstrip(",;:") + "…" if max_length else ""


def make_unique_name(name: str, used_names: Container[str], separator: str = "") -> str:
    """Return `name`, followed by `separator` and a number if it is in `used_names`."""
    candidate, number = name, 1
    while candidate in used_names:
        number += 1
        candidate = f"{name.rstrip('_')}{separator}{number}"
    return candidate
