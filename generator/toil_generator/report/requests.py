"""Reports how changes to an operation's request affect a command that calls it."""

from collections.abc import Iterable, Iterator

from toil.registry.model import Binding
from toil_generator.compiler.functions import CallVariant
from toil_generator.compiler.targets import RequestTarget, RequestTargets, TargetError
from toil_generator.report.findings import (
    Finding,
    FindingKind,
    format_cli_input,
    format_code,
    format_code_list,
)
from toil_generator.report.functions import iter_request_changes
from toil_generator.report.operation_diff import OperationDiff
from toil_generator.report.schema_rules import SchemaChange
from toil_generator.report.sent_values import iter_sent_changes, list_target_diffs
from toil_generator.report.usage import OperationUsage


class RequestComparison:
    """Compares the request that `usage` sends with the one that `diff.new` accepts.

    `supplied_keys` contains the keys of the parameters that the service adds to every request.
    """

    def __init__(self, usage: OperationUsage, diff: OperationDiff, supplied_keys: set[str]) -> None:
        self._usage = usage
        self._diff = diff
        self._label = format_code(diff.new.label)
        self._old_targets = RequestTargets(diff.old)
        self._new_targets = RequestTargets(diff.new)
        self._old_by_key = _index_targets(self._old_targets)
        self._new_by_key = _index_targets(self._new_targets)
        self._managed_keys = supplied_keys | usage.function.variant.get_managed_keys()
        self._bindings = self._resolve_bindings()
        # The binding of each target, and one for each object that contains a bound target.
        self._bindings_by_name = {
            ".".join((target.root, *target.keys[:length])): binding
            for target, binding in self._bindings.items()
            for length in range(len(target.keys) + 1)
        }
        self._newly_required_keys = {
            key
            for key, target in self._new_by_key.items()
            if target.required and not (key in self._old_by_key and self._old_by_key[key].required)
        }

    def iter_findings(self) -> Iterator[Finding]:
        """Yield the request's removed, narrowed, newly required and new optional inputs."""
        for target, binding in self._bindings.items():
            yield from self._compare_bound_target(target, binding)
        bindings_by_key = {
            target.top_level_key: binding for target, binding in self._bindings.items()
        }
        for key in sorted(self._newly_required_keys - self._managed_keys):
            yield from self._check_required_target(self._new_by_key[key], bindings_by_key.get(key))
        if self._usage.bindings is None:
            yield from self._compare_handler_targets()
        else:
            yield from self._compare_containers()
        if "body" in self._bindings_by_name:
            yield from self._report_breaking("body", self._diff.compare_request_media_types())
        added_names = [
            target.name
            for key, target in self._new_by_key.items()
            if key not in self._old_by_key and not target.required
        ]
        if added_names:
            yield self._build_finding(
                FindingKind.NEW, f"{self._label} now accepts {format_code_list(added_names)}"
            )

    def _build_finding(self, kind: FindingKind, text: str) -> Finding:
        return Finding(kind, text, self._usage.command, part="request")

    def _report_breaking(
        self, name: str, changes: Iterable[SchemaChange], suffix: str = ""
    ) -> Iterator[Finding]:
        for change in changes:
            if change.kind == FindingKind.BREAKING:
                yield self._build_finding(change.kind, change.format_text(name) + suffix)

    def _resolve_bindings(self) -> dict[RequestTarget, Binding]:
        """Return the binding of each target that the command sets.

        A binding of the entire body or query is expanded to the fields that nothing else sets.
        """
        named_bindings = _build_managed_bindings(self._usage.function.variant)
        bindings = {
            target: binding
            for name, binding in (named_bindings | (self._usage.bindings or {})).items()
            if (target := _find_target(self._old_targets, name))
        }
        bound_keys = {target.top_level_key for target in bindings} | self._managed_keys
        for container in [target for target in bindings if target.name in ("body", "query")]:
            fields = [
                target
                for key, target in self._old_by_key.items()
                if key.startswith(f"{container.name}.")
            ]
            if fields:
                unbound_fields = [
                    field for field in fields if field.top_level_key not in bound_keys
                ]
                bindings |= dict.fromkeys(unbound_fields, bindings.pop(container))
        return bindings

    def _get_display_name(self, target: RequestTarget, binding: Binding) -> str:
        """Return the flag's name if `binding` sends its value unchanged, or else the target's."""
        input_spec = self._usage.inputs.get(binding.input or "")
        is_expanded = binding.argument_path in (["body"], ["other_query"]) and target.name != "body"
        is_unchanged = not (binding.expression or binding.values or is_expanded)
        return format_cli_input(input_spec) if input_spec and is_unchanged else target.name

    def _compare_bound_target(self, target: RequestTarget, binding: Binding) -> Iterator[Finding]:
        name = self._get_display_name(target, binding)
        input_spec = self._usage.inputs.get(binding.input or "")
        new_target = _find_target(self._new_targets, target.name)
        key = target.top_level_key
        if new_target is None or (key in self._old_by_key and key not in self._new_by_key):
            changes = [SchemaChange(FindingKind.BREAKING, "was removed")]
        else:
            input_schema = input_spec.schema if input_spec and name != target.name else {}
            changes = list(iter_sent_changes(self._diff, target, binding, input_schema))
            changes += self._list_removals(target)
            if style_change := self._diff.style_changes.get(
                target.name
            ) or self._diff.style_changes.get(target.root):
                changes.append(style_change)
        ignored_topics = ["default"] if self._is_always_sent(binding) else []
        ignored_topics += [] if binding.input else ["null"]
        changes = [
            change for change in changes if change.path or change.topic not in ignored_topics
        ]
        suffix = (
            f" (sent for {format_code(format_cli_input(input_spec))})"
            if input_spec and name == target.name
            else ""
        )
        return self._report_breaking(name, changes, suffix)

    def _list_removals(self, target: RequestTarget) -> list[SchemaChange]:
        """Return the removal of `target` from an open object or an alternative of a union."""
        return [
            change._replace(path="")
            for length, key in enumerate(target.keys)
            for parent in list_target_diffs(self._diff, target.root, target.keys[:length])
            for change in parent.changes
            if (change.topic, change.path) == ("removed", f".{key}")
        ]

    def _is_always_sent(self, binding: Binding) -> bool:
        if input_spec := self._usage.inputs.get(binding.input or ""):
            return input_spec.required or input_spec.default is not None
        return not binding.expression

    def _check_required_target(
        self, target: RequestTarget, binding: Binding | None
    ) -> Iterator[Finding]:
        """Report the newly required `target`, unless `binding` always provides its value."""
        if binding is None:
            text = f"{self._label} now requires {format_code(target.name)}"
            yield self._build_finding(FindingKind.BREAKING, text)
        elif binding.input in self._usage.inputs and not self._is_always_sent(binding):
            text = f"{format_code(self._get_display_name(target, binding))} is now required"
            yield self._build_finding(FindingKind.BREAKING, text)

    def _compare_containers(self) -> Iterator[Finding]:
        """Report changes to the objects around bound targets, and to the defaults of the rest."""
        for key, target in self._old_by_key.items():
            if key not in self._managed_keys:
                yield from self._compare_default(target)
        containers = dict.fromkeys(
            RequestTarget(target.root, target.keys[:length])
            for target in self._bindings
            for length in range(len(target.keys))
        )
        for container in containers:
            for node in list_target_diffs(self._diff, container.root, container.keys):
                for change in node.changes:
                    yield from self._report_container_change(container, change)
                for step in node.edges_by_step:
                    yield from self._compare_default(_get_field_target(container, step))

    def _report_container_change(
        self, container: RequestTarget, change: SchemaChange
    ) -> Iterator[Finding]:
        if not (change.path or change.topic):
            yield from self._report_breaking(container.name, [change])
        elif change.topic == "required" and change.kind == FindingKind.BREAKING:
            target = _get_field_target(container, change.path)
            if target.name not in self._newly_required_keys | self._managed_keys:
                yield from self._check_required_target(
                    target, self._bindings_by_name.get(target.name)
                )

    def _compare_default(self, target: RequestTarget) -> Iterator[Finding]:
        """Report a changed default of `target`, if the command never sets `target`."""
        if target.name not in self._bindings_by_name:
            for node in list_target_diffs(self._diff, target.root, target.keys):
                changes = (change for change in node.changes if change.topic == "default")
                yield from self._report_breaking(target.name, changes)

    def _compare_handler_targets(self) -> Iterator[Finding]:
        """Report changes to every target, because it is unknown which ones a handler sets."""
        for name, change in iter_request_changes(
            self._usage.function, self._diff, self._managed_keys
        ):
            if change.kind == FindingKind.BREAKING:
                text = f"its handler calls {self._label}, whose {change.format_text(name)}"
                yield self._build_finding(FindingKind.OTHER, text)


def _build_managed_bindings(variant: CallVariant) -> dict[str, Binding]:
    """Return a binding for each header and paging parameter that `variant` sets."""
    bindings = {f"header.{name}": Binding([], value=value) for name, value in variant.headers}
    if paging := variant.paging:
        for name, value in ((paging.param, None), (paging.size, paging.max)):
            if name:
                bindings[f"{paging.place}.{name}"] = Binding([], value=value)
    return bindings


def _get_field_target(container: RequestTarget, step: str) -> RequestTarget:
    return RequestTarget(container.root, (*container.keys, step.removeprefix(".")))


def _index_targets(targets: RequestTargets) -> dict[str, RequestTarget]:
    return {target.top_level_key: target for _, target in targets.top_level}


def _find_target(targets: RequestTargets, name: str) -> RequestTarget | None:
    try:
        return targets.resolve_target(name)
    except TargetError:
        return None
