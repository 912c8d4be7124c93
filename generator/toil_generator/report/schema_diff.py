"""Compares two versions of a schema at every depth.

The result is a graph with one node for each pair of schemas, so a recursive schema terminates, and
a schema that many operations share is compared once.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from toil_generator.api.schemas import TypeTable
from toil_generator.report import schema_rules
from toil_generator.report.alternatives import Alternative, Conjunction, SchemaExpander
from toil_generator.report.findings import FindingKind
from toil_generator.report.pairing import pair_alternatives
from toil_generator.report.schema_rules import Direction, SchemaChange, format_alternative

# The steps of a path, apart from `.name`, which leads to a field.
ITEMS_STEP = "[]"
VALUES_STEP = ".*"


class SchemaEdge(NamedTuple):
    """A nested value: the `step` that leads to it, and its `old` and `new` schemas."""

    step: str
    old: Conjunction
    new: Conjunction


@dataclass(eq=False, slots=True)
class SchemaDiff:
    """The `changes` to a value and to the presence of its fields, and its nested values.

    `has_changes` is true if this node, or any that is reachable from it, has a change.
    """

    changes: list[SchemaChange] = field(default_factory=list)
    children: "dict[SchemaEdge, SchemaDiff]" = field(default_factory=dict)
    edges_by_step: dict[str, list[SchemaEdge]] = field(default_factory=dict)
    parents: "list[SchemaDiff]" = field(default_factory=list)
    has_changes: bool = False

    def list_edges(self, step: str) -> list[SchemaEdge]:
        """Return the edges for `step`, or those for additional properties if it has none."""
        return self.edges_by_step.get(step) or self.edges_by_step.get(VALUES_STEP, [])

    def iter_changes(self) -> Iterator[SchemaChange]:
        """Yield the changes at every depth. A shared schema is reported at its shortest path."""
        # Storing each node's parent instead of its path keeps a long chain of references linear.
        origins: dict[SchemaDiff, tuple[SchemaDiff, str] | None] = {self: None}
        pending = deque([self])
        while pending:
            node = pending.popleft()
            if node.changes:
                steps, origin = [], origins[node]
                while origin:
                    steps.append(origin[1])
                    origin = origins[origin[0]]
                yield from add_path_prefix("".join(reversed(steps)), node.changes)
            for edge, child in node.children.items():
                if child.has_changes and child not in origins:
                    origins[child] = node, edge.step
                    pending.append(child)


def add_path_prefix(prefix: str, changes: Sequence[SchemaChange]) -> list[SchemaChange]:
    """Return `changes` with `prefix` at the start of each path."""
    return [change._replace(path=prefix + change.path) for change in changes]


class SchemaComparer:
    """Compares schemas in `old_types` with schemas in `new_types`, as used in `direction`.

    If `may_omit_fields` is true, an object that lists no fields has not lost its previous ones.
    """

    def __init__(
        self,
        old_types: TypeTable,
        new_types: TypeTable,
        direction: Direction,
        *,
        may_omit_fields: bool = False,
    ) -> None:
        self._old_expander = SchemaExpander(old_types)
        self._new_expander = SchemaExpander(new_types)
        self._direction: Direction = direction
        self._may_omit_fields = may_omit_fields
        self._nodes: dict[tuple[tuple[Conjunction, ...], ...], SchemaDiff] = {}
        self._pending: list[tuple[SchemaDiff, list[Alternative], list[Alternative]]] = []

    def compare_schemas(self, old: Conjunction, new: Conjunction) -> SchemaDiff:
        """Return the differences between a value of the schemas `old` and one of `new`."""
        root = self._get_node(old, new)
        while self._pending:
            node, old_alternatives, new_alternatives = self._pending.pop()
            results = dict.fromkeys(self._compare_unions(old_alternatives, new_alternatives))
            for result in results:
                if isinstance(result, SchemaChange):
                    node.changes.append(result)
                else:
                    node.children[result] = self._get_node(result.old, result.new)
                    node.children[result].parents.append(node)
                    node.edges_by_step.setdefault(result.step, []).append(result)
            if node.changes or any(child.has_changes for child in node.children.values()):
                _mark_changed(node)
        return root

    def _get_node(self, old: Conjunction, new: Conjunction) -> SchemaDiff:
        unions = (
            self._old_expander.list_alternatives(old),
            self._new_expander.list_alternatives(new),
        )
        key = tuple(tuple(alternative.parts for alternative in union) for union in unions)
        if key not in self._nodes:
            self._nodes[key] = SchemaDiff()
            self._pending.append((self._nodes[key], *unions))
        return self._nodes[key]

    def _compare_unions(
        self, old: list[Alternative], new: list[Alternative]
    ) -> Iterator[SchemaChange | SchemaEdge]:
        yield from schema_rules.compare_types(old, new, self._direction)
        if self._direction == "request":
            yield from self._compare_request_unions(old, new)
        else:
            yield from self._compare_response_unions(old, new)

    def _compare_request_unions(
        self, old: list[Alternative], new: list[Alternative]
    ) -> Iterator[SchemaChange | SchemaEdge]:
        paired = set()
        for old_option, new_option, is_counterpart in pair_alternatives(old, new):
            paired.add(new_option)
            results = [
                *schema_rules.compare_request_values(old_option, new_option),
                *self._compare_nested_values(old_option, new_option),
            ]
            if is_counterpart or not any(map(_is_breaking, results)):
                yield from results
            else:
                predicate = f"no longer accepts {format_alternative(old_option)}"
                yield SchemaChange(FindingKind.BREAKING, predicate)
        for option in _list_unpaired(new, paired):
            yield SchemaChange(FindingKind.NEW, f"now also accepts {format_alternative(option)}")

    def _compare_response_unions(
        self, old: list[Alternative], new: list[Alternative]
    ) -> Iterator[SchemaChange | SchemaEdge]:
        paired = set()
        for new_option, old_option, is_counterpart in pair_alternatives(new, old):
            if is_counterpart:
                paired.add(old_option)
                yield from schema_rules.compare_response_values(old_option, new_option)
                yield from self._compare_nested_values(old_option, new_option)
            elif old_option.type:
                yield SchemaChange(
                    FindingKind.NEW, f"can now also be {format_alternative(new_option)}"
                )
        for option in _list_unpaired(old, paired):
            yield SchemaChange(FindingKind.OTHER, f"can no longer be {format_alternative(option)}")

    def _compare_nested_values(
        self, old: Alternative, new: Alternative
    ) -> Iterator[SchemaChange | SchemaEdge]:
        if old.type != new.type:
            return
        if old.type == "array":
            yield SchemaEdge(ITEMS_STEP, old.items, new.items)
            return
        old_fields, new_fields = old.fields, new.fields
        is_free_form = not (old_fields or old.list_values("additionalProperties"))
        if old.values or (new.values and is_free_form):
            yield SchemaEdge(VALUES_STEP, old.values, new.values)
        if self._may_omit_fields and not new_fields:
            return
        old_presence = self._get_field_presence(old, self._old_expander)
        new_presence = self._get_field_presence(new, self._new_expander)
        for name in sorted(old_presence.keys() | new_presence.keys()):
            was_required, is_required = old_presence.get(name), new_presence.get(name)
            if name not in old_fields and is_required is None:
                continue  # It was only listed under `required`.
            if name in old_fields and name not in new_fields:
                is_required = None
            yield from schema_rules.compare_field(name, was_required, is_required, self._direction)
            if name in old_fields and None not in (was_required, is_required):
                yield SchemaEdge(f".{name}", old_fields[name], new_fields[name])

    def _get_field_presence(self, parent: Alternative, expander: SchemaExpander) -> dict[str, bool]:
        """Return whether each field of `parent` is required, for those sent in this direction."""
        required = parent.required
        presence = dict.fromkeys(required, True)
        for name, schemas in parent.fields.items():
            presence[name] = name in required
            if all(map(self._is_excluded, expander.list_alternatives(schemas))):
                del presence[name]
        return presence

    def _is_excluded(self, alternative: Alternative) -> bool:
        if self._direction == "request":
            return any(part.read_only for part in alternative.parts)
        return bool(alternative.list_values("writeOnly"))


def _is_breaking(result: SchemaChange | SchemaEdge) -> bool:
    return isinstance(result, SchemaChange) and result.kind == FindingKind.BREAKING


def _list_unpaired(union: list[Alternative], paired: set[Alternative]) -> list[Alternative]:
    """Return the members of `union` not in `paired`, except those reported as a changed type."""
    paired_types = {alternative.type for alternative in paired}
    return [option for option in union if option not in paired and option.type in paired_types]


def _mark_changed(node: SchemaDiff) -> None:
    """Set `has_changes` on `node` and on every node from which it is reachable."""
    pending = [node]
    while pending:
        node = pending.pop()
        if not node.has_changes:
            node.has_changes = True
            pending += node.parents
