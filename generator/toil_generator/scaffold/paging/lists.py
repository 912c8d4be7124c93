"""Infers the lists of a document, and explains why one has no paging rule."""

from collections.abc import Iterable

from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.scaffold.paging.analysis import InferredList, ListAnalysis
from toil_generator.scaffold.paging.conventions import (
    infer_omitted_parameters,
    infer_token_sources,
    select_style,
)
from toil_generator.scaffold.paging.parameters import find_paging_parameters


def _analyze_entry(entry: CatalogueEntry) -> ListAnalysis | None:
    operation = entry.operation
    is_read = operation.method == "GET" and entry.effect == "read"
    is_post = operation.method == "POST" and entry.effect != "delete"
    if not (is_read or is_post) or operation.returns != "json":
        return None
    parameters = find_paging_parameters(entry)
    return ListAnalysis(entry, parameters) if is_read or parameters.positions else None


def infer_list(entry: CatalogueEntry) -> InferredList | None:
    """Describe `entry` as a list. Return None if it is not one, or its paging style is unclear."""
    return infer_lists([entry]).get(entry)


def infer_lists(entries: Iterable[CatalogueEntry]) -> dict[CatalogueEntry, InferredList]:
    """Describe each of `entries` that is a list whose paging, if any, can be inferred.

    The other operations can show what one omits: its parameters, or the source of its token.
    """
    analyses = list(filter(None, map(_analyze_entry, entries)))
    assumed_styles = infer_token_sources(analyses)
    styles = {
        analysis: select_style(analysis, assumed_styles.get(analysis)) for analysis in analyses
    }
    lists = {
        analysis: inferred_list
        for analysis, style in styles.items()
        if (inferred_list := analysis.build_list(style))
    }
    lists |= infer_omitted_parameters(analyses, lists)
    return {analysis.entry: inferred_list for analysis, inferred_list in lists.items()}


def explain_missing_rule(entry: CatalogueEntry) -> str:
    """Return why `entry`, which `infer_lists` omitted, has no paging rule although it needs one.

    Return an empty string if it does not appear to be paged.
    """
    analysis = _analyze_entry(entry)
    if analysis is None or analysis.build_list(analysis.style):
        return ""
    parameters = analysis.parameters
    if entry.operation.method != "GET" and not parameters.size:
        return ""
    if not analysis.rows:
        has_rule = analysis.style and parameters.positions
        return "the document does not say which field has the rows" if has_rule else ""
    if analysis.style:
        return "it may be a write, which must not be repeated for each page"
    if token := analysis.token:
        return f"the document does not say where the value of `{token.name}` comes from"
    if hint := analysis.describe_hint():
        return f"{hint} suggests paging, but the document does not say how to get the next page"
    return ""
