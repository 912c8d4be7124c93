"""Builds a response from an operation's recorded schema, where a test does not specify one."""

from typing import Any

from toil.registry import catalogue
from toil.registry.area import Area
from toil.registry.expressions import parse_expression
from toil.runtime import Paging
from toil_generator.api.schemas import TypeSchema, TypeTable
from toil_generator.compiler.area import CompiledArea
from toil_generator.compiler.functions import CallVariant
from toil_generator.testing.loopback import RecordedRequest, Reply

_MAX_DEPTH = 4
_SCALARS = {"integer": 1, "number": 1.5, "boolean": False, "string": "1"}
_STRING_FORMATS = {"date-time": "2026-03-01T10:00:00Z", "date": "2026-03-01", "byte": "dGV4dA=="}


class DocumentedResponses:
    """The responses of the operations that the overlay of `area` uses, from its `compiled_area`."""

    def __init__(self, area: Area, compiled_area: CompiledArea) -> None:
        self._area = area
        self._variants: dict[tuple[str, str], CallVariant] = {}
        for deployment, client_package in compiled_area.client_packages.items():
            variants = [
                function.variant
                for module in client_package.modules.values()
                for function in module.values()
            ]
            # Paginated variants sort last, so that they replace the others.
            for variant in sorted(variants, key=lambda variant: bool(variant.paging)):
                self._variants[deployment, variant.entry.label] = variant

    def find_variant(self, deployment: str, method: str, path: str) -> CallVariant | None:
        """Return the variant of `deployment` for `method` and `path`, which has no API prefix."""
        operation = catalogue.match_operation(self._area.get_catalogue(deployment), method, path)
        if operation is None:
            return None
        return self._variants.get((deployment, f"{operation.method} {operation.path}"))


def build_variant_response(variant: CallVariant, request: RecordedRequest) -> Any:
    """Return the documented response to `request`, a call of `variant`, or None if it has none."""
    operation = variant.entry.operation
    schema = operation.response_schema
    accepts_json = "json" in request.headers.get("accept", "")
    if variant.returns in ("text", "file") and not (accepts_json and schema):
        return Reply(b"")
    sample = build_sample(variant.entry.types, schema) if schema else None
    if variant.paging:
        return _build_page(variant.paging, sample, request)
    if sample is None and operation.empty_statuses:
        return Reply(b"", 204 if 204 in operation.empty_statuses else operation.empty_statuses[0])
    return sample


def build_sample(types: TypeTable, schema: TypeSchema | None, depth: int = _MAX_DEPTH) -> Any:
    """Return a value that matches `schema` of `types`, nested at most `depth` levels."""
    schema = types.flatten_schema(schema)
    if schema.any_of:
        return build_sample(types, schema.any_of[-1], depth)
    if schema.enum:
        return schema.enum[0]
    if schema.type == "array":
        item = build_sample(types, schema.items, depth - 1) if depth else None
        return [] if item is None else [item]
    if schema.type == "object":
        fields = schema.fields.items() if depth else ()
        return {name: build_sample(types, field, depth - 1) for name, field in fields}
    return _STRING_FORMATS.get(schema.format) or _SCALARS.get(schema.type)


def _build_page(paging: Paging, sample: Any, request: RecordedRequest) -> Any:
    """Return the list's only page, which is followed by empty ones."""
    paging_values = request.query if paging.place == "query" else request.json
    first_position = paging.first if paging.style == "page" else 0
    position = str(paging_values.get(paging.param or "", 0))
    is_first_page = paging.style in ("range", "none") or position in ("0", str(first_position))
    if paging.rows == "@":
        rows = sample or []
        if not isinstance(rows, list):
            rows = [rows]
        return rows if is_first_page else []
    if not sample and paging.rows.startswith("find_rows("):
        # The document does not describe the list, and this function also accepts a bare array.
        return []
    if not (keys := _get_leading_keys(parse_expression(paging.rows))):
        return sample
    *parent_keys, key = keys
    rows = sample
    for name in keys:
        rows = rows.get(name) if isinstance(rows, dict) else rows
    page: dict[str, Any] = {key: rows if is_first_page and rows is not None else []}
    if paging.total == "total" and isinstance(page[key], list):
        page["total"] = len(rows or [])
    for name in reversed(parent_keys):
        page = {name: page}
    return sample | page if paging.style == "none" and isinstance(sample, dict) else page


def _get_leading_keys(node: Any) -> list[str]:
    """Return the keys that lead to the rows in an expression such as `sort_by(a.b, &c)[].d`."""
    children = [child for child in node["children"] if isinstance(child, dict)]
    if node["type"] == "field":
        return [node["value"]]
    if node["type"] == "subexpression":
        return [key for child in children for key in _get_leading_keys(child)]
    return _get_leading_keys(children[0]) if children else []
