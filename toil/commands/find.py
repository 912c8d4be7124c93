"""`find`: searches the commands and the catalogued operations."""

from toil.core.call import Call
from toil.core.inputs import Inputs
from toil.search.formatting import ResultRow, build_result_row
from toil.search.query import extract_area_names, parse_query
from toil.search.ranking import rank_matches
from toil.search.scope import build_search_scope
from toil.search.selection import select_matches

# The budget of up to five rows. With the envelope and a warning, a result has under 1,200 tokens.
_TOKEN_BUDGET = 1120
_BUDGETED_ROW_COUNT = 5


def find_commands(call: Call, inputs: Inputs) -> list[ResultRow]:
    """Return up to `limit` matches for the query `words`, in `area` or in all areas."""
    registry, text, limit = call.settings.areas, inputs["words"], inputs["limit"]
    areas = [registry.get_area(inputs["area"])] if "area" in inputs else list(registry)
    area_names, query_tokens = extract_area_names(
        text, [area.info for area in areas if area.info.services]
    )
    areas = [area for area in areas if area.name in area_names] or areas
    scopes = [
        scope
        for area in areas
        if (scope := build_search_scope(area, call.settings, call.context.is_available))
    ]
    query = parse_query(
        text, query_tokens, lambda stem: any(scope.index.get_postings(stem) for scope in scopes)
    )
    matches = select_matches(rank_matches(query, scopes, limit), limit)

    served_areas = [scope.index.area for scope in scopes if scope.reaches_service]
    unserved_names = [
        area.name for area in areas if area.info.services and area not in served_areas
    ]
    if unserved_names and (area_names or "area" in inputs):
        call.warn("NOT_SERVED", f"{unserved_names[0]} has no connection, or is not served here.")
    elif not matches:
        call.warn("NO_MATCH", "Nothing matches. Name a resource and an action: list webhooks.")

    query_forms = {form for term in query.terms for form in term.forms}
    max_tokens = _TOKEN_BUDGET // max(1, min(len(matches), _BUDGETED_ROW_COUNT))
    return [
        build_result_row(
            match.scope.index,
            match.document_id,
            query_forms,
            is_cli=call.context.interface == "cli",
            max_tokens=max_tokens,
        )
        for match in matches
    ]
