"""Serializes the document model as Confluence storage XHTML."""

import re
from dataclasses import replace

from toil.errors import InvalidInputError
from toil.markup.element_reader import BARE, Shell
from toil.markup.element_writer import ElementWriter, create_shell
from toil.markup.model import Node
from toil.markup.storage_reader import PANEL_MACROS, USER_ATTRS
from toil.markup.syntax import PANEL_COLOURS, is_attachment
from toil.markup.xhtml import escape_xml, quote_attribute, wrap_cdata

_TASK_STATUS = re.compile(r"(?<=<ac:task-status>)[^<]*")
_TASK_SHELL = Shell(
    "<ac:task><ac:task-status></ac:task-status><ac:task-body>", "</ac:task-body></ac:task>"
)


def write_document(blocks: list[Node]) -> str:
    """Return the storage XHTML for `blocks`."""
    return _StorageWriter().write_blocks(blocks)


def _create_macro_shell(name: str, body: str = "ac:rich-text-body", **parameters: str) -> Shell:
    settings = "".join(
        f'<ac:parameter ac:name="{key}">{escape_xml(value)}</ac:parameter>'
        for key, value in parameters.items()
        if value
    )
    return Shell(
        f'<ac:structured-macro ac:name="{name}">{settings}<{body}>',
        f"</{body}></ac:structured-macro>",
    )


class _StorageWriter(ElementWriter):
    def create_block_shell(self, node: Node) -> Shell:
        match node.kind:
            case "panel" if node.arg in PANEL_MACROS:
                return _create_macro_shell(PANEL_MACROS[node.arg])
            case "panel":
                return _create_macro_shell("panel", bgColor=PANEL_COLOURS[node.arg])
            case "expand":
                return _create_macro_shell("expand", title=node.text)
            case "tasks":
                return create_shell("ac:task-list")
            case "item" if node.arg is not None:
                return _TASK_SHELL
        return super().create_block_shell(node)

    def prepare_children(self, node: Node) -> list[Node]:
        if node.kind == "item" and node.arg is not None and node.children:
            first, *rest = node.children
            if first.kind == "paragraph" and not first.shell:
                return [replace(first, shell=BARE), *rest]
        return super().prepare_children(node)

    def needs_separator(self, first: Node, second: Node) -> bool:
        return any(node.kind == "text" for node in (*first.children, *second.children))

    def set_task_state(self, opener: str, *, is_done: bool) -> str:
        return _TASK_STATUS.sub("complete" if is_done else "incomplete", opener)

    def write_new_code(self, node: Node) -> str:
        shell = node.shell
        if shell in (None, BARE):
            shell = _create_macro_shell("code", "ac:plain-text-body", language=node.arg)
        return f"{shell.opener}{wrap_cdata(node.text)}{shell.closer}"

    def write_new_atom(self, node: Node) -> str:
        if node.kind == "mention":
            scheme, _, user = node.arg.partition(":")
            if scheme not in USER_ATTRS:
                fix = "Write [@Name](accountid:ID), or on Data Center [@Name](username:NAME)."
                raise InvalidInputError(f"Confluence cannot mention {node.arg}.", fix)
            return f"<ac:link><ri:user {USER_ATTRS[scheme]}={quote_attribute(user)} /></ac:link>"
        alt = f" ac:alt={quote_attribute(node.text)}" if node.text else ""
        title = f" ac:title={quote_attribute(node.shell)}" if node.shell else ""
        target = "ri:attachment ri:filename" if is_attachment(node.arg) else "ri:url ri:value"
        return f"<ac:image{alt}{title}><{target}={quote_attribute(node.arg)} /></ac:image>"
