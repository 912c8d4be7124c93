"""Classifies and describes the elements of storage XHTML, without converting their content."""

from itertools import islice

from toil.markup.xhtml import BLOCK_NAMES, Element

MACROS = ("ac:structured-macro", "ac:macro")
CODE_MACROS = ("code", "noformat")
_BLOCKS = {*BLOCK_NAMES, "ac:task-list", "ac:layout", "ac:layout-section", "ac:layout-cell"}
_LABELS = {
    "a": "link",
    "ac:inline-comment-marker": "comment",
    "ac:layout-cell": "column",
    "ac:layout-section": "columns",
    "span": "style",
    "time": "date",
}
# Attributes that do not affect the displayed content.
_INERT = {"class", "rel", "target", "shape", "id", "local-id", "ac:local-id", "data-local-id"}
_HINT_ATTRS = (
    "ri:space-key",
    "ri:content-title",
    "ri:filename",
    "ri:value",
    "ac:anchor",
    "datetime",
    "href",
    "src",
)


def has_settings(element: Element, *expected: str) -> bool:
    """Return whether `element` has a significant attribute that is not in `expected`."""
    return bool(element.attrs and element.attrs.keys() - _INERT - {*expected})


def get_element_label(element: Element) -> str:
    """Return the placeholder label for `element`."""
    if element.name in MACROS:
        name = element.attrs.get("ac:name", "macro")
        # The column macro is not part of a layout.
        return f"{name}-macro" if name in ("column", "columns", "table", "decision") else name
    return _LABELS.get(element.name, element.name.rpartition(":")[2])


def collect_hint_parts(element: Element, skip: Element | None = None) -> list[str]:
    """Return the texts and attribute values that describe `element`, except those inside `skip`."""
    if element.name.startswith("#"):
        return [element.get_text()]
    attrs = element.attrs
    parts = [attrs[name] for name in _HINT_ATTRS if name in attrs]
    parts += [
        f"{name}={attrs[name]}" for name in ("colspan", "rowspan") if attrs.get(name, "1") != "1"
    ]
    if element.name == "ac:emoticon":
        parts.append(attrs.get("ac:emoji-fallback") or attrs.get("ac:name", ""))
    if element is not skip and element.name != "ac:adf-fallback":
        parts += [
            part for child in element.get_children() for part in collect_hint_parts(child, skip)
        ]
    return parts


def get_macro_body(element: Element) -> Element | None:
    """Return the descendant of the macro `element` that contains its blocks, or None."""
    if element.name == "ac:adf-extension" and (node := element.find_child("ac:adf-node")):
        return node.find_child("ac:adf-content")
    return element.find_child("ac:rich-text-body") if element.name in MACROS else None


def is_block(element: Element) -> bool:
    """Return whether `element` is a block element or a macro with a body."""
    if element.name in MACROS and element.attrs.get("ac:name") in CODE_MACROS:
        return True
    return element.name in _BLOCKS or (
        element.name[:3] == "ac:" and get_macro_body(element) is not None
    )


def unwrap_cell_content(element: Element) -> Element:
    """Return the unstyled `div` that wraps the content of the cell `element`, or the cell."""
    parts = list(islice(element.iterate_parts(), 2))
    is_wrapped = len(parts) == 1 and parts[0].name == "div" and not has_settings(parts[0])
    return parts[0] if is_wrapped else element
