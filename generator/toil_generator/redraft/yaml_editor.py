"""Changes the values in a YAML text, and leaves all other bytes as they are."""

import re
from typing import Any, NamedTuple

from toil_generator.redraft.yaml_nodes import YamlNode, YamlSource
from toil_generator.scaffold.yaml_writer import format_entry, format_flow

_COMMA_PATTERN = re.compile(r"#[^\r\n]*|(, *)")

_Entries = dict[str, tuple[YamlNode, YamlNode]]


class _Replacement(NamedTuple):
    start: int
    end: int
    text: str


class YamlEditor:
    """Edits `source`, whose parsed value is `old`, so that its value becomes `new`.

    Existing keys retain their order, and no comment is deleted. A value that an anchor shares is
    not changed, because that would also change its aliases.
    """

    def __init__(self, source: YamlSource, old: dict[str, Any], new: dict[str, Any]) -> None:
        self._source = source
        self._newline = "\r\n" if source.text[: source.get_line_end(0)].endswith("\r\n") else "\n"
        self._replacements: list[_Replacement] = []
        self._edit_mapping(source.root, old, new, depth=0)
        # The sort is stable, so an insertion in a child precedes its parent's at the same offset.
        self._replacements.sort(key=lambda replacement: (replacement.start, replacement.end))

    def render_text(self) -> str:
        """Return the edited text."""
        parts, offset = [], 0
        for start, end, text in self._replacements:
            parts += [self._source.text[offset:start], text]
            offset = max(offset, end)
        return "".join([*parts, self._source.text[offset:]])

    def get_original_line(self, line_number: int) -> int:
        """Return the line of the source that corresponds to `line_number` of the edited text."""
        shift = 0
        for start, end, text in self._replacements:
            first_line = self._source.get_line_number(start)
            if line_number < first_line + shift:
                break
            if line_number < first_line + shift + text.count("\n"):
                return first_line
            shift += text.count("\n") - (self._source.get_line_number(end) - first_line)
        return line_number - shift

    def _replace_span(self, start: int, end: int, text: str) -> None:
        self._replacements.append(_Replacement(start, end, text.replace("\n", self._newline)))

    def _edit_children(self, node: YamlNode, old: Any, new: Any, depth: int) -> bool:
        """Edit the children of `node`. Return False if `node` must be replaced instead."""
        if node.is_shared or old == new:
            return True
        if isinstance(old, dict) and isinstance(new, dict) and old and new:
            # In a list item, the first key shares its line with the dash.
            must_retain_first_key = node.is_block and not self._source.is_first_on_line(node)
            has_retained_key = node.is_block or not old.keys().isdisjoint(new)
            if has_retained_key and (next(iter(old)) in new or not must_retain_first_key):
                self._edit_mapping(node, old, new, depth)
                return True
        elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
            for child, old_item, new_item in zip(node.children, old, new, strict=True):
                if not self._edit_children(child, old_item, new_item, depth + 1):
                    self._replace_inline([child], format_flow(new_item))
            return True
        return _contains_shared_node(node)

    def _edit_mapping(
        self, node: YamlNode, old: dict[str, Any], new: dict[str, Any], depth: int
    ) -> None:
        entries = node.get_entries()
        removed_keys = set()
        for key, (key_node, value_node) in entries.items():
            if key not in new:
                if key in old and not _contains_shared_node(value_node):
                    removed_keys.add(key)
            elif not self._edit_children(value_node, old[key], new[key], depth + 1):
                if node.is_block:
                    lines = _format_block_entry(key, new[key], self._source.get_indent(key_node))
                    self._replace_lines(key_node, value_node, lines)
                else:
                    self._replace_inline([key_node, value_node], format_flow({key: new[key]})[1:-1])
        # Each new entry is inserted after the existing key that precedes it in `new`.
        additions: dict[str | None, dict[str, Any]] = {}
        previous_key = None
        for key, value in new.items():
            if key in entries:
                previous_key = key
            elif key not in old:
                additions.setdefault(previous_key, {})[key] = value
        if node.is_block:
            self._insert_block_entries(entries, additions, depth)
            for key in removed_keys:
                self._replace_lines(*entries[key], [])
        else:
            self._edit_flow_entries(entries, additions, removed_keys)

    def _insert_block_entries(
        self, entries: _Entries, additions: dict[str | None, dict[str, Any]], depth: int
    ) -> None:
        source = self._source
        first_key, _ = next(iter(entries.values()))
        indent = source.get_indent(first_key)
        for previous_key, values in additions.items():
            lines = []
            for key, value in values.items():
                entry_lines = _format_block_entry(key, value, indent)
                # As in a draft, a blank line precedes each top-level section and each command.
                is_section = len(entry_lines) > 1 and (depth == 0 or _is_command(value))
                lines += ["", *entry_lines] if is_section else entry_lines
            text = "".join(f"{line}\n" for line in lines)
            if previous_key is not None:
                offset = source.get_line_end(entries[previous_key][1].end)
                # Comments that are indented further belong to the previous entry.
                while re.match(f"{indent} +#", source.text[offset : source.get_line_end(offset)]):
                    offset = source.get_line_end(offset)
            elif source.is_first_on_line(first_key):
                offset, text = source.get_line_start(first_key.start), text.lstrip("\n")
            else:
                offset, text = first_key.start, text.lstrip() + indent
            self._replace_span(offset, offset, text)

    def _edit_flow_entries(
        self, entries: _Entries, additions: dict[str | None, dict[str, Any]], removed_keys: set[str]
    ) -> None:
        keys = list(entries)
        retained_indexes = [index for index, key in enumerate(keys) if key not in removed_keys]
        for previous_key, values in additions.items():
            text = format_flow(values)[1:-1]
            if previous_key is None:
                offset = entries[keys[retained_indexes[0]]][0].start
                self._replace_span(offset, offset, f"{text}, ")
            else:
                offset = entries[previous_key][1].end
                self._replace_span(offset, offset, f", {text}")
        for index, key in enumerate(keys):
            if key in removed_keys:
                self._replace_inline(list(entries[key]), "")
                key_before_comma = key if index < retained_indexes[-1] else keys[index - 1]
                matches = _COMMA_PATTERN.finditer(
                    self._source.text, entries[key_before_comma][1].end
                )
                start, end = next(match for match in matches if match[1]).span()
                # A comment must remain separated from the value before it.
                self._replace_span(start, end, " " if self._source.text[end] == "#" else "")

    def _replace_inline(self, nodes: list[YamlNode], text: str) -> None:
        """Replace the consecutive `nodes` with their comments, followed by `text`."""
        indent = self._source.get_indent(nodes[0])
        comments = self._source.list_comments(nodes, nodes[-1].end)
        comment_text = "".join(f" {comment}\n{indent}" for comment in comments)
        self._replace_span(nodes[0].start, nodes[-1].end, comment_text + text)

    def _replace_lines(self, key_node: YamlNode, value_node: YamlNode, lines: list[str]) -> None:
        """Replace an entry of a block mapping with its comments, followed by `lines`."""
        source = self._source
        indent = source.get_indent(key_node)
        if len(lines) == 1 and not value_node.is_block:
            self._replace_inline([key_node, value_node], lines[0].lstrip())
            return
        start, end = source.get_line_start(key_node.start), source.get_line_end(value_node.end)
        comments = source.list_comments([key_node, value_node], end)
        text = "".join(f"{line}\n" for line in [*(indent + item for item in comments), *lines])
        if text:
            self._replace_span(key_node.start, end, text.lstrip())
            return
        previous_start = source.get_line_start(max(start - 1, 0))
        next_line = source.text[end : source.get_line_end(end)]
        if not (source.text[previous_start:start].strip() or next_line.strip()):
            start = previous_start  # Leave one blank line instead of two.
        self._replace_span(start, end, "")


def _contains_shared_node(node: YamlNode) -> bool:
    return any(descendant.is_shared for descendant in node.iter_nodes())


def _is_command(value: Any) -> bool:
    return isinstance(value, dict) and "summary" in value


def _format_block_entry(key: str, value: Any, indent: str) -> list[str]:
    if key == "commands" and not indent and value:
        entries = (_format_block_entry(name, command, "  ") for name, command in value.items())
        return ["commands:", *(line for lines in entries for line in lines)]
    if key == "effects" and not (indent or value):
        return ["effects:"]  # Unlike `{}`, this remains valid if an entry below is uncommented.
    is_section = not indent and key in ("effects", "paging") and bool(value)
    return format_entry(key, value, indent, block_style=is_section or _is_command(value))
