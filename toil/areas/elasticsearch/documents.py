"""Handlers that search, count and update documents."""

from datetime import UTC, datetime
from functools import partial
from typing import Any

from toil.areas.elasticsearch.hit_listing import HitListing
from toil.areas.elasticsearch.mappings import verify_fields
from toil.areas.time_ranges import format_relative_time
from toil.extension import Call, Inputs, Rows, ToilError, get_current_time, verify_if_empty
from toil_generated.elasticsearch import doc, field

# Each shard reports this many extra terms, so that the merged counts are nearly always exact.
_EXTRA_SHARD_TERMS = 1000


def search_documents(call: Call, inputs: Inputs) -> Rows[Any]:
    """Return the hits that match the inputs `query`, `filter`, `since` and `until`."""
    has_time_range = bool(inputs.keys() & {"since", "until"})

    def build_options(start_time: str) -> dict[str, Any]:
        body = {"query": _build_query(inputs, start_time), "track_total_hits": True}
        if "fields" in inputs:
            names = ",".join(inputs["fields"]).split(",")
            body["_source"] = {"includes": [name for name in names if name]}
        if "sort" not in inputs and has_time_range:
            # Without `unmapped_type`, one index of a pattern that lacks the field fails the search.
            body["sort"] = [{inputs["timeField"]: {"order": "desc", "unmapped_type": "date"}}]
        return {
            "index": inputs["index"],
            "sort": inputs.get("sort"),
            "allow_partial_search_results": False,
            # Replicas order ties differently, so a fixed preference selects the same ones.
            "preference": "toil",
            "body": body,
        }

    hits = HitListing(call.client, build_options, _format_current_time() if has_time_range else "")
    checked_hits = hits.then(partial(_warn_of_missing_source, call))
    return verify_if_empty(checked_hits, partial(verify_fields, call, inputs))


def count_documents(call: Call, inputs: Inputs) -> Any:
    """Return a search response with the exact number of documents that match `inputs`."""
    # Not _count, which has no option to fail when a shard does.
    response: Any = doc.search_3_json(
        call.client,
        inputs["index"],
        allow_partial_search_results=False,
        body=_build_hitless_body(inputs, track_total_hits=True),
    )
    if call.evaluator.evaluate_expression("hits.total.value", response) == 0:
        verify_fields(call, inputs)
    return response


def count_field_values(call: Call, inputs: Inputs) -> Any:
    """Return a search response with the `top` most frequent values of the input `field`."""
    size = inputs["top"]
    terms = {"field": inputs["field"], "size": size, "shard_size": 2 * size + _EXTRA_SHARD_TERMS}
    response = field.search_3(
        call.client,
        inputs["index"],
        allow_partial_search_results=False,
        body=_build_hitless_body(inputs, aggregations={"top": {"terms": terms}}),
    )
    if call.evaluator.evaluate_expression("aggregations.top.buckets", response) == []:
        verify_fields(call, inputs)
    return response


def update_document(call: Call, inputs: Inputs) -> Any:
    """Merge the input `body` into the existing document `id`."""
    try:
        # An update in an index that does not exist creates that index before it fails.
        doc.get(call.client, inputs["index"], inputs["id"], source_includes="_id")
    except ToilError as error:
        # A write-only key (403) and an alias of several indices (400) can update and not get.
        if error.details.get("status") not in (400, 403):
            raise
    return doc.update(
        call.client, inputs["index"], inputs["id"], refresh="true", body={"doc": inputs["body"]}
    )


def _warn_of_missing_source(call: Call, hits: list[Any]) -> list[Any]:
    if any("_id" in hit and "_source" not in hit for hit in hits):
        call.warn("INCOMPLETE", "Some hits have no _source, so their fields are unknown.")
    return hits


def _format_current_time() -> str:
    return datetime.fromtimestamp(get_current_time(), UTC).isoformat(timespec="milliseconds")


def _build_hitless_body(inputs: Inputs, **options: Any) -> Any:
    return {"size": 0, "query": _build_query(inputs), **options}


def _build_query(inputs: Inputs, start_time: str | None = None) -> dict[str, Any]:
    """Relative times count from `start_time`, by default from the server's clock."""
    clauses = []
    if "query" in inputs:
        clauses.append({"query_string": {"query": inputs["query"], "default_operator": "AND"}})
    if "filter" in inputs:
        clauses.append(inputs["filter"])
    bounds = {
        operator: _format_date_math(inputs[name], start_time)
        for name, operator in (("since", "gte"), ("until", "lt"))
        if name in inputs
    }
    if bounds:
        time_range = {"format": "strict_date_optional_time", **bounds}
        clauses.append({"range": {inputs["timeField"]: time_range}})
    return {"bool": {"must": clauses}}


def _format_date_math(time: str, start_time: str | None) -> str:
    date_math = format_relative_time(time)
    if start_time and date_math.startswith("now"):
        return f"{start_time}||{date_math.removeprefix('now')}"
    return date_math
