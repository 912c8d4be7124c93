"""Drafted list commands, which read every row of a loopback server exactly once."""

import pytest

from tests.support.interfaces import (
    assert_error,
    assert_success,
    get_warning_codes,
    run_command_line,
)
from tests.support.loopback import Reply
from tests.support.paged_lists import (
    BOOLEAN,
    INTEGER,
    ROWS,
    STRING,
    add_description,
    build_object,
    build_operation,
)

BOATS = [{"id": f"b{index}"} for index in range(5)]
PAGE_SIZE = 2
TOKENS = {None: 0, "t2": 2, "t4": 4}


def get_page(index):
    return BOATS[index : index + PAGE_SIZE]


def get_index_after(boat_id):
    return BOATS.index({"id": boat_id}) + 1 if boat_id else 0


def serve_by_token(token, build_body):
    """Return the page at `token`, as `build_body` formats its rows and the next token."""
    index = TOKENS[token]
    return build_body(get_page(index), f"t{index + PAGE_SIZE}" if index < 4 else None)


def serve_last_id(request):
    index = get_index_after(request.query.get("starting_after"))
    return {"data": get_page(index), "has_more": index + PAGE_SIZE < len(BOATS)}


def build_message_page(rows, token):
    return {"messages": rows, "next_page_uri": token and f"/Messages.json?Page=1&PageToken={token}"}


LIMIT = {"limit": INTEGER}
OPAQUE_OFFSET = add_description(STRING, "A token that the previous response returned.")
LISTS = {
    "last id with a flag": (
        "GET /boats",
        build_operation(
            {"starting_after": STRING, "ending_before": STRING, **LIMIT},
            build_object(data=ROWS, has_more=BOOLEAN),
        ),
        serve_last_id,
    ),
    "last id of an array": (
        "GET /boats",
        build_operation({"after": STRING, **LIMIT}, ROWS, headers=["X-RateLimit-Reset-After"]),
        lambda request: Reply(
            get_page(get_index_after(request.query.get("after"))),
            headers={"X-RateLimit-Reset-After": "1"},
        ),
    ),
    "nested string offset": (
        "GET /boats",
        build_operation(
            {"offset": OPAQUE_OFFSET, **LIMIT},
            build_object(data=ROWS, next_page=build_object(offset=STRING, uri=STRING)),
        ),
        lambda request: serve_by_token(
            request.query.get("offset"),
            lambda rows, token: {"data": rows, "next_page": token and {"offset": token}},
        ),
    ),
    "undescribed string offset": (
        "GET /boats",
        build_operation({"offset": STRING}, build_object(records=ROWS, offset=STRING)),
        lambda request: serve_by_token(
            request.query.get("offset"), lambda rows, token: {"records": rows, "offset": token}
        ),
    ),
    "string page": (
        "GET /boats",
        build_operation({"page": STRING}, build_object(data=ROWS, next_page=STRING)),
        lambda request: serve_by_token(
            request.query.get("page"), lambda rows, token: {"data": rows, "next_page": token}
        ),
    ),
    "cursor inside a URL": (
        "GET /boats",
        build_operation({"cursor": STRING}, build_object(results=ROWS, next=STRING)),
        lambda request: serve_by_token(
            request.query.get("cursor"),
            lambda rows, token: {"results": rows, "next": token and f"/boats?cursor={token}"},
        ),
    ),
    "offset in a body": (
        "POST /runs/filter",
        build_operation({}, ROWS, build_object(offset=INTEGER, name=STRING, **LIMIT)),
        lambda request: get_page(request.json["offset"]),
    ),
    "token in a body and the query": (
        "POST /runs/search",
        build_operation(
            {"nextToken": STRING},
            build_object(runs=ROWS, nextToken=STRING),
            build_object(nextToken=STRING),
        ),
        lambda request: serve_by_token(
            request.json.get("nextToken"), lambda rows, token: {"runs": rows, "nextToken": token}
        ),
    ),
    "offset in a nested body": (
        "POST /runs/search",
        build_operation({}, ROWS, build_object(options=build_object(offset=INTEGER, **LIMIT))),
        lambda request: get_page(request.json["options"]["offset"]),
    ),
    "page in an object parameter": (
        "GET /boats",
        build_operation(
            {"page": build_object(number=INTEGER, size=INTEGER) | {"style": "deepObject"}}, ROWS
        ),
        lambda request: get_page((int(request.query["page[number]"]) - 1) * PAGE_SIZE),
    ),
    "messages with a link": (
        "GET /Messages.json",
        build_operation(
            {"Page": INTEGER, "PageSize": INTEGER, "PageToken": STRING},
            build_object(messages=ROWS, next_page_uri=STRING),
        ),
        lambda request: serve_by_token(request.query.get("PageToken"), build_message_page),
    ),
    "unusual names": (
        "GET /boats",
        build_operation({"startRow": INTEGER, "batch": INTEGER}, ROWS),
        lambda request: get_page(int(request.query["startRow"])),
    ),
    "descriptions only": (
        "GET /boats",
        build_operation(
            {
                "ab": add_description(INTEGER, "The index of the first row, starting at 1."),
                "cd": add_description(INTEGER, "How many rows to return."),
            },
            ROWS,
        ),
        lambda request: get_page(int(request.query["ab"]) - 1),
    ),
    "response that is documented as one row": (
        "GET /boats",
        build_operation({"offset": INTEGER, **LIMIT}, build_object(id=STRING, name=STRING)),
        lambda request: {"values": get_page(int(request.query["offset"])), "warnings": []},
    ),
    "wrapper that is documented as an array": (
        "GET /boats",
        build_operation({"page": INTEGER, **LIMIT}, ROWS),
        lambda request: (
            {"total": 5, "data": get_page((int(request.query["page"]) - 1) * PAGE_SIZE)}
            if int(request.query["page"]) <= 3
            else Reply({"error": "No such page."}, 400)
        ),
    ),
    "response that only an example shows": (
        "GET /boats",
        build_operation(
            {"cursor": STRING},
            build_object(ok=BOOLEAN),
            example={"ok": True, "fleet": BOATS, "meta": {"next_cursor": "t"}},
        ),
        lambda request: serve_by_token(
            request.query.get("cursor"),
            lambda rows, token: {"ok": True, "fleet": rows, "meta": {"next_cursor": token}},
        ),
    ),
}


def draft_command(project, operation, label="GET /boats"):
    """Draft an area with only `operation`, and return the command line that calls it."""
    method, path = label.split()
    (name,) = project.add_area({path: {method.lower(): operation}})
    return f"harbour {name}" + (" --allow-write" if method == "POST" else "")


@pytest.mark.parametrize(("label", "operation", "serve_page"), LISTS.values(), ids=LISTS)
def test_every_row_is_read_once(served_project, server, label, operation, serve_page):
    command = draft_command(served_project, operation, label)
    server.response = serve_page
    envelope = run_command_line(command, "--all")
    assert assert_success(envelope) == BOATS
    assert get_warning_codes(envelope) == []
    first = run_command_line(command, "--limit", "3")
    rest = run_command_line(command, "--cursor", first["meta"]["page"]["nextCursor"])
    assert assert_success(first) + assert_success(rest) == BOATS


def test_post_search_needs_write_permission_and_repeats_its_filter(served_project, server):
    label, operation, server.response = LISTS["offset in a body"]
    command = draft_command(served_project, operation, label)
    assert_error(run_command_line(command.removesuffix(" --allow-write")), "WRITE_DISABLED")
    assert_success(run_command_line(command, "--all", "--name", "Tern"))
    assert [request.json["name"] for request in server.requests] == ["Tern"] * 4


def test_object_with_only_paging_fields_has_no_flag(generator_project):
    operation = LISTS["offset in a nested body"][1]
    (command,) = generator_project.add_area({"/runs/search": {"post": operation}}).values()
    assert "inputs" not in command


def test_list_with_unrecognized_parameters_claims_no_total(served_project, server):
    command = draft_command(served_project, build_operation({"ab": INTEGER, "cd": INTEGER}, ROWS))
    server.response = get_page(0)
    envelope = run_command_line(command)
    assert assert_success(envelope) == get_page(0)
    assert "page" not in envelope["meta"]
    assert_error(run_command_line(command, "--all"), "INVALID_INPUT")


def test_assumed_link_header_is_followed_or_reported_missing(served_project, server):
    operation = {"get": build_operation({"cursor": STRING}, ROWS)}
    served_project.add_area(dict.fromkeys(["/boats", "/buoys", "/docks"], operation))
    server.response = get_page(0)
    assert get_warning_codes(run_command_line("harbour boat list --all")) == ["INCOMPLETE"]

    def build_reply(rows, token):
        link = f'</boats?cursor={token}>; rel="next"; results="{str(bool(token)).lower()}"'
        return Reply(rows, headers={"Link": link})

    server.response = lambda request: serve_by_token(request.query.get("cursor"), build_reply)
    envelope = run_command_line("harbour boat list --all")
    assert (assert_success(envelope), get_warning_codes(envelope)) == (BOATS, [])


@pytest.mark.parametrize(
    ("list_name", "response"),
    [
        ("response that only an example shows", {"ok": True, "fleet": BOATS}),
        ("last id of an array", [{"name": "Tern"}]),
    ],
)
def test_missing_cursor_is_reported(served_project, server, list_name, response):
    command = draft_command(served_project, LISTS[list_name][1])
    server.response = response
    assert get_warning_codes(run_command_line(command, "--all")) == ["INCOMPLETE"]


def test_undocumented_page_parameter_is_sent_only_for_later_pages(served_project, server):
    response = build_object(data=ROWS, page=INTEGER, pages=INTEGER)
    documented = {"get": build_operation({"page": INTEGER}, response)}
    paths = dict.fromkeys(["/buoys", "/docks", "/piers"], documented)
    served_project.add_area(paths | {"/boats": {"get": build_operation({}, response)}})
    server.queue_responses(
        *(
            {"data": get_page(index * PAGE_SIZE), "page": index + 1, "pages": 3}
            for index in range(3)
        )
    )
    envelope = run_command_line("harbour boat list --all")
    assert (assert_success(envelope), get_warning_codes(envelope)) == (BOATS, [])
    assert [request.query for request in server.requests] == [{}, {"page": "2"}, {"page": "3"}]


def test_cursor_that_leads_backwards_is_an_error(served_project, server):
    operation = build_operation({"after": STRING, "before": STRING, **LIMIT}, ROWS)
    command = draft_command(served_project, operation)
    server.queue_responses(BOATS[:1:-1], BOATS[:2:-1], [])
    assert "repeats a page" in assert_error(run_command_line(command, "--all"), "HTTP")["message"]


@pytest.mark.parametrize("response", [{"a": [], "b": []}, {"id": 1, "tags": []}, {"name": "x"}])
def test_rows_that_cannot_be_identified_are_an_error(served_project, server, response):
    command = draft_command(served_project, LISTS["response that is documented as one row"][1])
    server.response = response
    assert "expected" in assert_error(run_command_line(command), "HTTP")["message"].lower()
