"""Reports how changes to an operation's response affect a command or function that reads it."""

from collections.abc import Iterator

from toil_generator.compiler.functions import CallVariant
from toil_generator.report.findings import Finding, FindingKind, format_code
from toil_generator.report.operation_diff import OperationDiff
from toil_generator.report.read_paths import collect_read_paths, iter_read_changes
from toil_generator.report.schema_rules import SchemaChange
from toil_generator.report.usage import OperationUsage

# The name with which the path of a value in a response starts.
RESPONSE_NAME = "response"


def compare_responses(usage: OperationUsage, diff: OperationDiff) -> Iterator[Finding]:
    """Yield the breaking changes in `diff` to the parts of the response that `usage` reads."""
    variant = usage.function.variant
    if usage.bindings is None:
        # It is unknown which fields a handler reads.
        for change in iter_result_changes(variant, diff):
            if change.kind == FindingKind.BREAKING:
                text = (
                    f"its handler calls {format_code(diff.new.label)}, "
                    f"whose {change.format_text(RESPONSE_NAME)}"
                )
                yield Finding(FindingKind.OTHER, text, usage.command, part="response")
        return
    changes_by_suffix = {"": list(diff.compare_response_formats())}
    if _reads_json(variant, diff):
        for (role, name), expression in usage.expressions.items():
            reader = f"{format_code(name)} in its {role}" if name else f"its {role}"
            suffix = "" if (role, name) == ("result", "") else f" (read by {reader})"
            changes_by_suffix.setdefault(suffix, []).extend(
                _iter_expression_changes(diff, _apply_to_rows(expression, variant, diff))
            )
        changes_by_suffix[" (read by its paging)"] = list(_iter_paging_changes(variant, diff))
    for suffix, changes in changes_by_suffix.items():
        for change in changes:
            if change.kind == FindingKind.BREAKING:
                text = change.format_text(RESPONSE_NAME) + suffix
                yield Finding(change.kind, text, usage.command, part="response")


def iter_result_changes(variant: CallVariant, diff: OperationDiff) -> Iterator[SchemaChange]:
    """Yield the changes in `diff` to the response, as they affect the function for `variant`."""
    yield from diff.compare_response_formats()
    if not _reads_json(variant, diff):
        return
    if not variant.paging:
        yield from diff.response.iter_changes()
        return
    row_changes = _iter_expression_changes(diff, _apply_to_rows("@", variant, diff))
    visible_changes = dict.fromkeys([*row_changes, *_iter_paging_changes(variant, diff)])
    yield from visible_changes
    # The function returns only the rows, so the rest of a page cannot break its callers.
    for change in diff.response.iter_changes():
        if change not in visible_changes:
            yield change._replace(kind=max(change.kind, FindingKind.OTHER))


def _reads_json(variant: CallVariant, diff: OperationDiff) -> bool:
    return variant.returns in ("json", "rows") and diff.new.operation.returns == "json"


def _apply_to_rows(expression: str, variant: CallVariant, diff: OperationDiff) -> str:
    """Return `expression`, which reads what `variant` returns, as one over the whole response."""
    is_array = diff.old.types.flatten_schema(diff.old.operation.response_schema).type == "array"
    return (
        f"{variant.paging.rows} | {expression}" if variant.paging and not is_array else expression
    )


def _iter_expression_changes(diff: OperationDiff, expression: str) -> Iterator[SchemaChange]:
    if diff.response.has_changes:
        for path in collect_read_paths(expression):
            yield from iter_read_changes(diff.response, path)


def _iter_paging_changes(variant: CallVariant, diff: OperationDiff) -> Iterator[SchemaChange]:
    """Yield the changes to the paging fields, which may be null or absent on any page."""
    if paging := variant.paging:
        for expression in filter(None, [paging.next, paging.total, paging.last]):
            for change in _iter_expression_changes(diff, expression):
                if change.topic not in ("null", "required"):
                    yield change
