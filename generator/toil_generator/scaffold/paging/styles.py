"""Infers how a list operation's next page is requested."""

import re
from typing import Any

from toil._internal.row_search import normalize_key
from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.scaffold.paging import vocabulary
from toil_generator.scaffold.paging.parameters import PagingParameters, RequestField
from toil_generator.scaffold.paging.responses import (
    ResponseField,
    ResponseOutline,
    find_response_field,
    quote_key,
)
from toil_generator.scaffold.paging.rows import InferredRows

PagingRule = dict[str, Any]

_HEADER_NAME_PATTERN = re.compile(r"\bx-[\w-]+", re.IGNORECASE)
_NEXT_URL_PATTERN = re.compile(r"\bnext\b.{0,20}\b(url|link)", re.IGNORECASE)
_NEXT_FIELD_PATTERN = re.compile(r"`(next\w+)` (property|field)", re.ASCII)
_CURRENT_PAGE_PATTERN = re.compile(r"\b(current|this) (page|request|cursor)\b", re.IGNORECASE)


class StyleInference:
    """Infers the paging style of `entry` from its `parameters`, `response` and `rows`.

    `page_fields` contains the response fields that can describe a page.
    """

    def __init__(
        self,
        entry: CatalogueEntry,
        parameters: PagingParameters,
        response: ResponseOutline,
        rows: InferredRows,
    ) -> None:
        self._entry = entry
        self._parameters = parameters
        self._response = response
        self._rows = rows
        self.page_fields = response.select_page_fields(rows.path)

    def infer_style(self) -> PagingRule | None:
        """Return the keys of a paging rule that define how to request the next page."""
        parameters = self._parameters
        tokens = [field for field in parameters.positions if self.is_token(field)]
        if any(field.required for field in tokens):
            return None  # toil requests the first page without a token.
        for field in tokens:
            if rule := self._infer_token_rule(field):
                return rule
        numbered_rule = self._infer_numbered_rule()
        link_rule = self._infer_link_rule(tokens)
        if link_rule and numbered_rule and parameters.size and not tokens and self.find_total():
            # Documents often share one schema, with its link, among lists that do not all send it.
            # A hypermedia API does send it, and its offsets can count rows that it hides.
            is_hypermedia = numbered_rule["style"] == "offset" and "links." in link_rule.get(
                "next", ""
            )
            if "next" in link_rule and not is_hypermedia:
                return numbered_rule
        return (
            link_rule
            or self._infer_last_id_rule()
            or numbered_rule
            or self._infer_described_token_rule(tokens)
        )

    def is_token(self, field: RequestField) -> bool:
        """Return whether the value of `field` must come from the previous response."""
        if field in (self._parameters.cursor, self._parameters.after):
            return True
        if field.is_number:
            return False
        if vocabulary.TOKEN_PATTERN.search(field.description):
            return True
        is_described_as_number = (
            field.has_numeric_sample
            or vocabulary.OFFSET_PATTERN.search(field.description)
            or vocabulary.PAGE_PATTERN.search(field.description)
        )
        return not is_described_as_number and self._find_token_field(field) is not None

    def find_total(self) -> ResponseField | None:
        """Return the response field that has the number of rows in the complete list."""
        rows_key = normalize_key("".join(self._rows.path[-1:]))
        numbers = [
            field
            for field in self.page_fields
            if field.schema.type in ("integer", "number")
            if not re.search(r"\b(in|on) (this|the current) ", field.schema.help)
        ]
        described = [
            field for field in numbers if re.match(r"(the )?total", field.schema.help, re.I)
        ]
        names = [*vocabulary.TOTAL_FIELDS, f"total{rows_key}"]
        return find_response_field(numbers, names, "integer", "number") or find_response_field(
            described, ["count", "size"], "integer", "number"
        )

    def _infer_token_rule(self, parameter: RequestField) -> PagingRule | None:
        rule: PagingRule = {"style": "cursor", "param": parameter.name}
        if field := self._find_token_field(parameter):
            return rule | _build_next_keys(field)
        headers = self._response.headers + _HEADER_NAME_PATTERN.findall(parameter.description)
        names = [name for name in headers if _is_cursor_header(normalize_key(name), parameter)]
        # Of `X-Cursor` and `X-Cursor-Next`, the second is more certain.
        names.sort(key=lambda name: "next" not in name.lower())
        if names:
            return rule | {"next": f"header('{names[0]}')"}
        return None

    def _infer_described_token_rule(self, tokens: list[RequestField]) -> PagingRule | None:
        """Return a rule for a field that only the description of one of `tokens` names."""
        for token in tokens if self._rows.path else ():
            if match := _NEXT_FIELD_PATTERN.search(token.description):
                return {
                    "style": "cursor",
                    "param": token.name,
                    "next": match[1],
                    "unverified": True,
                }
        return None

    def _find_token_field(self, parameter: RequestField) -> ResponseField | None:
        """Return the response field whose value `parameter` takes."""
        type_names = ("integer", "number") if parameter.is_number else ("string", "")
        fields = [field for field in self.page_fields if not field.schema.enum]
        derived_names = [
            f"{prefix}{key}" for prefix in ("next", "nextpage") for key in parameter.keys
        ]
        certain_fields = [field for field in fields if field.schema.format not in ("uri", "url")]
        if field := find_response_field(
            certain_fields, derived_names + vocabulary.NEXT_CURSOR_FIELDS, *type_names, "integer"
        ):
            # `next_page` beside a numbered `page` is a number or a URL.
            is_number = field.schema.type == "integer" and parameter is not self._parameters.cursor
            if not (is_number and parameter.is_string) and not (
                field.keys[-1] in vocabulary.NEXT_FIELDS and field.is_url()
            ):
                return field
        ambiguous_fields = [field for field in certain_fields if not field.is_url()]
        # A field with the same name as the parameter may only repeat the request's value.
        same_name_fields = [
            field
            for field in certain_fields
            if not _CURRENT_PAGE_PATTERN.search(field.schema.help) or "next" in field.schema.help
        ]
        names = [*parameter.keys, "cursor", "continuationtoken", "paginationtoken"]
        if parameter is self._parameters.after:
            names += ["after", "lastid"]
        return find_response_field(
            ambiguous_fields, vocabulary.NEXT_FIELDS, *type_names
        ) or find_response_field(same_name_fields, names, *type_names)

    def _infer_link_rule(self, tokens: list[RequestField]) -> PagingRule | None:
        parameters = self._parameters
        if any(
            field.location != "query" for field in [*parameters.positions, parameters.size] if field
        ):
            return None  # Only the query of a link is followed.
        if any(field.required for field in parameters.positions):
            return None
        rule: PagingRule = {"style": "link"}
        if position := next(iter(tokens or parameters.positions), None):
            rule["param"] = position.name
        urls = [field for field in self.page_fields if "next" in field.names[1] and field.is_url()]
        if field := find_response_field(
            self.page_fields, vocabulary.NEXT_LINK_FIELDS, "string", ""
        ) or find_response_field(urls, vocabulary.NEXT_FIELDS, "string", ""):
            return rule | _build_next_keys(field)
        if "link" in map(str.lower, self._response.headers):
            return rule
        descriptions = [
            self._entry.operation.description,
            *(field.description for field in parameters.fields),
        ]
        if not (parameters.offset or parameters.page) and any(
            map(vocabulary.LINK_HEADER_PATTERN.search, descriptions)
        ):
            return rule
        links = find_response_field(self.page_fields, ["links"], "object")
        has_next_url = any(_NEXT_URL_PATTERN.search(field.description) for field in tokens)
        if links and not links.schema.fields and has_next_url:
            return rule | {"next": f"{links.expression}.next", "unverified": True}
        return None

    def _infer_last_id_rule(self) -> PagingRule | None:
        parameters, after = self._parameters, self._parameters.after
        # `around` is for a timeline, whose default order is from the newest row backwards.
        if after is None or parameters.find_field(["around"]):
            return None
        has_more = find_response_field(self.page_fields, vocabulary.HAS_MORE_FIELDS, "boolean")
        is_id = is_documented_as_id(after)
        is_opaque = re.search(r"opaque|token", after.description, re.IGNORECASE)
        row_fields = {normalize_key(name): name for name in self._rows.row_schema.fields}
        id_names = vocabulary.ROW_ID_FIELDS if is_id or not is_opaque else []
        key = next(filter(None, map(row_fields.get, ["cursor", *id_names])), None)
        if key is None and id_names and not row_fields and (is_id or has_more):
            key = "id" if self._rows.row_schema.type in ("object", "") else None
        is_paged = has_more or parameters.size or is_id or after.keys[0] != "after"
        # A number is more reliable than an assumption about what `after` takes.
        if not (key and is_paged) or parameters.offset or parameters.page:
            return None
        rule: PagingRule = {
            "style": "cursor",
            "param": after.name,
            "next": f"{self._rows.expression}[-1].{quote_key(key)}",
        }
        # With both directions, only `starting_after` and a flag imply the order of the rows.
        has_implied_order = has_more or "start" in after.keys[0]
        if parameters.find_field(vocabulary.BEFORE_PARAMETERS) and not has_implied_order:
            rule["unverified"] = True
        return rule

    def _infer_numbered_rule(self) -> PagingRule | None:
        offset, page = self._parameters.offset, self._parameters.page
        if offset and not self.is_token(offset):
            rule: PagingRule = {"style": "offset", "param": offset.name}
            if _infer_first_number(offset) == 1:
                rule["first"] = 1
            documented = [field for field in self.page_fields if field.is_documented]
            if field := find_response_field(documented, vocabulary.NEXT_OFFSET_FIELDS, "integer"):
                rule["next"] = field.expression
            return rule
        if page and not offset and not self.is_token(page):
            first = _infer_first_number(page)
            # Spring Data, whose pages have these fields, numbers them from 0.
            if first is None and {"totalElements", "number"} <= self._response.schema.fields.keys():
                first = 0
            return {"style": "page", "param": page.name} | ({"first": 0} if first == 0 else {})
        return None


def is_documented_as_id(parameter: RequestField) -> bool:
    """Return whether the name or description of `parameter` identifies its value as an id."""
    return "id" in parameter.keys[0] or bool(vocabulary.ID_PATTERN.search(parameter.description))


def _infer_first_number(parameter: RequestField) -> int | None:
    """Return 0 or 1, whichever `parameter` counts from, or None if the document does not say."""
    schema = parameter.schema
    if vocabulary.ZERO_BASED_PATTERN.search(parameter.description):
        return 0
    if vocabulary.ONE_BASED_PATTERN.search(parameter.description):
        return 1
    if str(schema.default) in ("0", "1"):
        return max(int(schema.default), int(schema.minimum == 1))
    return int(schema.minimum) if schema.minimum in (0, 1) and schema.minimum is not None else None


def _build_next_keys(field: ResponseField) -> PagingRule:
    return {"next": field.expression} | ({} if field.is_documented else {"unverified": True})


def _is_cursor_header(key: str, parameter: RequestField) -> bool:
    if re.search("ratelimit|retry|reset|prev|before", key):
        return False
    if "next" in key:
        return bool(re.search(f"cursor|token|marker|{parameter.keys[-1]}", key))
    return key.endswith(parameter.keys[-1]) and parameter.keys[-1] not in ("page", "offset")
