"""Applies the paging of a document's well-described lists to those that omit part of it."""

from collections import Counter, defaultdict
from collections.abc import Hashable

from toil_generator.json_format import format_compact_json
from toil_generator.scaffold.paging.analysis import InferredList, ListAnalysis
from toil_generator.scaffold.paging.styles import PagingRule, is_documented_as_id

# The number of operations from which a document's way of paging is applied to its other lists.
_MIN_CONVENTION_COUNT = 3
_MIN_CONVENTION_SHARE = 0.75


def infer_token_sources(analyses: list[ListAnalysis]) -> dict[ListAnalysis, PagingRule]:
    """Return a style for each of `analyses` whose token the other operations explain."""
    groups: defaultdict[tuple[str, str], list[ListAnalysis]] = defaultdict(list)
    for analysis in analyses:
        if analysis.rows and (token := analysis.token):
            groups[analysis.entry.document, token.name].append(analysis)
    return {
        analysis: style
        for (_, token_name), group in groups.items()
        if (style := _infer_shared_style(token_name, group))
        for analysis in group
        # An array has no field for a token.
        if not ("next" in style and analysis.response.is_array)
    }


def select_style(analysis: ListAnalysis, shared_style: PagingRule | None) -> PagingRule | None:
    """Return the style of `analysis`, or the `shared_style` of similar lists if more certain."""
    style, token = analysis.style, analysis.token
    if not (style and shared_style and token):
        return style or shared_style
    # A token that similar lists read from the `Link` header is opaque, and may not be an id.
    is_id_assumed = "[-1]" in style.get("next", "") and not is_documented_as_id(token)
    is_link_header = shared_style["style"] == "link" and "next" not in shared_style
    return shared_style if is_id_assumed and is_link_header else style


def _infer_shared_style(token_name: str, analyses: list[ListAnalysis]) -> PagingRule | None:
    """Return the style that `analyses` share, all of which take the parameter `token_name`."""
    styles: list[PagingRule] = [
        {key: style[key] for key in ("style", "param", "next") if key in style}
        for analysis in analyses
        if (style := analysis.style) and style.get("param") == token_name
        if "[-1]" not in style.get("next", "")
    ]
    array_count = sum(analysis.response.is_array and not analysis.style for analysis in analyses)
    if array_count >= max(_MIN_CONVENTION_COUNT, len(styles)) and token_name == "cursor":
        # Beside an array, a cursor must be in a header, and `Link` is the standard one.
        return {"style": "link", "param": token_name, "unverified": True}
    return _find_convention(styles)


def infer_omitted_parameters(
    analyses: list[ListAnalysis], lists: dict[ListAnalysis, InferredList]
) -> dict[ListAnalysis, InferredList]:
    """Return a list for each of `analyses` that has no paging parameters, but returns a page.

    Its rule is that of the other `lists` whose responses have the same paging fields.
    """
    rules_by_fields: defaultdict[Hashable, list[PagingRule]] = defaultdict(list)
    for analysis, inferred in lists.items():
        rule = inferred.paging_rule or {}
        # Without one of these keys, every call would send a parameter that may be rejected.
        has_end_condition = rule.keys() & {"next", "total", "last"}
        if has_end_condition and inferred.location == "query" and "in" not in rule:
            rules_by_fields[_get_page_signature(analysis)].append(
                {key: rule[key] for key in rule if key not in ("size", "min", "max")}
            )
    conventions = {key: _find_convention(rules) for key, rules in rules_by_fields.items()}
    return {
        analysis: InferredList(analysis.rows.expression, convention)
        for analysis in analyses
        if analysis not in lists and analysis.entry.operation.method == "GET"
        if analysis.rows and analysis.rows.path and not analysis.parameters.find_hint()
        if analysis.describe_hint()
        and (convention := conventions.get(_get_page_signature(analysis)))
        if "[-1]" not in convention.get("next", "")
    }


def _get_page_signature(analysis: ListAnalysis) -> Hashable:
    """Return the document of `analysis`, and the paths of its response's scalar paging fields."""
    fields = analysis.inference.page_fields
    paths = frozenset(field.path for field in fields if field.schema.type != "array")
    return analysis.entry.document, paths


def _find_convention(rules: list[PagingRule]) -> PagingRule | None:
    """Return the rule that most of `rules` are equal to, marked as unverified, or None."""
    counts = Counter(map(format_compact_json, rules))
    min_count = max(_MIN_CONVENTION_COUNT, len(rules) * _MIN_CONVENTION_SHARE)
    common_rules = (rule for rule in rules if counts[format_compact_json(rule)] >= min_count)
    return next((rule | {"unverified": True} for rule in common_rules), None)
