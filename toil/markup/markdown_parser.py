"""Configures markdown-it with the additional rules of toil's Markdown dialect."""

import re
from collections import Counter
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, reference
from markdown_it.rules_block.table import escapedSplit, getLine, table
from markdown_it.rules_inline import StateInline

from toil.errors import InvalidInputError
from toil.markup.markdown_details import parse_details_tag
from toil.markup.syntax import MARKS_BY_TAG, NATIVE_MENTION, PLACEHOLDER, match_url

MAX_NESTING = 40
_PLACEHOLDER = re.compile(PLACEHOLDER)
_TAG = re.compile(rf"<br ?/?>|<(?P<end>/?)(?P<name>{'|'.join(MARKS_BY_TAG)})>")
_NATIVE_MENTION = re.compile(NATIVE_MENTION)
_LINK_LABEL = re.compile(r"(?<!\\)\[([^\[\]\n]{1,200})\](?!\()")
_LINK_DEFINITION = re.compile(rf"{_LINK_LABEL.pattern}:[ \t]*<?(?:https?://|mailto:)")
# Names that CommonMark would make bold, dropping their underscores.
_DUNDER = re.compile(
    r"(?<!\w)__(?:init|main|name|file|all|dict|class|str|repr|version|future|pycache|proto"
    r"|dirname|filename|tests|mocks|typename)__(?!\w)"
    r"|(?<!\w)__[a-z][a-z_]{0,40}__(?=\(|[./]\w)|(?<=\w[./])__[a-z][a-z_]{0,40}__(?!\w)"
)


class _DialectParser(MarkdownIt):
    """Disables markdown-it's URL normalization and validation."""

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link

    def validateLink(self, url: str) -> bool:
        return True


@cache
def get_parser() -> MarkdownIt:
    """Return the shared parser, creating it on first use."""
    parser = _DialectParser("commonmark", {"html": False, "maxNesting": MAX_NESTING})
    parser.enable(["table", "strikethrough"])
    parser.block.ruler.at("reference", _parse_link_definition)
    parser.block.ruler.at("table", _parse_table, {"alt": ["paragraph"]})
    for name, rule in (("box", _parse_box_line), ("details", parse_details_tag)):
        parser.block.ruler.before("table", name, rule, {"alt": ["paragraph", "blockquote", "list"]})
    parser.inline.ruler.before("link", "mention", _parse_native_mention)
    parser.inline.ruler.before("autolink", "tag", _parse_tag)
    parser.inline.ruler.after("text", "url", _parse_bare_url)
    parser.inline.ruler.before("emphasis", "dunder", _parse_dunder)
    return parser


def _parse_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Apply markdown-it's table rule, but reject the surplus cells that it would drop."""
    is_table = table(state, start, end, silent)
    if is_table and not silent:
        width = len(escapedSplit(getLine(state, start + 1).strip().strip("|")))
        for line in range(start + 2, state.line):
            row = getLine(state, line).strip()
            if any(cell.strip() for cell in escapedSplit(row.removeprefix("|"))[width:]):
                raise InvalidInputError(
                    f"The table row {row[:80]!r} has more cells than its header.",
                    "Write a | inside a cell as \\|, in code too.",
                )
    return is_table


def _parse_link_definition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Parse a link definition only if it is used, so that "[ERROR]: failed" stays text."""
    definition = _LINK_DEFINITION.match(state.src, state.bMarks[start] + state.tShift[start])
    if not definition:
        return False
    if "label_counts" not in state.env:
        state.env["label_counts"] = Counter(map(str.casefold, _LINK_LABEL.findall(state.src)))
    is_used = state.env["label_counts"][definition[1].casefold()] > 1
    return is_used and reference(state, start, end, silent)


def _parse_native_mention(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] not in "[@" or state.linkLevel:
        return False
    if not (match := _NATIVE_MENTION.match(state.src, state.pos, state.posMax)):
        return False
    scheme = str(match.lastgroup)
    if scheme != "accountid" and scheme not in state.env.get("mention_schemes", (scheme,)):
        return False
    if not silent:
        user = match[scheme].removeprefix("accountid:")
        state.push("mention", "", 0).content = f"{scheme}:{user}"
    state.pos = match.end()
    return True


def _parse_box_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Parse an opening or closing placeholder tag that is alone on its line."""
    if state.is_code_block(start):
        return False
    match = _PLACEHOLDER.fullmatch(getLine(state, start).rstrip())
    if not match or match["leaf"]:
        return False
    if not silent:
        state.push("box", "", 0).meta = match.groupdict()
        state.line = start + 1
    return True


def _parse_tag(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] != "<":
        return False
    search_range = (state.src, state.pos, state.posMax)
    if not (match := _PLACEHOLDER.match(*search_range) or _TAG.match(*search_range)):
        return False
    if not silent:
        token = state.push("tag" if match.re is _TAG else "placeholder", "", 0)
        token.content, token.meta = match[0], match.groupdict()
    state.pos = match.end()
    return True


def _parse_dunder(state: StateInline, silent: bool) -> bool:
    if not (match := _DUNDER.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("text", "", 0).content = match[0]
    state.pos = match.end()
    return True


def _parse_bare_url(state: StateInline, silent: bool) -> bool:
    """Consume a complete URL, so that no `_` or `*` in it is parsed as emphasis."""
    if silent or state.linkLevel or not state.src.startswith("://", state.pos):
        return False
    scheme = "https" if state.src.endswith("https", 0, state.pos) else "http"
    start = state.pos - len(scheme)
    if not state.pending.endswith(scheme) or not (url := match_url(state.src, start, state.posMax)):
        return False
    state.pending = state.pending[: -len(scheme)]
    state.push("url", "", 0).content = url
    state.pos = start + len(url)
    return True
