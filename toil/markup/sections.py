"""Selects the section under a heading of a Markdown text, for reads and for edits.

It scans line by line, because markdown-it's tokens use over 100 times the size of a large page.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from toil.errors import InvalidInputError, ToilError, format_suggestion
from toil.markup.syntax import PLACEHOLDER, iterate_lines, remove_mention_names

_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t]+(.*))?")
_FENCE = re.compile(r" {0,3}(`{3,}(?!.*`)|~{3,})(.*)")
_QUOTE_MARKER = re.compile(r" {0,3}> ?")
_ITEM_MARKER = re.compile(r" {0,3}(?:[-+*]|\d{1,9}[.)])(?: |$)")
_PLACEHOLDER = re.compile(PLACEHOLDER)
_SELECTOR_INDEX = re.compile(r"(.*)\[([1-9]\d{0,8})\]")
_MAX_LISTED_HEADINGS = 10
_MAX_SUGGESTION_CANDIDATES = 1000
_MAX_CONTAINER_DEPTH = 100


class Heading(NamedTuple):
    """A Markdown heading. `title` includes its inline markup."""

    level: int
    title: str

    def __str__(self) -> str:
        return f"{'#' * self.level} {self.title}"


class MarkdownSection(NamedTuple):
    """`start` is the index of the heading's line, and `end` of the first line after the section.

    In a quote or list item, its lines start with `prefix`, and the heading with `first_prefix`.
    """

    heading: Heading
    start: int
    end: int
    first_prefix: str
    prefix: str

    def remove_prefix(self, line: str) -> str:
        """Return `line` without the prefix of the enclosing quotes and list items."""
        length = min(len(self.prefix), len(line.rstrip("\r\n")))
        return line[length:]


class _BlockScanner:
    """Tracks the quotes, list items, block placeholders and code fence that enclose a line."""

    def __init__(self) -> None:
        # Each container as the prefix of its lines: "> ", an indentation, or "" for a placeholder.
        self.containers: list[str] = []
        self.fence = ""

    def scan_line(self, line: str) -> tuple[int, Heading | None, int]:
        """Return how many containers continue on `line`, its heading, and that heading's offset."""
        depth, offset = self._match_containers(line)
        if depth < len(self.containers):
            del self.containers[depth:]
            self.fence = ""
        if self.fence:
            fence = _FENCE.match(line, offset)
            if fence and fence[1].startswith(self.fence) and not fence[2].strip():
                self.fence = ""
            return depth, None, offset
        while len(self.containers) < _MAX_CONTAINER_DEPTH and (
            marker := _QUOTE_MARKER.match(line, offset) or _ITEM_MARKER.match(line, offset)
        ):
            is_quote = marker.re is _QUOTE_MARKER
            self.containers.append("> " if is_quote else " " * (len(marker[0].rstrip()) + 1))
            offset = marker.end()
        if heading := parse_heading(line[offset:]):
            return depth, heading, offset
        if fence := _FENCE.match(line, offset):
            self.fence = fence[1]
        elif (tag := _PLACEHOLDER.fullmatch(line, offset)) and not tag["leaf"]:
            if tag["key"]:
                self.containers.append("")
            elif self.containers[-1:] == [""]:
                self.containers.pop()
        return min(depth, len(self.containers)), None, offset

    def _match_containers(self, line: str) -> tuple[int, int]:
        offset = 0
        for depth, prefix in enumerate(self.containers):
            if prefix == "> ":
                if not (marker := _QUOTE_MARKER.match(line, offset)):
                    return depth, offset
                offset = marker.end()
            elif line.startswith(prefix, offset):
                offset += len(prefix)
            elif offset < len(line):
                return depth, offset
        return len(self.containers), offset


def get_unclosed_fence(markdown: str) -> str:
    """Return the line that would close a code fence that is open at the end of `markdown`."""
    scanner = _BlockScanner()
    for line in iterate_lines(markdown):
        scanner.scan_line(line.rstrip())
    return scanner.fence and "".join(scanner.containers) + scanner.fence


def parse_heading(line: str) -> Heading | None:
    """Return the heading on `line`, or None if it is not a heading."""
    heading = _HEADING.fullmatch(line.rstrip())
    return Heading(len(heading[1]), (heading[2] or "").strip()) if heading else None


def find_section(
    lines: Iterable[str], selector: str, *, missing_code: Literal["NOT_FOUND", "INVALID_INPUT"]
) -> MarkdownSection:
    """Return the one section of `lines` for `selector`: "Title", "## Title" or "Title[2]".

    It ends at the next heading of its level or higher in the same container, or with the container.
    `missing_code` is the error code for a selector that matches no heading.
    """
    indexed = _SELECTOR_INDEX.fullmatch(selector.strip())
    has_level = parse_heading(selector) is not None
    names: list[str] = []
    matches: list[MarkdownSection] = []
    indexed_matches: list[MarkdownSection] = []
    for section in _iterate_sections(lines):
        if _is_selected(section.heading, selector):
            matches.append(section)
        elif indexed and _is_selected(section.heading, indexed[1]):
            indexed_matches.append(section)
        if len(names) < _MAX_SUGGESTION_CANDIDATES:
            names.append(str(section.heading) if has_level else section.heading.title)
    matches.sort(key=lambda section: section.start)
    if indexed and not matches:
        number = int(indexed[2])
        matches = sorted(indexed_matches, key=lambda section: section.start)[number - 1 : number]
    if len(matches) > 1:
        choices = (
            f"'{selector}[{number}]' for '{section.heading}' on line {section.start + 1}"
            for number, section in enumerate(matches[:_MAX_LISTED_HEADINGS], 1)
        )
        raise InvalidInputError(
            f"The text has {len(matches)} headings {selector!r}.",
            f"Pass the level too, as in '## Title', or one of: {'; '.join(choices)}.",
        )
    if not matches:
        fix = format_suggestion(selector, names) if names else "The text has no Markdown headings."
        raise ToilError(missing_code, f"There is no section {selector}.", fix)
    return matches[0]


def _iterate_sections(lines: Iterable[str]) -> Iterator[MarkdownSection]:
    """Yield each section when it ends."""
    scanner = _BlockScanner()
    # Each section that has not ended, with its container depth and level.
    open_sections: list[tuple[tuple[int, int], MarkdownSection]] = []

    def close_sections(rank: tuple[int, int], end: int) -> Iterator[MarkdownSection]:
        while open_sections and open_sections[-1][0] >= rank:
            yield open_sections.pop()[1]._replace(end=end)

    index = -1
    for index, line in enumerate(lines):
        continued_depth, heading, offset = scanner.scan_line(line.rstrip())
        yield from close_sections((continued_depth + 1, 0), index)
        if heading:
            rank = len(scanner.containers), heading.level
            yield from close_sections(rank, index)
            prefix = "".join(scanner.containers)
            open_sections.append((rank, MarkdownSection(heading, index, 0, line[:offset], prefix)))
    yield from close_sections((0, 0), index + 1)


def _is_selected(heading: Heading, selector: str) -> bool:
    requested = parse_heading(selector.strip()) or Heading(0, selector)
    if requested.level not in (0, heading.level):
        return False
    title = _normalize_title(requested.title)
    return title == _normalize_title(heading.title) or (
        title == _normalize_title(get_unformatted_title(heading))
    )


def _normalize_title(title: str) -> str:
    return " ".join(remove_mention_names(title).split()).casefold()


def get_unformatted_title(heading: Heading) -> str:
    """Return the title of `heading` without formatting, escapes and non-text nodes."""
    if not re.search(r"[\\*_`~<\[&#]", heading.title):
        return heading.title
    from toil.markup.markdown_reader import read_inline

    try:
        nodes = read_inline(re.sub(r"[ \t]#+$", "", heading.title))
    except ToilError:
        return heading.title
    return "".join(node.text or " " for node in nodes if node.kind in ("text", "break")).strip()
