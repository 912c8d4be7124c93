"""The paging rules that are inferred from a document, without building an area."""

import pytest

from tests.support.paged_lists import (
    BOOLEAN,
    INTEGER,
    ROWS,
    STRING,
    add_description,
    build_object,
    build_operation,
)
from toil_generator.compiler.catalogue import DeploymentCatalogue
from toil_generator.diagnostics import YamlMapping
from toil_generator.documents.normalize import normalize_document
from toil_generator.overlay.documents import OverlayDocument
from toil_generator.scaffold.paging import explain_missing_rule, infer_list, infer_lists

OFFSET_FIELDS = {"offset": INTEGER, "limit": INTEGER}


def load_entries(paths):
    api = normalize_document({"openapi": "3.1.0", "paths": paths}, "api.json")
    document = OverlayDocument("api", "", "", "", [], YamlMapping())
    return DeploymentCatalogue([document], {"api": api}).entries


def load_entry(operation, label="GET /boats"):
    method, path = label.split()
    return load_entries({path: {method.lower(): operation}})[0]


@pytest.mark.parametrize(
    ("query", "metadata", "expected_rule"),
    [
        (
            {"after": STRING},
            {"paging": build_object(next=build_object(after=STRING, link=STRING))},
            {"style": "cursor", "param": "after", "next": "paging.next.after"},
        ),
        (
            {"after": STRING},
            {"first_id": STRING, "last_id": STRING},
            {"style": "cursor", "param": "after", "next": "last_id"},
        ),
        (
            {"page": add_description(STRING, "A cursor from the previous response.")},
            {"next_page": STRING},
            {"style": "cursor", "param": "page", "next": "next_page"},
        ),
        (
            {"resume": add_description(STRING, "The paging token.")},
            {"nextResume": STRING},
            {"style": "cursor", "param": "resume", "next": "nextResume"},
        ),
        (
            {"offset": add_description(STRING, "The number of boats to skip.")},
            {"offset": STRING},
            {"style": "offset", "param": "offset"},
        ),
        (
            {"offset": add_description(INTEGER, "The page number, starting at 0.")},
            {},
            {"style": "page", "param": "offset", "first": 0},
        ),
        (
            {"marker": add_description(STRING, "The `next_marker` property of the last page.")},
            {},
            {"style": "cursor", "param": "marker", "next": "next_marker", "unverified": True},
        ),
        (
            {"page[number]": INTEGER},
            {"meta": build_object(page=INTEGER, total_pages=INTEGER)},
            {"style": "page", "param": "page[number]", "last": "meta.page >= meta.total_pages"},
        ),
        (
            {"page": INTEGER},
            {"total": add_description(INTEGER, "The number of boats in this response.")},
            {"style": "page", "param": "page"},
        ),
        (
            {},
            {"links": build_object(pages=build_object(prev=STRING, next=STRING))},
            {"style": "link", "next": "links.pages.next"},
        ),
        (
            {
                "key": add_description(
                    STRING, "The next page's key. You must omit all other parameters."
                )
            },
            {"nextPageKey": STRING},
            {"style": "cursor", "param": "key", "next": "nextPageKey", "alone": True},
        ),
    ],
)
def test_style_is_inferred(query, metadata, expected_rule):
    inferred = infer_list(load_entry(build_operation(query, build_object(data=ROWS, **metadata))))
    assert (inferred.rows_expression, inferred.paging_rule) == ("data", expected_rule)


@pytest.mark.parametrize(
    ("size", "expected_limits"),
    [
        (INTEGER, {"max": 50}),
        (INTEGER | {"default": 7}, {"max": 7}),
        (INTEGER | {"enum": [10, 25]}, {"min": 25, "max": 25}),
        (add_description(INTEGER, "The size. It is between 5 and 20."), {"min": 5, "max": 20}),
        (add_description(INTEGER, "The size (max: 10,000)."), {"max": 100}),
        (add_description(INTEGER, "The maximum size (default 20)."), {"max": 50}),
    ],
)
def test_page_size_limits_are_inferred(size, expected_limits):
    rule = infer_list(
        load_entry(build_operation({"page": INTEGER, "limit": size}, ROWS))
    ).paging_rule
    assert rule == {
        "style": "page",
        "param": "page",
        "size": "limit",
        "rows": "find_rows(@)",
        **expected_limits,
    }


@pytest.mark.parametrize(
    ("path", "response", "expected_rows"),
    [
        ("/boats", build_object(_embedded=build_object(items=ROWS)), "_embedded.items"),
        ("/boats/search", build_object(boats=ROWS, owners=ROWS, total=INTEGER), "boats"),
        ("/fleet", build_object(ships=ROWS, messages=ROWS, total=INTEGER), "ships"),
        ("/errors", build_object(errors=ROWS, total=INTEGER), "errors"),
        ("/boats", build_object(id=STRING, tags=ROWS), "find_rows(@, 'boats')"),
        ("/search", build_object(boats=ROWS, owners=ROWS, total=INTEGER), None),
        ("/boats/{id}", build_object(id=STRING, tags=ROWS), None),
    ],
)
def test_rows_are_inferred(path, response, expected_rows):
    inferred = infer_list(load_entry(build_operation(OFFSET_FIELDS, response), f"GET {path}"))
    assert (inferred and inferred.rows_expression) == expected_rows


@pytest.mark.parametrize(
    ("query", "response", "expected_reason"),
    [
        (
            {"offset": add_description(STRING, "An opaque token.")},
            build_object(data=ROWS),
            "`offset`",
        ),
        ({"after": add_description(STRING, "A creation date."), "limit": INTEGER}, ROWS, "`limit`"),
        ({"after": add_description(STRING, "An opaque token."), "limit": INTEGER}, ROWS, "`after`"),
        ({"after": STRING, "around": STRING, "limit": INTEGER}, ROWS, "`after`"),
        ({"max_id": STRING}, ROWS, "`max_id`"),
        ({"zq": INTEGER}, ROWS, "`zq`"),
        ({}, build_object(data=ROWS, has_more=BOOLEAN), "`has_more`"),
        (
            {"cursor": STRING},
            build_object(
                data=ROWS, cursor=add_description(STRING, "The cursor of the current page.")
            ),
            "`cursor`",
        ),
    ],
)
def test_unclear_paging_has_no_rule_and_a_reason(query, response, expected_reason):
    entry = load_entry(build_operation(query, response))
    assert infer_list(entry) is None
    assert expected_reason in explain_missing_rule(entry)


def test_list_with_only_filters_is_complete():
    query = {"owner_id": INTEGER, "name": STRING, "draught": add_description(INTEGER, "In metres.")}
    entry = load_entry(build_operation(query, ROWS))
    assert infer_list(entry).paging_rule is None
    assert explain_missing_rule(entry) == ""


@pytest.mark.parametrize(
    ("path", "summary", "is_paged"),
    [
        ("/boats/search", "", True),
        ("/boats", "List the boats.", True),
        ("/boats", "Create boats.", False),
        ("/boats/archive", "", False),
        ("/boats/query", "Update the matching boats.", False),
    ],
)
def test_post_is_paged_only_if_it_is_a_search(path, summary, is_paged):
    operation = build_operation({}, ROWS, build_object(**OFFSET_FIELDS), summary=summary)
    assert bool(infer_list(load_entry(operation, f"POST {path}"))) == is_paged


@pytest.mark.parametrize(
    ("description", "link_operation_count", "expected_rule"),
    [
        ("The cursor of the next page.", 3, {"style": "link", "unverified": True}),
        ("The cursor of the next page.", 2, {"style": "cursor", "next": "[-1].id"}),
        ("The id of the last boat.", 3, {"style": "cursor", "next": "[-1].id"}),
    ],
)
def test_shared_link_header_overrides_only_an_assumed_last_id(
    description, link_operation_count, expected_rule
):
    rows = {"type": "array", "items": build_object(id=STRING)}
    descriptions = ["The cursor from the `Link` header."] * link_operation_count + [description]
    queries = [{"after": add_description(STRING, text), "limit": INTEGER} for text in descriptions]
    entries = load_entries(
        {
            f"/docks{index}/boats": {"get": build_operation(query, rows)}
            for index, query in enumerate(queries)
        }
    )
    rule = infer_lists(entries)[entries[-1]].paging_rule
    assert expected_rule.items() <= rule.items()


def test_other_operations_show_where_a_token_comes_from():
    complete = build_object(data=ROWS, meta=build_object(next_cursor=STRING))
    responses = {"/a": complete, "/b": complete, "/c": complete, "/d": build_object(data=ROWS)}
    entries = load_entries(
        {
            path: {"get": build_operation({"cursor": STRING}, response)}
            for path, response in responses.items()
        }
    )
    lists = infer_lists(entries)
    assert lists[entries[-1]].paging_rule == lists[entries[0]].paging_rule | {"unverified": True}
    assert entries[-1] not in infer_lists(entries[1:])
