"""Parses Jira wiki markup into the document model."""

import re
from itertools import pairwise

from toil.markup.model import Node, Span, build_hint, create_paragraph, filter_visible
from toil.markup.syntax import PANELS_BY_COLOUR, decode_entities
from toil.markup.tables import try_normalize_grid
from toil.markup.wiki_inline import IMAGE, LINK, WikiInlineReader

_LINE_OR_MACRO = re.compile(
    r"\n|\{(?<![\\{]\{)(?P<name>(?i:code|noformat|quote|panel))(?::(?P<settings>[^{}\n]*))?\}"
)
# A longer run of * or # is a banner, not a list item.
_LINE_START = re.compile(
    r"[ \t]*(?:(?P<heading>h[1-6]\.)[ \t]*|(?P<quote>bq\.)[ \t]*|(?P<rule>-{4,}\s*$)"
    r"|(?P<item>[-*#]{1,18}(?=[ \t])|[*#]$)[ \t]*|(?P<row>(?=\|)))"
)
_CELL_EDGE = rf"\\[^\\]|{LINK}|!(?=[^!|]*\.\w+\|){IMAGE.removeprefix('!')}|\|\|?"
_ITEM_IN_CELL = r"(?m)^[ \t]*[*#-]+ "
# Jira has no tasks, so they are written as bullets that start with a checkbox.
_TASK_BOX = r"(?m)\\\[([ xX])\\\](?=[ \t]|$)"


class _Macro:
    def __init__(self, name: str, settings: str, span: Span, body: Span) -> None:
        self.name, self.settings, self.span, self.body = name.lower(), settings, span, body


class _WikiLine:
    """A logical line, which includes all source lines of the macros that start on it."""

    __slots__ = ("content", "end", "kind", "macros", "marker", "start")

    def __init__(self, wiki: str, start: int, end: int, macros: list[_Macro]) -> None:
        if end > start and wiki[end - 1] == "\r":
            end -= 1
        self.start, self.end, self.macros = start, end, macros
        # `content` is where the text after the marker starts.
        if (match := _LINE_START.match(wiki, start, end)) and (kind := match.lastgroup):
            self.kind, self.marker, self.content = kind, match[kind], match.end()
        else:
            self.kind = "text" if wiki[start:end].strip() else "empty"
            self.marker, self.content = "", start

    @property
    def needs_open_list(self) -> bool:
        """Outside a list, a marker such as `--` is a dash."""
        return self.kind == "item" and len(self.marker) > 1 and "-" in self.marker

    def append_line(self, other: "_WikiLine") -> None:
        self.end = other.end
        self.macros += other.macros


def read_document(wiki: str) -> list[Node]:
    """Return the blocks of the wiki markup `wiki`."""
    return _WikiReader(wiki).read_document()


def escape_unclosed_macros(wiki: str) -> str:
    """Escape each unclosed macro in `wiki`, so that a macro added by an edit cannot close it."""
    reader = _WikiReader(wiki)
    reader.read_document()
    offsets = [0, *sorted(reader.unclosed_offsets), len(wiki)]
    return "\\".join(wiki[start:end] for start, end in pairwise(offsets))


def _get_shell(outer: Span, children: list[Node]) -> tuple[str, str]:
    """Return the parts of `outer` before its first child and after its last."""
    document, start, end = outer
    return document[start : children[0].source.start], document[children[-1].source.end : end]


class _WikiReader(WikiInlineReader):
    def __init__(self, wiki: str) -> None:
        super().__init__(wiki)
        self.unclosed_offsets: list[int] = []

    def read_document(self) -> list[Node]:
        return self.read_blocks(1 if self.wiki.startswith("\ufeff") else 0, len(self.wiki))

    def read_blocks(self, start: int, end: int) -> list[Node]:
        runs: list[list[_WikiLine]] = []
        for line in self._split_lines(start, end):
            last = runs[-1][-1] if runs else None
            if line.needs_open_list and not (last and last.kind == "item"):
                line.kind, line.marker, line.content = "text", "", line.start
            if last and self._is_continuation(last, line):
                last.append_line(line)
            elif last and line.kind == last.kind and line.kind in ("item", "row"):
                runs[-1].append(line)
            else:
                runs.append([line])
        return [block for run in runs for block in self._read_line_group(run)]

    def _is_continuation(self, line: _WikiLine, next_line: _WikiLine) -> bool:
        """Return whether `next_line` is part of the same block as `line`."""
        if line.kind == "row" and next_line.kind in ("text", "item"):
            return not self.wiki[max(line.start, line.end - 80) : line.end].rstrip().endswith("|")
        return line.kind in ("text", "item") and next_line.kind == "text"

    def _split_lines(self, start: int, end: int) -> list[_WikiLine]:
        lines: list[_WikiLine] = []
        macros: list[_Macro] = []
        unclosed: set[str] = set()
        offset = start
        while token := _LINE_OR_MACRO.search(self.wiki, offset, end):
            offset, name = token.end(), token["name"]
            if not name:
                lines.append(_WikiLine(self.wiki, start, token.start(), macros))
                start, macros = offset, []
            elif name in unclosed or (close := self.wiki.find(f"{{{name}}}", offset, end)) < 0:
                unclosed.add(name)
                self.unclosed_offsets.append(token.start())
            else:
                body, offset = Span(self.wiki, offset, close), close + len(name) + 2
                span = Span(self.wiki, token.start(), offset)
                macros.append(_Macro(name, token["settings"] or "", span, body))
        return [*lines, _WikiLine(self.wiki, start, end, macros)]

    def _read_line_group(self, lines: list[_WikiLine]) -> list[Node]:
        line = lines[0]
        span = Span(self.wiki, line.start, lines[-1].end)
        match line.kind:
            case "empty":
                return []
            case "text":
                return self._read_line_blocks(line)
            case "item":
                return self._read_lists(lines)
            case "row":
                block = self._read_table(lines, span)
            case "heading":
                _, start, end = self._strip_span(line.content, line.end)
                inline = self._read_inline_with_macros(start, end, line.macros)
                block = Node("heading", inline, arg=int(line.marker[1]))
                block.shell = self.wiki[line.start : start], self.wiki[end : line.end]
            case "quote":
                block = Node("quote", self._read_line_blocks(line))
                block.shell = _get_shell(span, block.children) if block.children else None
            case _:
                block = Node("rule")
        block.source = span
        return [block]

    def _strip_span(self, start: int, end: int) -> Span:
        raw = self.wiki[start:end].rstrip()
        return Span(self.wiki, start + len(raw) - len(raw.lstrip()), start + len(raw))

    def _read_line_blocks(self, line: _WikiLine) -> list[Node]:
        """Return the text of `line` as paragraphs, with its macros as blocks between them."""
        blocks: list[Node] = []
        offset = line.content
        for macro in line.macros:
            blocks += [*self._read_paragraph(offset, macro.span.start), self._read_macro(macro)]
            offset = macro.span.end
        return blocks + self._read_paragraph(offset, line.end)

    def _read_paragraph(self, start: int, end: int) -> list[Node]:
        span = self._strip_span(start, end)
        if span.start == span.end:
            return []
        return [create_paragraph(self.read_inline(span.start, span.end), source=span)]

    def _read_inline_with_macros(self, start: int, end: int, macros: list[_Macro]) -> list[Node]:
        """Read a heading or cell, in which Markdown allows `macros` only as placeholders."""
        inline: list[Node] = []
        for macro in macros:
            inline += self.read_inline(start, macro.span.start)
            inline.append(self.create_placeholder(macro.name, macro.span, macro.body.raw))
            start = macro.span.end
        return inline + self.read_inline(start, end)

    def _read_macro(self, macro: _Macro) -> Node:
        if macro.name in ("code", "noformat"):
            return _read_code(macro)
        opener = self.wiki[macro.span.start : macro.body.start]
        node = Node("quote", self.read_blocks(macro.body.start, macro.body.end), source=macro.span)
        if node.children:
            node.shell = _get_shell(macro.span, node.children)
        else:
            node.shell = opener, self.wiki[macro.body.start : macro.span.end]
        if macro.name == "panel":
            if name := PANELS_BY_COLOUR.get(macro.settings.lower().removeprefix("bgcolor=")):
                node.kind, node.arg = "panel", name
            else:
                title = re.search(r"(?:^|\|)title=([^|]*)", macro.settings)
                node.kind, node.arg = "box", self.keys.create_key("panel", opener)
                node.text = build_hint(title and decode_entities(title[1]))
        return node

    def _read_lists(self, lines: list[_WikiLine]) -> list[Node]:
        root = Node("item")
        # The item that is open at each depth.
        path = [root]
        for line in lines:
            item = self._read_item(line)
            del path[len(line.marker) :]
            while len(path) <= len(line.marker):
                is_last = len(path) == len(line.marker)
                # A level that the markers skip gets an item without a source line.
                child = item if is_last else Node("item", shell=("", ""))
                kind = "bullets" if child.arg is None else "tasks"
                kind = "numbers" if line.marker[len(path) - 1] == "#" else kind
                siblings = path[-1].children
                if not siblings or siblings[-1].kind != kind:
                    siblings.append(Node(kind, arg=1 if kind == "numbers" else None))
                siblings[-1].children.append(child)
                path.append(child)
            for parent, child in pairwise(path):
                for node in (parent.children[-1], child):
                    start = node.source.start if node.source else line.start
                    node.source = Span(self.wiki, start, line.end)
        return root.children

    def _read_item(self, line: _WikiLine) -> Node:
        box = re.compile(_TASK_BOX).match(self.wiki, line.content, line.end)
        is_done = None
        if box and line.marker[-1] != "#":
            line.content, is_done = box.end(), box[1] != " "
        item = Node("item", self._read_line_blocks(line), arg=is_done)
        if item.children:
            item.shell = _get_shell(Span(self.wiki, line.start, line.end), item.children)
        else:
            item.shell = self.wiki[line.start : line.end], ""
        return item

    def _read_table(self, lines: list[_WikiLine], span: Span) -> Node:
        rows = list(map(self._read_row, lines))
        width = max(1, *(len(row.children) for row in rows))
        if width * len(rows) <= 4 * (span.end - span.start):
            for row in rows:
                is_header = all(cell.arg for cell in row.children)
                padding = span._replace(end=span.start)
                row.children += [
                    Node("cell", arg=is_header, source=padding)
                    for _ in range(width - len(row.children))
                ]
        if try_normalize_grid(rows):
            return Node("table", rows)
        placeholder = self.create_placeholder("table", span)
        return Node("embed", text=placeholder.text, arg=placeholder.arg)

    def _read_row(self, line: _WikiLine) -> Node:
        bars: list[tuple[int, int, list[_Macro]]] = []
        offset = line.content
        for macro in (*line.macros, None):
            end = macro.span.start if macro else line.end
            edges = re.compile(_CELL_EDGE).finditer(self.wiki, offset, end)
            bars += [(*edge.span(), []) for edge in edges if edge[0][0] == "|"]
            if macro:
                bars[-1][2].append(macro)
                offset = macro.span.end
        if self.wiki[bars[-1][1] : line.end].strip():
            bars.append((line.end, line.end, []))
        row = Node("row", source=Span(self.wiki, line.start, line.end))
        for (bar, start, macros), (end, _, _) in pairwise(bars):
            content = self._strip_span(start, end)
            block = create_paragraph(
                self._read_inline_with_macros(content.start, content.end, macros), content
            )
            cell = Node("cell", filter_visible([block]), arg=start - bar == 2)
            cell.source = Span(self.wiki, bar, end)
            cell.shell = self.wiki[bar : content.start], self.wiki[content.end : end]
            if not macros and re.search(_ITEM_IN_CELL, content.raw):
                cell.hidden = "list in a table cell"
            row.children.append(cell)
        row.shell = _get_shell(row.source, row.children) if row.children else None
        return row


def _read_code(macro: _Macro) -> Node:
    pairs = (setting.rpartition("=") for setting in macro.settings.split("|") if setting)
    settings = {name or "language": value for name, _, value in pairs}
    language = settings.pop("language", "").strip()
    if language == "none":
        # The writer's form for a language that Jira cannot highlight.
        language = settings.pop("title") if settings.get("title", " ").count(" ") == 0 else ""
    wiki, start, end = macro.body
    if first_line := re.compile(r"[ \t\r]*\n").match(wiki, start, end):
        start = first_line.end()
    if wiki.endswith("\n", start, end):
        end -= 2 if wiki.endswith("\r\n", start, end) else 1
    node = Node("code", text=wiki[start:end], arg=language, source=macro.span)
    node.shell = wiki[macro.span.start : start], wiki[end : macro.span.end]
    node.hidden = f"code block {' and '.join(settings)}" if settings else ""
    return node
