"""Completes a paging style with its page size, its total and the flag for its last page."""

import re

from toil._internal.row_search import normalize_key
from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.scaffold.paging import vocabulary
from toil_generator.scaffold.paging.page_size import infer_size_limits
from toil_generator.scaffold.paging.parameters import PagingParameters
from toil_generator.scaffold.paging.responses import (
    ResponseField,
    ResponseOutline,
    find_response_field,
)
from toil_generator.scaffold.paging.styles import PagingRule, StyleInference


def complete_rule(
    entry: CatalogueEntry,
    style: PagingRule,
    parameters: PagingParameters,
    response: ResponseOutline,
    inference: StyleInference,
) -> PagingRule:
    """Return the rule for `entry` that has `style`, given its `parameters` and `response`."""
    rule = dict(style)
    position = next((field for field in parameters.fields if field.name == rule.get("param")), None)
    if position and vocabulary.EXCLUSIVE_PATTERN.search(position.description):
        rule["alone"] = True  # The token also fixes the page size, which remains a flag.
    elif parameters.size:
        rule |= {"size": parameters.size.name, **infer_size_limits(parameters.size)}
    if position and position.location != "query":
        # A build finds the location by itself, unless it is nested or the query has the same name.
        query_names = [parameter.name for parameter in entry.get_parameters("query")]
        if "." in position.location or position.name in query_names:
            rule["in"] = position.location
    # The build would reject a field that only the example has, unless the schema is empty.
    fields = [
        field
        for field in inference.page_fields
        if field.is_documented or not response.schema.fields
    ]
    headers = {normalize_key(name): name for name in response.headers}
    if (total := inference.find_total()) and total in fields:
        rule["total"] = total.expression
    elif header := next(filter(None, map(headers.get, vocabulary.TOTAL_HEADERS)), None):
        rule["total"] = f"header('{header}')"
    if last := _infer_last_expression(fields, rule):
        rule["last"] = last
    # An array with no paging headers is often documented in place of the object that wraps it.
    has_paging_header = any(re.search("total|page|link", key) for key in headers)
    if response.is_array and rule["style"] in ("page", "offset") and not has_paging_header:
        rule["rows"] = "find_rows(@)"
    return rule


def _infer_last_expression(fields: list[ResponseField], rule: PagingRule) -> str:
    """Return an expression over `fields` that is true on the last page, or an empty string."""
    if is_last := find_response_field(fields, vocabulary.IS_LAST_FIELDS, "boolean"):
        return is_last.expression
    if has_more := find_response_field(fields, vocabulary.HAS_MORE_FIELDS, "boolean"):
        return f"{has_more.expression} == `false`"
    # Some services reject the number of a page past the end.
    if rule["style"] == "page" and rule.keys().isdisjoint({"total", "first"}):
        page = find_response_field(fields, vocabulary.PAGE_PARAMETERS, "integer", "number")
        page_count = find_response_field(fields, vocabulary.PAGE_COUNT_FIELDS, "integer")
        if page and page_count:
            return f"{page.expression} >= {page_count.expression}"
    return ""
