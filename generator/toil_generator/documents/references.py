"""Resolves `$ref` within a document and to files in its directory, but never over the network."""

from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from toil_generator.documents.loader import read_document

_MAX_REFERENCE_CHAIN = 50


class DocumentNode(NamedTuple):
    """A `value` in a document, with accessors that tolerate missing keys and wrong types.

    `file` is the file that contains the value, relative to the main document's directory. It is
    empty for the main document.
    """

    value: Any
    file: str = ""

    def get_value(self, key: str) -> Any:
        """Return the value at `key`, or None if it is missing."""
        return self.value.get(key) if isinstance(self.value, dict) else None

    def get_child(self, key: str) -> "DocumentNode":
        """Return the node at `key`, whose value is None if it is missing."""
        return DocumentNode(self.get_value(key), self.file)

    def get_string(self, key: str) -> str:
        """Return the scalar at `key` as a string, or an empty string if there is none."""
        value = self.get_value(key)
        return "" if value is None or isinstance(value, dict | list) else str(value)

    def get_strings(self, key: str) -> list[str]:
        """Return the strings at `key`, whose value may be a list or a single string."""
        value = self.get_value(key)
        items = value if isinstance(value, list) else [value]
        return [item for item in items if isinstance(item, str)]

    def list_entries(self) -> "list[tuple[str, DocumentNode]]":
        """Return the entries sorted by key, or an empty list if this is not a mapping."""
        keys = sorted(self.value) if isinstance(self.value, dict) else []
        return [(key, DocumentNode(self.value[key], self.file)) for key in keys]

    def list_items(self) -> "list[DocumentNode]":
        """Return the items, or an empty list if this is not a list."""
        items = self.value if isinstance(self.value, list) else []
        return [DocumentNode(item, self.file) for item in items]


class ReferenceResolver:
    """Resolves the references in `document`, whose file is `path`, or None if it has no file.

    A reference is appended to `broken_references` every time that it cannot be resolved.
    """

    def __init__(self, document: Any, path: Path | None) -> None:
        self._path = path.resolve() if path else None
        self._documents_by_file: dict[str, Any] = {"": document}
        self.broken_references: list[str] = []

    def resolve_node(self, node: DocumentNode) -> DocumentNode:
        """Follow the chain of references from `node`, merging in the siblings of each `$ref`."""
        for _ in range(_MAX_REFERENCE_CHAIN):
            if not isinstance(node.get_value("$ref"), str):
                return node
            siblings = {key: value for key, value in node.value.items() if key != "$ref"}
            _, node = self.resolve_reference(node)
            if siblings and isinstance(node.value, dict):
                node = DocumentNode(node.value | siblings, node.file)
        self.broken_references.append(node.get_string("$ref"))
        return DocumentNode(None)

    def resolve_reference(self, node: DocumentNode) -> tuple[str, DocumentNode]:
        """Return the canonical `file#pointer` of the `$ref` in `node`, and its target.

        The target's value is None if the reference is broken.
        """
        reference = node.value["$ref"]
        relative_path, _, pointer = reference.partition("#")
        file = self._load_file(unquote(relative_path), node.file) if relative_path else node.file
        pointer = unquote(pointer)
        value = None if file is None else _resolve_pointer(self._documents_by_file[file], pointer)
        if value is None:
            self.broken_references.append(reference)
        return f"{file}#{pointer}", DocumentNode(value, file or "")

    def get_named_schemas(self) -> tuple[str, DocumentNode]:
        """Return the pointer to the main document's named schemas, and the node that has them."""
        document = DocumentNode(self._documents_by_file[""])
        if document.get_value("swagger"):
            return "#/definitions", document.get_child("definitions")
        return "#/components/schemas", document.get_child("components").get_child("schemas")

    def _load_file(self, relative_path: str, referring_file: str) -> str | None:
        """Load the file at `relative_path`. Return its name, or None if it may not be read."""
        if self._path is None or "://" in relative_path or "\0" in relative_path:
            return None
        directory = self._path.parent
        path = (directory / Path(referring_file).parent / relative_path).resolve()
        if path == self._path:
            return ""
        if not (path.is_relative_to(directory) and path.is_file()):
            return None
        file = path.relative_to(directory).as_posix()
        if file not in self._documents_by_file:
            self._documents_by_file[file] = read_document(str(path))
        return file


def _resolve_pointer(value: Any, pointer: str) -> Any:
    """Return the part of `value` at the JSON Pointer `pointer`, or None if there is none."""
    if pointer and not pointer.startswith("/"):
        return None
    for escaped_key in pointer.split("/")[1:]:
        key = escaped_key.replace("~1", "/").replace("~0", "~")
        if isinstance(value, dict):
            value = value.get(key)
        elif isinstance(value, list) and key.isdecimal() and int(key) < len(value):
            value = value[int(key)]
        else:
            return None
    return value
