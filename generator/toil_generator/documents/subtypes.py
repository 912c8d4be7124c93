"""Finds the schemas that a discriminator selects, which a document often leaves implicit."""

from collections.abc import Iterator
from functools import cached_property

from toil_generator.documents.references import DocumentNode, ReferenceResolver

# The keys with which a subtype specifies the discriminator's value, if that is not its name.
_TAG_KEYS = ("x-ms-discriminator-value", "x-discriminator-value")


class SubtypeFinder:
    """Finds subtypes among the named schemas of the main document of `resolver`."""

    def __init__(self, resolver: ReferenceResolver) -> None:
        self._resolver = resolver

    def find_subtypes(self, node: DocumentNode) -> dict[str, DocumentNode]:
        """Return a `$ref` node for each value of the discriminator of the schema `node`.

        Without `oneOf` or `anyOf`, the schemas that extend `node` through `allOf` are included.
        """
        references = {
            value: self._qualify_name(target.value)
            for value, target in node.get_child("discriminator").get_child("mapping").list_entries()
            if isinstance(target.value, str)
        }
        subtypes = {
            value: DocumentNode({"$ref": reference}, node.file)
            for value, reference in references.items()
        }
        if "oneOf" in node.value or "anyOf" in node.value:
            return subtypes
        for name, schema in self._iter_hierarchy(node, include_root=not references):
            reference = self._qualify_name(name)
            if reference not in references.values():
                tag = next(filter(None, map(schema.get_string, _TAG_KEYS)), name)
                subtypes.setdefault(tag, DocumentNode({"$ref": reference}))
        return subtypes

    def _qualify_name(self, name: str) -> str:
        """Return the reference for `name`, which is a schema's name or already a reference."""
        pointer, schemas = self._resolver.get_named_schemas()
        if schemas.get_value(name) is None:
            return name
        return f"{pointer}/{name.replace('~', '~0').replace('/', '~1').replace('%', '%25')}"

    def _iter_hierarchy(
        self, node: DocumentNode, include_root: bool
    ) -> Iterator[tuple[str, DocumentNode]]:
        """Yield the names and schemas of the descendants of `node`, and optionally its own."""
        _, schemas = self._resolver.get_named_schemas()
        root_name = self._names_by_identity.get(id(node.value))
        names = [root_name] if root_name else []
        for name in names:
            names += [child for child in self._children.get(name, []) if child not in names]
        for name in names if include_root and len(names) > 1 else names[1:]:
            yield name, schemas.get_child(name)

    @cached_property
    def _names_by_identity(self) -> dict[int, str]:
        """Map the `id` of each named schema, and of its inline `allOf` parts, to its name."""
        return {
            id(part.value): name
            for name, schema in self._resolver.get_named_schemas()[1].list_entries()
            for part in (schema, *schema.get_child("allOf").list_items())
        }

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        """Map the name of each schema to the names of those that have it in their `allOf`."""
        pointer, schemas = self._resolver.get_named_schemas()
        children: dict[str, list[str]] = {}
        for name, schema in schemas.list_entries():
            for part in schema.get_child("allOf").list_items():
                parent_name = part.get_string("$ref").removeprefix(f"{pointer}/")
                children.setdefault(parent_name, []).append(name)
        return children
