"""Compares two versions of an area's typed functions, as the code that imports them sees them."""

from collections.abc import Iterator, Mapping

from toil_generator.api.model import Parameter
from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.compiler.functions import ClientFunction, ClientPackage, get_parameter_key
from toil_generator.report.findings import Finding, FindingKind, format_code
from toil_generator.report.operation_diff import ComparerCache, OperationDiff
from toil_generator.report.responses import RESPONSE_NAME, iter_result_changes
from toil_generator.report.schema_rules import SchemaChange

_REMOVAL = SchemaChange(FindingKind.BREAKING, "was removed")
_ADDITION = SchemaChange(FindingKind.NEW, "was added")
_REQUIREMENT = SchemaChange(FindingKind.BREAKING, "is now required")


def compare_functions(
    area: str,
    old_package: ClientPackage,
    new_package: ClientPackage | None,
    successors: Mapping[CatalogueEntry, CatalogueEntry],
    comparers: ComparerCache,
) -> Iterator[Finding]:
    """Yield the changes to the typed functions of `area` from `old_package` to `new_package`.

    `new_package` is None if it is incomplete, because the overlay has errors. Each function is then
    compared with the new version of its operation in `successors`. `comparers` caches the work.
    """
    supplied_keys = (new_package or old_package).supplied_keys
    for module, functions in old_package.modules.items():
        for name, function in functions.items():
            label = f"{area.replace('-', '_')}.{module}.{name}"
            new_function, new_entry = None, successors.get(function.variant.entry)
            if new_package:
                new_function = new_package.modules.get(module, {}).get(name)
                new_entry = new_function.variant.entry if new_function else None
            if new_entry is None or not new_entry.operation.has_full_schemas:
                yield Finding(FindingKind.BREAKING, "was removed", function=label)
                continue
            diff = OperationDiff(function.variant.entry, new_entry, comparers)
            if new_function:
                for text in _compare_signatures(function, new_function, diff):
                    yield Finding(FindingKind.BREAKING, text, function=label)
            managed_keys = supplied_keys | (new_function or function).variant.get_managed_keys()
            for input_name, change in iter_request_changes(function, diff, managed_keys):
                text = change.format_text(input_name)
                yield Finding(change.kind, text, function=label, part="request")
            for change in iter_result_changes(function.variant, diff):
                text = change.format_text(RESPONSE_NAME)
                yield Finding(change.kind, text, function=label, part="response")


def _compare_signatures(
    old: ClientFunction, new: ClientFunction, diff: OperationDiff
) -> Iterator[str]:
    """Describe the breaking changes that the overlay or a naming conflict makes to a function."""
    is_vendor_change = diff.old.operation.returns != diff.new.operation.returns
    if old.variant.returns != new.variant.returns and not is_vendor_change:
        yield f"returns {new.variant.returns} instead of {old.variant.returns}"
    new_keywords = {parameter: keyword for keyword, parameter in new.parameters.items()}
    for keyword, parameter in old.parameters.items():
        new_parameter = diff.parameter_pairs.get(parameter)
        # Path parameters are positional, and a removed parameter is reported with the request.
        if new_parameter and parameter.location != "path":
            new_keyword = new_keywords.get(new_parameter)
            if new_keyword != keyword:
                change = f"is now {format_code(new_keyword)}" if new_keyword else "was removed"
                yield f"its keyword {format_code(keyword)} {change}"


def iter_request_changes(
    function: ClientFunction, diff: OperationDiff, managed_keys: set[str]
) -> Iterator[tuple[str, SchemaChange]]:
    """Yield each change in `diff` to the arguments of `function`, with the argument's name.

    `managed_keys` contains the keys of the parameters that the caller does not have to pass.
    """

    def is_required(parameter: Parameter) -> bool:
        key = get_parameter_key(parameter.location, parameter.name)
        return parameter.required and key not in managed_keys

    for parameter in function.parameters.values():
        new_parameter = diff.parameter_pairs.get(parameter)
        if new_parameter is None:
            yield parameter.key, _REMOVAL
        elif is_required(new_parameter) and not parameter.required:
            yield parameter.key, _REQUIREMENT
    paired_parameters = set(diff.parameter_pairs.values())
    for parameter in diff.new.operation.parameters:
        if parameter not in paired_parameters:
            yield parameter.key, _REQUIREMENT if is_required(parameter) else _ADDITION
    old_body, new_body = diff.old.operation.body, diff.new.operation.body
    if new_body and new_body.required and not (old_body and old_body.required):
        yield "body", _REQUIREMENT
    elif bool(old_body) != bool(new_body):
        yield "body", _ADDITION if new_body else _REMOVAL
    yield from (("body", change) for change in diff.compare_request_media_types())
    yield from diff.style_changes.items()
    for root in [*(parameter.key for parameter in function.parameters.values()), "body"]:
        if schemas := diff.get_request_schemas(root):
            node = diff.get_comparer("request").compare_schemas(schemas[:1], schemas[1:])
            yield from ((root, change) for change in node.iter_changes())
