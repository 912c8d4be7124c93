"""Serializes inline content as Markdown, with minimal escaping.

Most text needs no escapes. If the output may be ambiguous, each escaping level is tried in
increasing order, until the output parses back to the same content.
"""

import re
from collections.abc import Iterator
from itertools import zip_longest

from toil.errors import ToilError
from toil.markup.model import CODE, EMPHASIS, Mark, Node, get_key_label
from toil.markup.runs import (
    Tree,
    build_mark_tree,
    get_tree_text,
    join_adjacent_text,
    trim_trailing_space,
)
from toil.markup.syntax import (
    DEFAULT_MENTION_NAME,
    HTML_TAGS,
    MARKS_BY_TAG,
    is_bare_link,
    match_url,
)

UNESCAPED, ESCAPED, STRICT = range(3)
_DELIMITERS = {"strong": "**", "em": "*", "strike": "~~"}
# Each alternative starts with its character, so that `re` skips quickly to the next of those.
_ENTITY = r"&(?=#?[A-Za-z0-9]{1,32};)"
_LONE_UNDERSCORE = r"_(?<![^\W_]_)|_(?![^\W_])"
_TAG_START = (
    rf"<(?=/?(?:br ?/?|{'|'.join(MARKS_BY_TAG)})>|/?[\w-]{{1,41}}#"
    r"|[\w+.-]{2,32}:|[^\s<>@]{1,64}@)"
)
_MENTION_START = r"\[(?=~\w)|@(?=<[0-9A-Fa-f]{8}-)"
_SYNTAX = (
    rf"`|\*(?<! \*)|\*(?! )|~~|\\(?![A-Za-z0-9 ])|{_LONE_UNDERSCORE}|{_ENTITY}|{_TAG_START}"
    rf"|{_MENTION_START}"
)
_AMBIGUOUS = re.compile(rf"{_SYNTAX}|\]\(|://")
_ESCAPE = {
    # A final `<` could start a tag or an autolink together with the next piece.
    ESCAPED: rf"~(?=~)|(?<=~)~|(?<=\])\(|<\Z|{_SYNTAX}",
    STRICT: r"[`*~\\_&<\[\]!]|:(?=//)",
}
_ESCAPE_IN_LABEL = rf"[\[\]`*~\\<]|{_LONE_UNDERSCORE}|{_ENTITY}"
_ESCAPE_IN_URL = rf"\\|<|>|\"|{_ENTITY}"
_SIMPLE_URL = r"(?:[^\s()\x00-\x1f\x7f]++|\([^\s()\x00-\x1f\x7f]*\))+"
_BLOCK_START = (
    r"\d{1,9}(?=[.)](?:[ \t]|$))"
    r"|(?=#{1,6}(?:[ \t]|$)|>|[-+*](?:[ \t]|$)|~~~|`{3,}[^`]*$|=+$|([*_])(?:[ \t]*\1){2,}[ \t]*$"
    r"|(?=[^-]*-)[-|: \t]+$|\[[ xX]\](?:[ \t]|$)|\[![A-Za-z]+\]$"
    r"|<details\b|\[[^\[\]]{1,200}\]:[ \t]*<?(?:https?://|mailto:))"
)


def write_inline(inline: list[Node], *, one_line: bool = False) -> str:
    """Return the Markdown for the nodes `inline`. With `one_line`, line breaks become `<br>`."""
    inline = join_adjacent_text(trim_trailing_space(inline))
    tree = build_mark_tree(inline)
    for style in (UNESCAPED, ESCAPED, STRICT):
        writer = _InlineWriter(style, tree)
        text = _format_lines("".join(writer.pieces)[1:-1], one_line)
        if style == STRICT or not writer.needs_verification() or _is_parsed_as(text, inline):
            break
    return text


def format_placeholder(key: str, hint: str, end: str = ">") -> str:
    """Return the tag for the placeholder with `key` and `hint`, terminated by `end`."""
    return f"<{key} {hint}{end}" if hint else f"<{key}{end}"


def format_closing_tag(key: str) -> str:
    """Return the closing tag for the placeholder with `key`."""
    return f"</{get_key_label(key)}#>"


class _InlineWriter:
    def __init__(self, style: int, tree: Tree) -> None:
        self._style = style
        # With a space at each end, every piece has two neighbours.
        self.pieces = [" "]
        self._texts: list[str] = []
        # By index, the pieces whose meaning depends on their neighbours: "open", "close" or "url".
        self._roles: dict[int, str] = {}
        self._is_ambiguous = False
        self._write_tree(tree, in_link=False)
        self.pieces.append(" ")

    def _write_tree(self, tree: Tree, in_link: bool) -> None:
        for part in tree:
            if not isinstance(part, Node):
                mark, content = part
                if mark.kind in _DELIMITERS and self._style != STRICT:
                    self._add_delimiter(_DELIMITERS[mark.kind], "open")
                    self._write_tree(content, in_link)
                    self._add_delimiter(_DELIMITERS[mark.kind], "close")
                else:
                    self._write_marked(mark, content, in_link)
            elif part.kind == "text":
                self._texts.append(text := part.text)
                if in_link and ("[" in text or "]" in text):
                    self._is_ambiguous = True
                if self._style != UNESCAPED:
                    text = _escape_matches(
                        _ESCAPE_IN_LABEL if in_link else _ESCAPE[self._style], text
                    )
                self.pieces.append(text)
            elif part.kind == "break":
                self.pieces.append("\n")
            else:
                self._add_markup(_write_atom(part))

    def _add_delimiter(self, text: str, role: str) -> None:
        index = len(self.pieces)
        if self._roles.get(index - 1) == role:
            self.pieces[-1] += text
        else:
            self._roles[index] = role
            self.pieces.append(text)

    def _add_markup(self, text: str) -> None:
        before = self.pieces[-1][-1]
        if before == "<" or (before == "!" and text[0] == "["):
            self._is_ambiguous = True
        self.pieces.append(text)

    def _write_marked(self, mark: Mark, content: Tree, in_link: bool) -> None:
        if mark.kind == "code":
            self._add_markup(_write_code_span(get_tree_text(content)))
        elif mark.kind != "link" or not is_bare_link(mark, content):
            before, after = _get_mark_tags(mark)
            self._add_markup(before)
            self._write_tree(content, in_link or mark.kind == "link")
            self._add_markup(after)
        elif self._style == STRICT:
            self._add_markup(f"<{mark.value}>")
        else:
            self._roles[len(self.pieces)] = "url"
            self.pieces.append(mark.value)

    def needs_verification(self) -> bool:
        """Return whether the text, or the boundaries between pieces, might parse differently."""
        if self._is_ambiguous:
            return True
        if symbols := _AMBIGUOUS.findall("\n".join(self._texts)):
            # A single delimiter cannot form emphasis.
            inert_symbols = {"_"} if "open" in self._roles.values() else {"_", "*"}
            if len(symbols) > len(inert_symbols.intersection(symbols)):
                return True
        pieces = self.pieces
        for index, role in self._roles.items():
            before, after = pieces[index - 1][-1], pieces[index + 1][0]
            if role == "open":
                is_safe = before.isspace() or (before in "([\"'" and after.isalnum())
            elif role == "close":
                is_safe = after.isspace() or (after in ".,:;!?)]\"'" and before.isalnum())
            else:
                # "x" represents any text after these pieces.
                parsed_url = match_url("".join(pieces[index : index + 4]) + "x")
                is_safe = (before.isspace() or before in "(\"'") and parsed_url == pieces[index]
            # An adjacent tilde would merge with the strikethrough delimiter.
            if (
                not is_safe
                or (before == "~" == pieces[index][0])
                or (after == "~" == pieces[index][-1])
            ):
                return True
        return False


def _get_mark_tags(mark: Mark) -> tuple[str, str]:
    if mark.kind == "link":
        return "[", f"]({_format_destination(mark.value, mark.title)})"
    if mark.kind == "placeholder":
        return format_placeholder(mark.value, mark.title), format_closing_tag(mark.value)
    return f"<{HTML_TAGS[mark.kind]}>", f"</{HTML_TAGS[mark.kind]}>"


def _format_lines(text: str, one_line: bool) -> str:
    """Escape the lines of `text`, so that none ends its block or starts another."""
    if one_line:
        return _escape_indent(text.replace("\n", "<br>"))
    parts: list[str] = []
    for line in text.split("\n"):
        if not parts:
            parts.append(_escape_line_start(line))
        else:
            # An empty line would end the paragraph.
            parts.append(f"\n{_escape_line_start(line)}" if line and parts[-1] else f"<br>{line}")
    return "".join(parts)


def _escape_line_start(line: str) -> str:
    if line[:1].isalpha():
        return line
    if match := re.match(_BLOCK_START, line):
        return f"{line[: match.end()]}\\{line[match.end() :]}"
    return _escape_indent(line)


def _escape_indent(line: str) -> str:
    return f"&#{ord(line[0])};{line[1:]}" if line[:1].isspace() else line


def _escape_matches(pattern: str, text: str) -> str:
    return re.sub(pattern, lambda match: f"\\{match[0]}", text)


def _write_atom(node: Node) -> str:
    if node.kind == "placeholder":
        return format_placeholder(node.arg, node.text, "/>")
    label = _escape_matches(_ESCAPE_IN_LABEL, " ".join(node.text.split()))
    if node.kind == "image":
        return f"![{label}]({_format_destination(node.arg)})"
    return f"[@{label or DEFAULT_MENTION_NAME}]({_format_destination(node.arg)})"


def _format_destination(url: str, title: str = "") -> str:
    text = _escape_url(url)
    text = text if re.fullmatch(_SIMPLE_URL, url) else f"<{text}>"
    return f'{text} "{_escape_url(title)}"' if title else text


def _escape_url(text: str) -> str:
    return _escape_matches(_ESCAPE_IN_URL, text).replace("\n", "&#10;").replace("\r", "&#13;")


def build_backtick_run(text: str, min_length: int) -> str:
    """Return at least `min_length` backticks, and more than any run of them in `text`."""
    longest = max(map(len, re.findall("`+", text))) if "`" in text else 0
    return "`" * max(min_length, longest + 1)


def _write_code_span(code: str) -> str:
    fence = build_backtick_run(code, 1)
    needs_padding = "`" in (code[0], code[-1]) or (code[0] == code[-1] == " " and code.strip())
    return f"{fence} {code} {fence}" if needs_padding else f"{fence}{code}{fence}"


# A character or other node, its marks, and the link mark that its text would have as a bare URL.
_Unit = tuple[object, set[Mark], Mark]


def _is_parsed_as(text: str, inline: list[Node]) -> bool:
    from toil.markup.markdown_reader import read_inline

    try:
        parsed = read_inline(text)
    except ToilError:
        return False
    missing: _Unit = (None, set(), CODE)
    pairs = zip_longest(_iterate_units(inline), _iterate_units(parsed), fillvalue=missing)
    # A bare URL may become a link.
    return all(
        expected == actual and (marks == actual_marks or marks == actual_marks - {implicit_link})
        for (expected, marks, _), (actual, actual_marks, implicit_link) in pairs
    )


def _iterate_units(inline: list[Node]) -> Iterator[_Unit]:
    for node in inline:
        marks, implicit_link = set(node.marks), Mark("link", node.text)
        if node.kind != "text":
            yield (node.kind, node.arg), marks, implicit_link
            continue
        # Whitespace may lose its emphasis.
        space_marks = {mark for mark in marks if mark.kind not in EMPHASIS or CODE in marks}
        for char in node.text:
            yield char, space_marks if char.isspace() else marks, implicit_link
