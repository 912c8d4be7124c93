"""Follows a service's pages according to the overlay's paging rule."""

import re
from collections.abc import Callable, Iterator
from typing import Any, TypeVar
from urllib.parse import parse_qs, urlsplit

from toil._internal import json_codec
from toil._internal.call_state import Progress
from toil._internal.field_references import FieldResolver, find_root_fields
from toil._internal.naming import format_input_name
from toil._internal.rows import PagedRows, Position, RowPage
from toil.clients.base import BaseClient
from toil.clients.error_bodies import has_failure_flag, is_error_body, is_failure_report
from toil.clients.next_page import find_total, find_unread_rows
from toil.clients.parameters import encode_form
from toil.clients.redaction import REDACTION_MASK
from toil.clients.response_validation import UnexpectedResponseError
from toil.errors import InvalidInputError, ToilError
from toil.registry.expressions import ExpressionEvaluator, is_truthy, parse_expression
from toil.runtime import Paging, Request

T = TypeVar("T")

MAX_PAGES = 10_000
# In these styles, toil computes the number that addresses a page.
_NUMBERED_STYLES = ("offset", "page", "range")
# In these styles, the first page fixes the size of all pages.
_FIXED_SIZE_STYLES = ("link", "page")
# A small limit on the first call must not slow all later pages.
_MIN_FIXED_PAGE_SIZE = 10
# A next link may write the parameter `labels` as `labels[]` or `labels[0]`, or the reverse.
_LIST_SUFFIX = re.compile(r"\[\d*\]$")
_URL_PATTERN = re.compile(r"(https?:/)?/[^?]*\?")
# Some services always send a next link, and mark the one that leads to no rows.
_NEXT_LINK_EXPRESSION = "link('next').results != 'false' && link('next').url"


class Paginator(PagedRows[T]):
    """The rows of `request`, which `client` fetches page by page according to `rule`."""

    def __init__(self, request: Request[T], rule: Paging, client: BaseClient) -> None:
        self._request = request
        self._rule = rule
        self._client = client
        self._evaluator = ExpressionEvaluator(client.get_expression_functions())
        self._call_state = client.call_state
        service = client.connection.service
        service_names = [*service.query, *(auth.name for auth in service.auth)]
        provided_names = (name for name, value in request.query.items() if value is not None)
        # An object parameter is sent under other names, such as `not[labels]`.
        sent_names = parse_qs(encode_form(request.query, request.styles, "query"))
        # A next link or a cursor may set only the paging parameters, never these.
        names = {*service_names, *provided_names, *sent_names} - {rule.size, rule.param}
        self._reserved_names = {_LIST_SUFFIX.sub("", name) for name in names}

    def iter_pages(
        self, start: Position, get_row_limit: Callable[[], int | None]
    ) -> Iterator[RowPage]:
        """Yield the pages from `start`. `get_row_limit` returns the rows still needed, or None."""
        self._validate_start(start)
        position: Position | None = start
        visited_keys: set[str] = set()
        previous_rows: list[Any] = []
        while position is not None:
            if len(visited_keys) == MAX_PAGES:
                message = f"The list is over the limit of {MAX_PAGES:,} pages."
                raise ToilError(
                    "HTTP", message, f"Narrow it, or read it with {format_input_name('limit')}."
                )
            visited_keys.add(json_codec.dump_json(position.values))
            page = self._read_page(
                position._replace(size=self._compute_page_size(position, get_row_limit()))
            )
            position = page.next_position
            if self._is_repeated_page(page, previous_rows, visited_keys):
                message = "The service repeats a page, so the list would never end."
                raise ToilError("HTTP", message, "Try again, or narrow the list to one page.")
            previous_rows = page.rows
            self._report_progress(page, len(visited_keys))
            yield page

    def _is_repeated_page(
        self, page: RowPage, previous_rows: list[Any], visited_keys: set[str]
    ) -> bool:
        """Return whether `page` leads to a visited page, or its page number was ignored."""
        if page.next_position and json_codec.dump_json(page.next_position.values) in visited_keys:
            return True
        # Scalar rows may legitimately be equal on consecutive pages.
        has_objects = bool(page.rows) and isinstance(page.rows[0], dict)
        if self._rule.unverified and self._rule.has_row_cursor:
            # The cursor leads back over the previous page if the rows are in the opposite order.
            return any(row in page.rows for row in previous_rows[:1] + previous_rows[-2:])
        return self._rule.style in _NUMBERED_STYLES and has_objects and page.rows == previous_rows

    @property
    def _has_incomplete_warning(self) -> bool:
        """Whether a response rule has already reported that rows are missing."""
        return any(warning["code"] == "INCOMPLETE" for warning in self._call_state.warnings)

    def _validate_start(self, start: Position) -> None:
        if self._rule.style == "link":
            is_valid = not any(map(self._is_reserved, start.values))
        else:
            is_valid = set(start.values) <= {self._rule.param}
        if not is_valid:
            raise InvalidInputError(
                f"This {format_input_name('cursor')} is not from this list.", "Omit it."
            )

    def _is_reserved(self, name: str) -> bool:
        return _LIST_SUFFIX.sub("", name) in self._reserved_names

    def _compute_page_size(self, position: Position, row_limit: int | None) -> int:
        rule = self._rule
        # A page number refers to different rows if the page size changes.
        if position.size and rule.style in _FIXED_SIZE_STYLES:
            return min(position.size, rule.max)
        sizes = [rule.max]
        if row_limit is not None and rule.style != "none":
            # One row cannot show whether an unverified cursor leads in the right direction.
            needs_rows = rule.style in _FIXED_SIZE_STYLES or rule.unverified
            min_size = _MIN_FIXED_PAGE_SIZE if needs_rows else 1
            sizes.append(max(min_size, rule.min, position.skip + row_limit))
        if rule.ceiling and rule.style == "offset":
            sizes.append(rule.ceiling - position.offset)
        return min(sizes)

    def _read_page(self, position: Position) -> RowPage:
        body = self._fetch_page_body(position)
        total = _parse_integer(self._evaluate_expression(self._rule.total, body))
        if not self._rule.total and self._rule.rows.startswith("find_rows("):
            total = find_total(body)  # The document does not describe this response.
        rows = self._extract_rows(body, total)
        values = self._get_next_page_values(position, body, len(rows), total)
        rows = rows[: position.size] if self._rule.style == "range" else rows
        end_offset = position.offset + len(rows)
        if values is not None:
            skip = max(0, position.skip - len(rows))
            size = position.size if self._rule.style in _FIXED_SIZE_STYLES else None
            return RowPage(position, rows, Position(values, size, end_offset, skip), total)
        if message := self._describe_incompleteness(body, end_offset, total) or (
            rows and total is None and self._describe_missing_next(position, body)
        ):
            self._call_state.warn("INCOMPLETE", message)
        elif total is None and self._rule.style == "none" and not self._has_incomplete_warning:
            total = len(rows)
        return RowPage(position, rows, None, total)

    def _extract_rows(self, body: Any, total: int | None) -> list[Any]:
        expression, inspector = self._rule.rows, self._client.inspector
        is_container = isinstance(body, dict | list)
        rows = (
            self._evaluator.compile_expression(expression, "`rows`")(body) if is_container else None
        )
        if isinstance(rows, list) and self._is_list_response(body, rows):
            return rows
        if body is None and (
            expression in ("@", "find_rows(@)") or inspector.is_documented_empty(body)
        ):
            return []
        if rows is None and isinstance(body, dict) and not is_failure_report(body):
            # A key that is present with the value null is how Go encodes an empty list.
            resolver = FieldResolver(has_data=True)
            resolver.resolve_node(parse_expression(expression), [body])
            is_absent = bool(resolver.missing_fields) and total != 0
            if not is_absent or inspector.is_empty_page(self._request, body):
                return []
        expected = "a list" if expression == "@" else f"a list at `{expression}`"
        error = UnexpectedResponseError(expected, body)
        if expression == "@" and isinstance(body, dict) and not is_error_body(body):
            error.fix = "If the list is a field of this object, name it in the overlay's `rows`."
        raise inspector.reject_response(self._request, error)

    def _is_list_response(self, body: Any, rows: list[Any]) -> bool:
        """Return False if `rows` is empty beside an error, or is the expression's default."""
        if not isinstance(body, dict):
            return True
        if body.keys() & find_root_fields(parse_expression(self._rule.rows)):
            return bool(rows) or not has_failure_flag(body)
        is_found = any(rows is value for value in body.values()) and not has_failure_flag(body)
        has_fields = (
            rows or is_found or self._client.inspector.has_documented_fields(self._request, body)
        )
        return bool(has_fields) and not is_error_body(body)

    def _describe_incompleteness(self, body: Any, row_count: int, total: int | None) -> str | None:
        """Explain why a list that has no next page is not complete, if it is not."""
        rule = self._rule
        if total is not None and row_count < total:
            return f"The service returns only {row_count} of the {total} rows. Narrow the list."
        if total is None and row_count == rule.ceiling:
            return f"The service returns at most {row_count} rows, and there may be more."
        if total is None and row_count and self._evaluate_expression(rule.last, body) is False:
            return f"The service has more than these {row_count} rows, but no next page."
        if self._has_incomplete_warning:
            return None
        if rule.style == "none" and (evidence := self._client.describe_remaining_rows(body)):
            return f"This is one page, and the overlay has no paging rule for it. {evidence}"
        if (
            rule.style != "none"
            and total is None
            and (evidence := find_unread_rows(body, row_count))
        ):
            return f"The overlay's paging rule finds no next page. {evidence}"
        return None

    def _describe_missing_next(self, position: Position, body: Any) -> str | None:
        """Explain why the absence of a next page in `body` does not prove that the list ended."""
        rule = self._rule
        if self._has_incomplete_warning or is_truthy(self._evaluate_expression(rule.last, body)):
            return None
        if rule.style in _NUMBERED_STYLES:
            return None
        if rule.unverified and not rule.has_row_cursor and not position.values:
            if rule.next:
                resolver = FieldResolver(has_data=True)
                resolver.resolve_node(parse_expression(rule.next), [body])
                is_missing = bool(resolver.missing_fields) or rule.next.startswith("header(")
            else:
                is_missing = self._client.get_header("link") is None
        else:
            is_missing = rule.has_row_cursor
        source = f"`{rule.next}`" if rule.next else "Link header"
        message = f"The response has no {source}, so there may be more rows than these."
        return message if is_missing else None

    def _fetch_page_body(self, position: Position) -> Any:
        request, rule = self._request, self._rule
        paging_values: dict[str, Any] = {rule.size: position.size} if rule.size else {}
        # The service may reject a parameter that its document omits, so only later pages have it.
        if rule.style in _NUMBERED_STYLES and rule.param and not rule.unverified:
            paging_values[rule.param] = rule.first if rule.style == "page" else rule.first_offset
        paging_values |= position.values
        if rule.style == "range" and rule.param and position.size:
            # Request one extra row, to detect whether another page follows.
            bounds = {"start": position.offset, "end": position.offset + position.size + 1}
            paging_values[rule.param] = self._evaluator.render_template(rule.template, bounds)
        location = "query" if rule.style == "link" else rule.place
        values = getattr(request, location) or {}
        if rule.alone and position.values:
            values, paging_values = {}, dict(position.values)
        if rule.parent and rule.style != "link":
            paging_values = {rule.parent: {**(values.get(rule.parent) or {}), **paging_values}}
        values = {**values, **paging_values}
        request = (
            request._replace(body=values) if location == "body" else request._replace(query=values)
        )
        try:
            return self._client.fetch_page(request)
        except ToilError as error:
            if position.values and error.details.get("status") == 410:
                raise ToilError(
                    "CONFLICT",
                    "The cursor has expired: the service no longer has this list's snapshot.",
                    f"Start again without {format_input_name('cursor')}.",
                    error.details,
                ) from None
            raise

    def _get_next_page_values(
        self, position: Position, body: Any, row_count: int, total: int | None
    ) -> dict[str, Any] | None:
        """Return the paging parameters of the next page, or None after the last page."""
        rule = self._rule
        end_offset = position.offset + row_count
        is_last = is_truthy(self._evaluate_expression(rule.last, body))
        if rule.style == "none" or is_last or (rule.ceiling and end_offset >= rule.ceiling):
            return None
        if rule.style == "link":
            link = self._evaluate_expression(rule.next or _NEXT_LINK_EXPRESSION, body)
            return self._parse_link_values(link, position) if link else None
        assert rule.param is not None
        if rule.style == "range" and position.size:
            return (
                {rule.param: position.offset + position.size} if row_count > position.size else None
            )
        if rule.next:
            token = _parse_token(self._evaluate_expression(rule.next, body), rule)
            return {rule.param: token} if is_truthy(token) else None
        if row_count == 0 or (total is not None and end_offset >= total):
            return None
        if rule.style == "offset":
            return {rule.param: rule.first_offset + end_offset}
        return {rule.param: int(position.values.get(rule.param, rule.first)) + 1}

    def _parse_link_values(self, link: Any, position: Position) -> dict[str, Any]:
        """Return the paging parameters in `link`. Its host and path are untrusted and ignored."""
        return {
            name: values[0] if len(values) == 1 else values
            for name, values in parse_qs(urlsplit(str(link)).query).items()
            if not self._is_reserved(name)
            and values != [REDACTION_MASK]  # The link repeats the token, which is added again.
            and (name, values) != (self._rule.size, [str(position.size)])
        }

    def _evaluate_expression(self, expression: str | None, body: Any) -> Any:
        return (
            self._evaluator.compile_expression(expression, "paging rule")(body)
            if expression
            else None
        )

    def _report_progress(self, page: RowPage, page_number: int) -> None:
        row_count = page.position.offset + len(page.rows)
        total_suffix = "" if page.total is None else f" of {page.total}"
        self._call_state.report_progress(
            Progress(
                "page",
                f"Page {page_number}: {row_count}{total_suffix} rows.",
                row_count,
                page.total,
            )
        )


def _parse_token(value: Any, rule: Paging) -> Any:
    """Return the value for the `param` of `rule`, given the `value` of its `next` expression."""
    if isinstance(value, str) and _URL_PATTERN.match(value):
        # A document often does not say whether `next` is a cursor or a URL that contains one.
        return parse_qs(value.partition("?")[2]).get(rule.param or "", [value])[0]
    # No later page has a number below 1, so 0 and -1 mark the end.
    return None if type(value) is int and value < 1 else value


def _parse_integer(value: Any) -> int | None:
    return int(value) if str(value).isdecimal() else None
