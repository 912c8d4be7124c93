"""Parses Confluence storage XHTML into the document model."""

from collections.abc import Iterator

from toil.markup.element_reader import BARE, ElementReader, Shell
from toil.markup.model import Mark, Node, Wrapper, build_hint, create_placeholder_mark
from toil.markup.storage_elements import (
    CODE_MACROS,
    MACROS,
    collect_hint_parts,
    get_element_label,
    get_macro_body,
    has_settings,
    is_block,
    unwrap_cell_content,
)
from toil.markup.syntax import MARKS_BY_ELEMENT, PANELS_BY_COLOUR, is_attachment
from toil.markup.xhtml import Element, parse_xhtml

PANEL_MACROS = {"NOTE": "info", "TIP": "tip", "WARNING": "note", "CAUTION": "warning"}
USER_ATTRS = {"accountid": "ri:account-id", "userkey": "ri:userkey", "username": "ri:username"}
_PANELS = {macro: name for name, macro in PANEL_MACROS.items()}


def read_document(
    storage: str, names: dict[str, str] | None = None, *, is_streaming: bool = False
) -> Iterator[Node]:
    """Yield each block of `storage` as soon as it is complete.

    `names` maps "accountid:ID" to a user's name. `is_streaming` is as for `ElementReader`.
    """
    return _StorageReader(names or {}, is_streaming).read_blocks(parse_xhtml(storage))


class _StorageReader(ElementReader):
    def __init__(self, names: dict[str, str], is_streaming: bool) -> None:
        super().__init__(is_streaming=is_streaming)
        self._names = names

    def is_block(self, element: Element) -> bool:
        return is_block(element)

    def is_paragraph(self, element: Element) -> bool:
        return element.name == "p" and not any(map(is_block, element.children))

    def is_valid_code_content(self, element: Element) -> bool:
        if element.name == "code" and not has_settings(element):
            return all(map(self.is_valid_code_content, element.children))
        return element.name in ("#text", "#cdata", "br")

    def has_style(self, element: Element) -> bool:
        return any(name == "style" or "colour" in name for name in element.attrs)

    def get_body(self, element: Element) -> Element:
        return (
            unwrap_cell_content(element)
            if element.name in ("td", "th")
            else get_macro_body(element) or element
        )

    def describe_box(self, element: Element, shell: Shell) -> tuple[str, str]:
        key = self.keys.create_key(
            get_element_label(element), shell.opener + shell.closer + shell.separator
        )
        return key, build_hint(
            *collect_hint_parts(element, skip=get_macro_body(element) or element)
        )

    def read_bare_text(self, elements: list[Element]) -> Iterator[Node]:
        # With no text between them, each macro or image is a block.
        are_blocks = all(
            element.is_spacing or element.name in (*MACROS, "ac:image") for element in elements
        )
        for group in [[element] for element in elements] if are_blocks else [elements]:
            yield from super().read_bare_text(group)

    def read_supported_block(self, element: Element) -> Node | None:
        if element.name == "ac:task-list":
            return self._read_tasks(element)
        if element.name in MACROS:
            return self._read_macro(element)
        return super().read_supported_block(element)

    def _read_macro(self, macro: Element) -> Node | None:
        name = macro.attrs.get("ac:name", "")
        parameters = {
            child.attrs.get("ac:name", ""): child.get_text()
            for child in macro.children
            if child.name == "ac:parameter"
        }
        if name in CODE_MACROS:
            body, language = macro.find_child("ac:plain-text-body"), parameters.pop("language", "")
            return Node(
                "code",
                text=body.get_text() if body else "",
                arg=language,
                shell=Shell(*macro.get_shell(body)) if body else BARE,
                hidden=f"code block {' and '.join(parameters)}" if parameters else "",
            )
        panel = _PANELS.get(name)
        if name == "panel":
            panel = PANELS_BY_COLOUR.get(parameters.pop("bgColor", "").lower())
        if panel and not parameters and (body := get_macro_body(macro)):
            shell = Shell(*macro.get_shell(body))
            return Node("panel", self.stream_children(body), arg=panel, shell=shell)
        return None

    def _read_tasks(self, element: Element) -> Node | None:
        is_valid = False
        for index, part in enumerate(element.iterate_parts()):
            is_task = part.name == "ac:task" and part.find_child("ac:task-body") is not None
            if not (is_valid := is_task or (index > 0 and part.name == "ac:task-list")):
                break
        items = self.read_items(element, self._read_task)
        return Node("tasks", self.collect_children(items, element)) if is_valid else None

    def _read_task(self, task: Element) -> Node:
        body, status = task.find_child("ac:task-body") or task, task.find_child("ac:task-status")
        is_done = status is not None and status.get_text().strip() == "complete"
        shell = Shell(*task.get_shell(body))
        return Node("item", self.read_children(body), arg=is_done, source=task.span, shell=shell)

    def read_wrapper(self, element: Element) -> Wrapper | None:
        name, url = element.name, element.attrs.get("href", "")
        if (name in MARKS_BY_ELEMENT or name == "span") and not has_settings(element):
            return Wrapper(MARKS_BY_ELEMENT.get(name), *element.get_shell())
        is_macro = ":" in name and name != "ac:inline-comment-marker"
        if is_macro or element.inner_start == element.inner_end or is_block(element):
            return None
        shell = element.get_shell()
        if name == "a" and url and not has_settings(element, "href", "title"):
            return Wrapper(Mark("link", url, element.attrs.get("title", "")), *shell, url)
        if not element.get_text().strip() or (name == "a" and element.get_text() == url):
            return None
        key = self.keys.create_key(get_element_label(element), shell[0])
        return Wrapper(create_placeholder_mark(key, build_hint(url), shell), *shell)

    def read_atom(self, element: Element) -> Node:
        if node := self._read_mention(element) or _read_image(element):
            return node
        key = self.keys.create_key(get_element_label(element), element.raw)
        return Node(
            "placeholder", text=build_hint(*dict.fromkeys(collect_hint_parts(element))), arg=key
        )

    def _read_mention(self, element: Element) -> Node | None:
        parts = element.list_parts()
        if element.name == "ac:link" and len(parts) == 1 and parts[0].name == "ri:user":
            for scheme, attribute in USER_ATTRS.items():
                if user := parts[0].attrs.get(attribute):
                    target = f"{scheme}:{user}"
                    name = user if scheme == "username" else self._names.get(target, "")
                    return Node("mention", text=name, arg=target)
        return None


def _read_image(element: Element) -> Node | None:
    parts = element.list_parts()
    if element.name != "ac:image" or len(parts) != 1 or parts[0].list_parts():
        return None
    file, url = parts[0].attrs.get("ri:filename"), parts[0].attrs.get("ri:value")
    if not (image_source := file or url) or is_attachment(image_source) != bool(file):
        return None
    hidden = "image size" if has_settings(element, "ac:alt") else ""
    return Node("image", text=element.attrs.get("ac:alt", ""), arg=image_source, hidden=hidden)
