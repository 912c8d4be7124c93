"""Measure how many paging rules of unedited drafts agree with an answer key.

    python benchmarks/drafts.py DOCUMENTS [--verbose]
    python benchmarks/drafts.py --key KEY.yaml DOCUMENTS [--verbose]

DOCUMENTS is a directory of vendors' documents. By default the key is the bundled overlays' rules.
KEY.yaml maps a document's file name to a list of `{rule, operations}`. `operations` maps a method
and path to its rows expression, and `rule` is a paging rule, or a list of equally valid ones.
"""

import argparse
import importlib
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from toil.registry.expressions import ExpressionEvaluator
from toil.runtime import Paging
from toil_generator.compiler.area import compile_area
from toil_generator.compiler.catalogue import CatalogueEntry, DeploymentCatalogue
from toil_generator.diagnostics import YamlMapping
from toil_generator.documents.loader import read_document
from toil_generator.documents.normalize import normalize_document
from toil_generator.overlay.documents import OverlayDocument, collect_documents
from toil_generator.project import Project
from toil_generator.scaffold.effects import infer_effect
from toil_generator.scaffold.paging import infer_lists

ROOT = Path(__file__).parent.parent
OUTCOMES = ("same", "equivalent", "none", "wrong")
COUNTED_STYLES = ("page", "offset")
SAMPLE_ROWS = [{"id": 1}]


@dataclass
class ExpectedList:
    """The valid `rules` of the operation `operation_key`, in the document `file_name`.

    `sample_body` is a response whose rows are at the first rule's `rows`.
    """

    file_name: str
    operation_key: str
    rules: list[Paging]
    sample_body: Any = None


def iter_bundled_lists(area: str) -> Iterator[ExpectedList]:
    """Yield each operation that the overlay of `area` pages."""
    project = Project(ROOT)
    overlay, diagnostics = project.read_overlay(area)
    apis = project.read_records(area, collect_documents(overlay, diagnostics))
    file_names = importlib.import_module(f"tests.vendors.{area.replace('-', '_')}").DOCUMENTS
    lists: dict[tuple[str, str], ExpectedList] = {}
    for package in compile_area(overlay, apis, diagnostics).client_packages.values():
        for variant in package.list_variants():
            if variant.paging and variant.paging.style != "none":
                key = file_names[variant.entry.document], variant.entry.operation.key
                body = build_sample_body(variant.entry, variant.paging.rows)
                lists.setdefault(key, ExpectedList(*key, [], body)).rules.append(variant.paging)
    yield from lists.values()


def build_sample_body(entry: CatalogueEntry, rows_expression: str) -> Any:
    """Return a body with the top-level lists that the overlay's record has for `entry`."""
    if rows_expression == "@":
        return SAMPLE_ROWS
    fields = entry.types.flatten_schema(entry.operation.response_schema).fields
    lists = {
        name: [{"id": name}]
        for name, schema in fields.items()
        if entry.types.flatten_schema(schema).type == "array"
    }
    return lists | {rows_expression: SAMPLE_ROWS}


def iter_listed_lists(file_name: str, groups: list[dict[str, Any]]) -> Iterator[ExpectedList]:
    """Yield the operations in `groups`, the part of a key file for the document `file_name`."""
    for group in groups:
        rules = group["rule"] if isinstance(group["rule"], list) else [group["rule"]]
        for operation_key, rows in group["operations"].items():
            body = SAMPLE_ROWS if rows == "@" else {rows: SAMPLE_ROWS}
            pagings = [build_paging(rule, rows) for rule in rules]
            yield ExpectedList(file_name, operation_key, pagings, body)


def build_paging(rule: dict[str, Any], rows: str) -> Paging:
    settings = {key: value for key, value in rule.items() if key not in ("in", "rows")}
    if rule["style"] == "offset":
        settings["first_offset"] = settings.pop("first", 0)
    return Paging(
        **settings,
        rows=rows or rule.get("rows", "@"),
        parent=rule.get("in", "").partition(".")[2] or None,
    )


@cache
def draft_rules(path: Path) -> dict[str, Paging]:
    """Return the paging rules that `add` drafts for the document at `path`, by operation."""
    api = normalize_document(read_document(str(path)), str(path))
    document = OverlayDocument("api", "", "", "", [], YamlMapping())
    entries = DeploymentCatalogue([document], {"api": api}).entries
    for entry in entries:
        entry.effect = infer_effect(entry)
    return {
        entry.operation.key: build_paging(inferred.paging_rule, inferred.rows_expression)
        for entry, inferred in infer_lists(entries).items()
        if inferred.paging_rule
    }


def compare_rules(draft: Paging, expected: Paging, sample_body: Any) -> str:
    """Return `same`, `equivalent` or `wrong`, as docs/own-api.md defines them."""
    has_same_rows = draft.rows in expected.rows.split(" || ")
    if not has_same_rows:
        rows = ExpressionEvaluator({}).evaluate_expression(draft.rows, sample_body)
        if not (draft.rows.startswith("find_rows(") and rows == SAMPLE_ROWS):
            return "wrong"
    has_other_size = draft.size and expected.size and draft.size != expected.size
    # The total decides when paging ends only if toil counts the rows itself.
    has_totals = draft.style in COUNTED_STYLES and draft.total and expected.total
    has_other_total = has_totals and draft.total != expected.total
    is_too_large = draft.size and expected.size and draft.max > expected.max
    if has_other_size or has_other_total or is_too_large:
        return "wrong"
    if (draft.alone, draft.parent) != (expected.alone, expected.parent):
        return "wrong"
    if draft.style == expected.style == "link":
        is_same = draft.next == expected.next
    else:
        is_same = get_request_settings(draft) == get_request_settings(expected)
    if is_same:
        return "same" if has_same_rows else "equivalent"
    return "equivalent" if is_counting_equivalent(draft, expected) else "wrong"


def get_request_settings(rule: Paging) -> tuple[Any, ...]:
    return rule.style, rule.param, rule.next, rule.first, rule.first_offset


def is_counting_equivalent(draft: Paging, expected: Paging) -> bool:
    """Return whether `draft` counts the number that `expected` reads from the response."""
    if draft.style not in COUNTED_STYLES or (draft.first, draft.first_offset) != (1, 0):
        return False
    if expected.style == "link":
        return draft.param == (expected.param or "page")
    is_same_offset = draft.style == expected.style == "offset" and draft.param == expected.param
    return is_same_offset and expected.next != "`null`"


def judge_list(directory: Path, expected: ExpectedList) -> tuple[str, Paging | None]:
    draft = draft_rules(directory / expected.file_name).get(expected.operation_key)
    if draft is None:
        return "none", None
    outcomes = [compare_rules(draft, rule, expected.sample_body) for rule in expected.rules]
    return min(outcomes, key=OUTCOMES.index), draft


def format_row(name: str, counts: Counter[str]) -> str:
    cells = [name, counts.total(), *(counts[outcome] for outcome in OUTCOMES)]
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("documents", type=Path)
    parser.add_argument("--key", type=Path)
    parser.add_argument("--verbose", action="store_true")
    arguments = parser.parse_args()
    sys.path.insert(0, str(ROOT))
    if arguments.key:
        key = read_document(str(arguments.key))
        groups = {name: iter_listed_lists(name, key[name]) for name in key}
    else:
        groups = {area: iter_bundled_lists(area) for area in Project(ROOT).list_areas()}
    print("| API | Lists | Same | Equivalent | No rule | Wrong |\n| --- |" + " ---: |" * 5)
    totals: Counter[str] = Counter()
    for name, expected_lists in groups.items():
        counts: Counter[str] = Counter()
        for expected in expected_lists:
            outcome, draft = judge_list(arguments.documents, expected)
            counts[outcome] += 1
            if arguments.verbose and outcome in ("none", "wrong"):
                print(outcome, expected.operation_key, draft and draft[:10], file=sys.stderr)
        if counts:
            print(format_row(name, counts), flush=True)
        totals += counts
    print(format_row("Total", totals))
    right_share = (totals["same"] + totals["equivalent"]) / totals.total()
    print(f"\n{right_share:.1%} right, {totals['wrong'] / totals.total():.1%} wrong")


if __name__ == "__main__":
    main()
