"""Detects that a response is one page of a longer list, where no paging rule applies."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import httpx

from toil._internal.json_codec import to_text
from toil.errors import InternalError
from toil.registry.expressions import ExpressionEvaluator
from toil.registry.model import ResponseIndex

# Each pattern matches a name in lower case, without separators.
_NEXT = re.compile(
    r"x?(ms)?(next(page)?(token|key|cursor|start|url|link|offset|marker)?"
    r"|(odata)nextlink|continue|continuation(token)?|lastevaluatedkey)"
)
_HAS_MORE = re.compile(r"(has)?more(results|items|data)?|hasnext(page)?|(is)?truncated")
_IS_LAST = re.compile(r"islast(page)?|lastpage")
_TOTAL = re.compile(r"x?total(count|size|results|items|elements|records|entries)?|count")
_PAGE_COUNT = re.compile(r"x?totalpages|pagecount|numpages")
_OFFSET = re.compile(r"start(at|index|row)?|offset|skip|from")
_PAGE = re.compile(r"p|page(index|number)?")
_PAGE_SIZE = re.compile(
    r"limit|top|ps|size|perpage|page(size|len|limit)|max(results|items|records|rows)|batch(size)?"
)
_CONTENT_RANGE = re.compile(r"\d+-(\d+)/(\d+)")
_MORE_ROWS = "The response says that more rows remain."
# Objects that contain a list's paging values, or the list itself.
_CONTAINERS = re.compile(
    r"(response)?meta(data)?|paging|pagination|pageinfo|pages|links|cursors?|hits|data|result"
)
_NESTED_CONTAINERS = re.compile(r"paging|pagination|pageinfo|pages|cursors")


def describe_remaining_rows(
    body: Any,
    response: httpx.Response | None,
    query: Mapping[str, Any],
    index: ResponseIndex,
    evaluator: ExpressionEvaluator,
) -> str | None:
    """Return a sentence on the evidence that rows remain, or None if there is none.

    The evidence comes from `body`, the headers of `response` and the request's `query`. `index` has
    the paging expressions of the area's other operations, which `evaluator` runs.
    """
    link = response.links.get("next") if response else None
    # Sentry always sends a next link, and marks the one that leads to no rows.
    if link and link.get("results") != "false":
        return f"The next page has the query: {urlsplit(link['url']).query}"
    entries = list(_iterate_entries(body))
    lists = (
        [body]
        if isinstance(body, list)
        else [value for _, value in entries if isinstance(value, list)]
    )
    if not lists or link:
        return None
    entries += response.headers.items() if response else ()
    if _has_flag_value(_IS_LAST, entries, True) or _has_flag_value(_HAS_MORE, entries, False):
        return None
    if _is_single_resource(body):
        return _MORE_ROWS if _has_flag_value(_HAS_MORE, list(body.items()), True) else None
    next_values = [(name, value) for name, value in entries if _is_matching_name(_NEXT, name)]
    next_values += _evaluate_expressions(index.next_expressions, body, evaluator)
    for name, value in next_values:
        if value and not (isinstance(value, dict) and not any(value.values())):
            return f"The response has {name}: {to_text(value):.300}"
    if _has_more_flag(entries):
        return _MORE_ROWS
    page_number = _find_integer(_PAGE, [*query.items(), *entries]) or 1
    if (page_count := _find_integer(_PAGE_COUNT, entries)) is not None:
        return f"It is page {page_number} of {page_count}." if page_number < page_count else None
    content_range = _CONTENT_RANGE.search(
        response.headers.get("content-range", "") if response else ""
    )
    if content_range and int(content_range[1]) + 1 < int(content_range[2]):
        return f"It has rows {content_range[0]}."
    totals = [value for name, value in entries if _is_matching_name(_TOTAL, name)]
    totals += [
        value for _, value in _evaluate_expressions(index.total_expressions, body, evaluator)
    ]
    return _compare_counts(max(map(len, lists)), totals, [*query.items(), *entries], query)


def find_unread_rows(body: Any, row_count: int) -> str | None:
    """Like `describe_remaining_rows`, for a paging rule's last `body`, after `row_count` rows."""
    entries = list(_iterate_entries(body))
    if _has_more_flag(entries):
        return _MORE_ROWS
    # A total alone proves nothing, since the overlay may ignore one that is only an estimate.
    has_next = any(value and _is_matching_name(_NEXT, name) for name, value in entries)
    total = _find_integer(_TOTAL, entries) if has_next else None
    return f"It returned {row_count} of {total} rows." if total and row_count < total else None


def find_total(body: Any) -> int | None:
    """Return the number of rows in the complete list, if a top-level field of `body` states it."""
    entries = body.items() if isinstance(body, dict) else ()
    return _find_integer(_TOTAL, [entry for entry in entries if entry[0].lower() != "count"])


def _has_more_flag(entries: list[tuple[str, Any]]) -> bool:
    return _has_flag_value(_IS_LAST, entries, False) or _has_flag_value(_HAS_MORE, entries, True)


def _compare_counts(
    row_count: int, totals: list[Any], entries: list[tuple[str, Any]], query: Mapping[str, Any]
) -> str | None:
    page_size = _find_integer(_PAGE_SIZE, entries)
    page_number = _find_integer(_PAGE, entries) or 1
    offset = _find_integer(_OFFSET, entries) or (page_number - 1) * (page_size or row_count)
    counts = [total.get("value") if isinstance(total, dict) else total for total in totals]
    # Beside a total, `count` is the size of the page.
    total = max((int(str(count)) for count in counts if str(count).isdecimal()), default=None)
    if total is not None and offset + row_count < total:
        return f"It has {row_count} of {total} rows."
    has_total = any(_is_matching_name(_TOTAL, name) and name != "count" for name, _ in entries)
    if row_count and not has_total and row_count == _find_integer(_PAGE_SIZE, list(query.items())):
        return f"It has as many rows as were requested, {row_count}, so there may be more."
    return None


def _is_single_resource(body: Any) -> bool:
    # An order's `total` and a commit's `next` are not about paging.
    return isinstance(body, dict) and bool(body.keys() & {"id", "key", "uuid", "sha", "currency"})


def _iterate_entries(body: Any) -> Iterator[tuple[str, Any]]:
    for name, value in body.items() if isinstance(body, dict) else ():
        yield name, value
        if isinstance(value, dict) and (
            _is_matching_name(_CONTAINERS, name) or _has_paging_flag(value)
        ):
            yield from value.items()
            for key, child in value.items():
                if isinstance(child, dict) and _is_matching_name(_NESTED_CONTAINERS, key):
                    yield from child.items()


def _has_paging_flag(container: dict[str, Any]) -> bool:
    return any(
        _is_matching_name(pattern, name) for name in container for pattern in (_IS_LAST, _HAS_MORE)
    )


def _is_matching_name(pattern: re.Pattern[str], name: str) -> bool:
    return bool(pattern.fullmatch(re.sub(r"[^a-z]", "", name.lower())))


def _has_flag_value(
    pattern: re.Pattern[str], entries: list[tuple[str, Any]], expected: bool
) -> bool:
    return any(value is expected and _is_matching_name(pattern, name) for name, value in entries)


def _find_integer(pattern: re.Pattern[str], entries: list[tuple[str, Any]]) -> int | None:
    values = (value for name, value in entries if _is_matching_name(pattern, name))
    return next((int(value) for value in values if str(value).isdecimal()), None)


def _evaluate_expressions(
    expressions: list[str], body: Any, evaluator: ExpressionEvaluator
) -> list[tuple[str, Any]]:
    results = []
    for expression in expressions:
        # It was written for another operation's response, so it may fail on this one.
        with suppress(InternalError):
            results.append((expression, evaluator.evaluate_expression(expression, body)))
    return results
