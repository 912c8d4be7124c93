"""Decides whether an operation is a complete list, a paged list, or neither."""

import re
from dataclasses import dataclass

from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.compiler.targets import RequestTargets
from toil_generator.scaffold.paging import vocabulary
from toil_generator.scaffold.paging.parameters import PagingParameters, RequestField
from toil_generator.scaffold.paging.responses import ResponseOutline, find_response_field
from toil_generator.scaffold.paging.rows import InferredRows, infer_complete_rows, infer_paged_rows
from toil_generator.scaffold.paging.rules import complete_rule
from toil_generator.scaffold.paging.styles import PagingRule, StyleInference
from toil_generator.scaffold.vocabulary import (
    ALL_VERBS,
    CREATE_VERBS,
    READ_VERBS,
    UPDATE_VERBS,
    extract_documented_verbs,
)
from toil_generator.text import split_words

_SEARCH_VERBS = READ_VERBS | set("describe filter lookup paginate query scan search".split())


@dataclass
class InferredList:
    """How to read the rows of a list operation.

    `rows_expression` selects the rows, and is empty if the response is the list. `paging_rule` is
    in the overlay's format. `managed_names` has the parameters in `location` that get no flag,
    because the rule sets them or because they would contradict it.
    """

    rows_expression: str
    paging_rule: PagingRule | None
    location: str = "query"
    managed_names: tuple[str, ...] = ()


class ListAnalysis:
    """What the document says about the paging of `entry`, whose paging `parameters` are known."""

    def __init__(self, entry: CatalogueEntry, parameters: PagingParameters) -> None:
        self.entry = entry
        self.parameters = parameters
        self.response = ResponseOutline(entry)
        has_page_size = bool(parameters.size and parameters.positions)
        self.rows = infer_paged_rows(entry, self.response, has_page_size)
        self.inference = StyleInference(
            entry, parameters, self.response, self.rows or InferredRows()
        )
        self.style = self.inference.infer_style()

    @property
    def token(self) -> RequestField | None:
        """The optional parameter that takes a value from the previous response."""
        tokens = filter(self.inference.is_token, self.parameters.positions)
        return next((field for field in tokens if not field.required), None)

    def build_list(self, style: PagingRule | None) -> InferredList | None:
        """Return the list that is paged by `style`, or the complete list if it is not paged."""
        entry, parameters = self.entry, self.parameters
        is_get = entry.operation.method == "GET"
        if style and self.rows and (is_get or self._is_search()):
            rule = complete_rule(entry, style, parameters, self.response, self.inference)
            location = parameters.fields[0].location if parameters.fields else "query"
            return InferredList(
                self.rows.expression,
                rule,
                location.partition(".")[0] if "param" in rule else "query",
                self._list_managed_names(rule),
            )
        if style or not is_get or self.describe_hint():
            return None  # As rows, the first page would be mistaken for the complete list.
        rows = infer_complete_rows(entry, self.response)
        return InferredList(rows.expression, None) if rows else None

    def describe_hint(self) -> str:
        """Return what suggests that the response is only one page, or an empty string."""
        if parameter := self.parameters.find_hint() or self.parameters.find_unexplained_number():
            return f"`{parameter.name}`"
        names = [
            *vocabulary.NEXT_CURSOR_FIELDS,
            *vocabulary.NEXT_LINK_FIELDS,
            *vocabulary.NEXT_FIELDS,
            *vocabulary.NEXT_OFFSET_FIELDS,
            *vocabulary.HAS_MORE_FIELDS,
            *vocabulary.PAGE_COUNT_FIELDS,
            *vocabulary.CURSOR_PARAMETERS,
        ]
        type_names = ("string", "boolean", "integer", "number", "object", "")
        if field := find_response_field(self.inference.page_fields, names, *type_names):
            return f"`{field.expression}` in the response"
        headers = [parameter.name for parameter in self.entry.get_parameters("header")]
        for name in headers + self.response.headers:
            if re.search("continuation|cursor|next|pag(e|in)|^range$", name, re.IGNORECASE):
                return f"the header `{name}`"
        is_described = re.search(r"\bpag(inated|ination|ed)\b", self.entry.operation.summary)
        return "its summary" if is_described else ""

    def _is_search(self) -> bool:
        """Return whether a POST is safe to repeat for each page: it only returns rows."""
        operation, positions = self.entry.operation, self.parameters.positions
        if not (positions and self.rows and (self.rows.path or self.response.is_array)):
            return False
        # Many ids start with the method, which says nothing about the effect.
        verbs = set(extract_documented_verbs(operation)) - {"post"}
        if verbs & (CREATE_VERBS | UPDATE_VERBS):
            return False
        words = split_words(operation.variant or self.entry.path.rstrip("/").rpartition("/")[2])
        if _SEARCH_VERBS.intersection(words[:1] + words[-1:]):
            return True
        verbs |= ALL_VERBS.intersection(words[-1:])
        has_paged_body = self.parameters.size and positions[0].location.startswith("body")
        return _SEARCH_VERBS.issuperset(verbs) and bool(verbs or has_paged_body)

    def _list_managed_names(self, rule: PagingRule) -> tuple[str, ...]:
        parameters = self.parameters
        if parent := rule.get("in", "").partition(".")[2]:
            # The parent object needs a flag only if it is required or has other fields.
            targets = RequestTargets(self.entry).top_level
            is_required = any(target.required for name, target in targets if name == parent)
            names = {field.name for field in parameters.fields}
            return () if is_required or names - {rule["param"], rule.get("size")} else (parent,)
        opposites = [parameters.offset, parameters.page, parameters.find_field(["endingbefore"])]
        return (
            *(rule[key] for key in ("param", "size") if key in rule),
            *(field.name for field in opposites if field and not field.required),
        )
