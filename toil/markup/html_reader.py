"""Parses HTML from Azure DevOps and other rich-text editors into the document model."""

import re
from collections.abc import Iterator
from typing import cast

from toil.markup.element_reader import ElementReader, Shell
from toil.markup.html_parser import HTML_BLOCK_NAMES, VOID_NAMES, HtmlElement, parse_html
from toil.markup.html_styles import format_styles, get_significant_styles
from toil.markup.model import (
    Mark,
    Node,
    Wrapper,
    build_hint,
    create_paragraph,
    create_placeholder_mark,
)
from toil.markup.syntax import MARKS_BY_ELEMENT, PANELS_BY_COLOUR
from toil.markup.xhtml import HEADINGS, Element

MENTION_ATTRIBUTE = "data-vss-mention"
# Version 1.0 is a reference to a work item or a pull request.
USER_MENTION_PREFIX = "version:2.0,"
_TASK_BOX = re.compile(r"\[([ xX])\] ")

_MARKS_BY_STYLE = {
    "font-weight": Mark("strong"),
    "font-style": Mark("em"),
    "text-decoration:underline": Mark("underline"),
    "text-decoration:line-through": Mark("strike"),
}
# Elements that have no meaning apart from their style.
_NEUTRAL_INLINE_NAMES = {"a", "font", "label", "nobr", "span"}
_NEUTRAL_BLOCK_NAMES = {
    *("article", "body", "div", "figcaption", "figure", "footer", "header", "html", "main", "p"),
    "section",
}
_EMBEDDED_NAMES = {"audio", "colgroup", "iframe", "object", "select", "svg", "textarea", "video"}
_LABELS = {"a": "link", "font": "style", "img": "image", "span": "style"}


def read_document(html: str) -> list[Node]:
    """Return the blocks of `html`."""
    return list(_HtmlReader().read_blocks(parse_html(html)))


class _HtmlReader(ElementReader):
    def is_block(self, element: Element) -> bool:
        return cast(HtmlElement, element).is_block

    def preserves_newlines(self, element: Element) -> bool:
        return cast(HtmlElement, element).preserves_newlines

    def has_style(self, element: Element) -> bool:
        return bool(get_significant_styles(element))

    def _is_neutral(self, element: Element) -> bool:
        """Whether the block `element` only groups its content."""
        return element.name in _NEUTRAL_BLOCK_NAMES or (
            _is_neutral_inline(element) or _is_unbolded(element)
        )

    def is_paragraph(self, element: Element) -> bool:
        blocks = list(filter(self.is_block, element.children))
        is_styled_group = bool(blocks) and self.has_style(element)
        return (
            self._is_neutral(element)
            and not is_styled_group
            and all(map(self.is_paragraph, blocks))
        )

    def is_valid_code_content(self, element: Element) -> bool:
        if element.name in ("#text", "#comment", "br"):
            return True
        is_formatting = element.name in MARKS_BY_ELEMENT or self._is_neutral(element)
        return is_formatting and all(map(self.is_valid_code_content, element.children))

    def describe_box(self, element: Element, shell: Shell) -> tuple[str, str]:
        key = self.keys.create_key(_get_label(element), shell.opener)
        spans = (
            f"{name}={element.attrs[name]}"
            for name in ("colspan", "rowspan")
            if element.attrs.get(name, "1") != "1"
        )
        return key, build_hint(
            *spans, element.attrs.get("href"), format_styles(get_significant_styles(element))
        )

    def read_block(self, element: Element) -> Iterator[Node]:
        is_group = self._is_neutral(element) and any(map(self.is_block, element.children))
        if is_group and not self.has_style(element):
            return self.read_group(element)
        return super().read_block(element)

    def read_supported_block(self, element: Element) -> Node | None:
        name = element.name
        if name in HEADINGS:
            return Node("heading", self.read_inline(element.children), arg=HEADINGS[name])
        if name in _NEUTRAL_BLOCK_NAMES and not any(map(self.is_block, element.children)):
            return create_paragraph(self.read_inline(element.children))
        if name == "blockquote":
            styles = get_significant_styles(element)
            if len(styles) == 1 and (
                panel := PANELS_BY_COLOUR.get(styles.get("background-color", ""))
            ):
                return Node("panel", self.read_children(element), arg=panel)
        if name == "details" and (details := self._read_details(element)):
            return details
        if name == "ul" and _is_task_list(element):
            return Node("tasks", list(self.read_items(element, self._read_task)))
        return super().read_supported_block(element)

    def _read_details(self, element: Element) -> Node | None:
        """The title is part of the placeholder, as it is for an expand macro."""
        summary = next(element.iterate_parts(), None)
        if not summary or summary.name != "summary" or not summary.has_only_parts("#text"):
            return None
        blocks = self.read_blocks(element.children[element.children.index(summary) + 1 :])
        shell = Shell(element.document[element.start : summary.end], element.get_shell()[1])
        key = self.keys.create_key("details", shell.opener)
        return Node("box", list(blocks), build_hint(summary.get_text()), key, shell=shell)

    def _read_task(self, element: Element) -> Node:
        text = element.children[0]
        is_done = text.raw[1] != " "
        # The checkbox becomes part of the item's opening markup.
        text.start = element.inner_start = text.start + len("[ ] ")
        if text.start == text.end:
            del element.children[0]
        item = self.read_item(element)
        item.arg = is_done
        return item

    def read_wrapper(self, element: Element) -> Wrapper | None:
        name, attrs = element.name, element.attrs
        if name in VOID_NAMES or name in _EMBEDDED_NAMES or MENTION_ATTRIBUTE in attrs:
            return None
        shell = element.get_shell()
        if name == "a" and (url := attrs.get("href", "").strip()):
            if not _has_content(element):
                return None
            return Wrapper(Mark("link", url, attrs.get("title", "")), *shell, url)
        styles = get_significant_styles(element)
        if name not in HTML_BLOCK_NAMES:
            styles.pop("text-align", None)
        is_neutral = name in HTML_BLOCK_NAMES or self._is_neutral(element)
        marks = {_get_style_mark(*declaration) for declaration in styles.items()}
        if not is_neutral:
            marks.add(MARKS_BY_ELEMENT.get(name))
        if len(marks) == 1 and None not in marks:
            return Wrapper(marks.pop(), *shell)
        if not marks or not _has_content(element):
            return Wrapper(None, *shell)
        key = self.keys.create_key(_get_label(element), shell[0])
        native = (shell[0], f"</{name}>")
        return Wrapper(
            create_placeholder_mark(key, build_hint(format_styles(styles)), native), *shell
        )

    def read_atom(self, element: Element) -> Node:
        attrs = element.attrs
        mention, source_url = attrs.get(MENTION_ATTRIBUTE, ""), attrs.get("src", "").strip()
        user_id = mention.removeprefix(USER_MENTION_PREFIX)
        if user_id and user_id != mention:
            name = element.get_text().strip().removeprefix("@")
            return Node("mention", text=name, arg=f"identity:{user_id}")
        # The URL of an embedded image is its data, which is not useful in Markdown.
        source_url = "" if source_url.lower().startswith("data:") else source_url
        if element.name == "img" and source_url:
            has_size = re.search(r"(?i)\b(?:width|height)\s*[=:]", element.raw)
            hidden = "image size" if has_size else ""
            return Node("image", text=attrs.get("alt", ""), arg=source_url, hidden=hidden)
        description = build_hint(
            element.get_text(), attrs.get("alt"), attrs.get("href"), source_url
        )
        return Node(
            "placeholder",
            text=description,
            arg=self.keys.create_key(_get_label(element), element.raw),
        )


def _get_label(element: Element) -> str:
    return _LABELS.get(element.name, element.name.rpartition(":")[2])


def _get_style_mark(name: str, value: str) -> Mark | None:
    return _MARKS_BY_STYLE.get(name) or _MARKS_BY_STYLE.get(f"{name}:{value}")


def _is_neutral_inline(element: Element) -> bool:
    # Office adds elements in custom namespaces, such as `o:p`.
    is_link = "href" in element.attrs or MENTION_ATTRIBUTE in element.attrs
    return (element.name in _NEUTRAL_INLINE_NAMES and not is_link) or ":" in element.name


def _is_unbolded(element: Element) -> bool:
    """Return whether `element` is the non-bold `b` that Google Docs wraps copied text in."""
    style = element.attrs.get("style", "")
    return element.name in ("b", "strong") and bool(re.search(r"font-weight:\s*normal", style))


def _has_content(element: Element) -> bool:
    """Whether Markdown shows anything for the descendants of `element`."""
    return any(
        bool(child.get_text().strip())
        if child.name == "#text"
        else child.name == "img" or (child.name != "#comment" and _has_content(child))
        for child in element.children
    )


def _is_task_list(element: Element) -> bool:
    """Return whether every item of `element` starts with a checkbox, since HTML has no tasks."""
    return element.has_only_parts("li") and all(
        _TASK_BOX.match(item.document, item.inner_start, item.inner_end)
        for item in element.iterate_parts()
    )
