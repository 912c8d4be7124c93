"""Compiles what toil needs to validate a response: its documented form and the overlay's rules."""

from jmespath.exceptions import JMESPathError

from toil._internal.field_references import find_root_fields
from toil.registry.expressions import parse_expression
from toil.registry.model import DocumentedResponse, Poll, ResponseIndex, ResponseRule
from toil.registry.serialization import decode_entry
from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.compiler.context import DeploymentContext
from toil_generator.compiler.expressions import split_template
from toil_generator.compiler.results import is_wrapped_list
from toil_generator.diagnostics import YamlMapping

# An object that accepts unlisted fields is recognized by its listed ones only if it has this many.
_MIN_FIELDS_OF_OPEN_OBJECT = 3
_ACTION_KEYS = ("error", "warning", "poll")


def build_response_index(context: DeploymentContext) -> ResponseIndex:
    """Describe the responses of the operations in `context` that the compiled commands use."""
    variants = context.client_package.list_variants()
    operations = {
        variant.entry.label: _describe_response(context, variant.entry) for variant in variants
    }
    # Operations that share a method and a path cannot be distinguished at run time.
    operations |= {
        variant.entry.label: DocumentedResponse()
        for variant in variants
        if variant.entry.operation.variant
    }
    paging_rules = [variant.paging for variant in variants if variant.paging]
    # Every list has a last row, so a cursor that is read from it is no evidence of a next page.
    token_rules = [
        rule for rule in paging_rules if rule.style == "cursor" and not rule.has_row_cursor
    ]
    return ResponseIndex(
        dict(sorted(operations.items())),
        sorted({rule.next for rule in token_rules if rule.next}),
        sorted({rule.total for rule in paging_rules if rule.total}),
    )


def _describe_response(context: DeploymentContext, entry: CatalogueEntry) -> DocumentedResponse:
    operation = entry.operation
    schema = entry.types.flatten_schema(operation.response_schema)
    response = DocumentedResponse(
        empty_statuses=operation.empty_statuses, media_types=operation.response_media_types
    )
    if is_wrapped_list(context, entry):
        return response._replace(type="object", fields=_find_wrapper_fields(context))
    if schema.type == "array":
        return response._replace(type="array")
    if schema.type != "object":
        return response
    is_identified = schema.is_closed or len(schema.fields) >= _MIN_FIELDS_OF_OPEN_OBJECT
    return response._replace(type="object", fields=sorted(schema.fields) if is_identified else [])


def _find_wrapper_fields(context: DeploymentContext) -> list[str]:
    try:
        return find_root_fields(parse_expression(context.service["rows"]))
    except JMESPathError:  # `build_service` reports this error
        return []


def build_omits_empty(context: DeploymentContext) -> list[str]:
    """Return the operation labels for `omitsEmpty` of the service in `context`; `*` means all."""
    omits_empty = context.service.get("omitsEmpty", False)
    if isinstance(omits_empty, bool):
        return ["*"] if omits_empty else []
    return _resolve_operations(context, context.service, "omitsEmpty")


def build_response_rules(context: DeploymentContext) -> list[ResponseRule]:
    """Check and compile `responses` of the service in `context`."""
    return [_build_rule(context, rule) for rule in context.service.get("responses", [])]


def _build_rule(context: DeploymentContext, rule: YamlMapping) -> ResponseRule:
    status = rule.get("status", [])
    statuses = status if isinstance(status, list) else [status]
    _check_rule(context, rule, statuses)
    return ResponseRule(
        status=statuses,
        operations=_resolve_operations(context, rule, "operations"),
        when=rule.get("when"),
        error=rule.get("error"),
        warning=rule.get("warning"),
        poll=decode_entry(Poll, rule["poll"]) if "poll" in rule else None,
        check_token=rule.get("checkToken", False),
        message=rule.get("message", ""),
        fix=rule.get("fix", ""),
        retry_after=rule.get("retryAfter"),
        details=dict(rule.get_mapping("details")),
    )


def _check_rule(context: DeploymentContext, rule: YamlMapping, statuses: list[int]) -> None:
    add_error, checker = context.diagnostics.add_error, context.expressions
    if "when" in rule:
        checker.check_untyped(rule, "when")
    elif not statuses and "operations" not in rule:
        add_error(rule, None, "A response rule needs `status`, `operations` or `when`.")
    for expressions in (
        rule.get_mapping("poll"),
        rule.get_mapping("details"),
        *split_template(rule, "message"),
        *split_template(rule, "fix"),
    ):
        for key in expressions:
            checker.check_untyped(expressions, key)
    if len(rule.keys() & _ACTION_KEYS) > 1:
        add_error(rule, None, "A rule has at most one of `error`, `warning` and `poll`.")
    if "warning" in rule and "message" not in rule:
        add_error(rule, "warning", "A `warning` needs a `message`.")
    if rule.keys() & {"warning", "poll"} and any(status >= 300 for status in statuses):
        add_error(rule, "status", "`warning` and `poll` apply only to a 2xx `status`.")
    if rule.get("checkToken") and "whoami" not in context.service:
        add_error(rule, "checkToken", "`checkToken` needs the service's `whoami`.")


def _resolve_operations(context: DeploymentContext, mapping: YamlMapping, key: str) -> list[str]:
    entries = (
        context.catalogue.find_entry(name, mapping, key, context.diagnostics)
        for name in mapping.get(key, [])
    )
    return [entry.label for entry in entries if entry]
