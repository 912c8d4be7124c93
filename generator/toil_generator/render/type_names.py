"""Identifies object schemas and names the types that are generated for them."""

from collections.abc import Hashable

from toil_generator.api.schemas import TypeSchema

# Merging overlapping compositions can create exponentially many objects, of exponential size.
_MAX_MERGE_COUNT = 64
_MAX_MERGED_OBJECT_COUNT = 1000


def shorten_reference(ref: str) -> str:
    """Return `Pod` for a `ref` such as `io.k8s.api.core.v1.Pod` or `common.yaml#/Pod`."""
    file_name, _, pointer = ref.rpartition("#")
    name = (pointer or file_name.rpartition(".")[0]).rpartition("/")[2]
    return name.rpartition(".")[2] if name.count(".") > 2 else name


class StructureIndex:
    """Assigns equal keys to objects that are merged from the same parts.

    Flattening creates a new schema for a field that several parts have. In a recursive schema it
    does so at every level, so a traversal that compared schemas by identity would never end.
    """

    def __init__(self) -> None:
        self._merged_keys: set[Hashable] = set()

    def get_key(self, flat: TypeSchema) -> Hashable | None:
        """Return the key of the object `flat`, or None if it is too complex to get a type."""
        if flat.ref:
            return flat.ref
        parts = [
            _collect_parts(schema) for schema in (*flat.fields.values(), flat.values) if schema
        ]
        merge_count = max((count for _, count in parts), default=0)
        key = (tuple(flat.fields), tuple(flat.required), tuple(leaves for leaves, _ in parts))
        if merge_count > _MAX_MERGE_COUNT:
            return None
        if merge_count > 1 and key not in self._merged_keys:
            if len(self._merged_keys) >= _MAX_MERGED_OBJECT_COUNT:
                return None
            self._merged_keys.add(key)
        return key


def _collect_parts(schema: TypeSchema) -> tuple[frozenset[TypeSchema], int]:
    """Return the schemas from which `schema` is merged, and the number of merges."""
    pending, leaves, merges = [schema], set(), set()
    while pending:
        current = pending.pop()
        parts = [*current.any_of, *current.all_of]
        if not parts or current.ref or current.fields or current.type:
            leaves.add(current)
        elif current not in merges:
            merges.add(current)
            pending += parts
    return frozenset(leaves), len(merges)
