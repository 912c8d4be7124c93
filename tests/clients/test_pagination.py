"""Each row is returned once and in order, for every paging style."""

import base64
import json

import pytest
import toon_format
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.interfaces import (
    assert_error,
    assert_success,
    get_warning_codes,
    iter_pages,
    run_command_line,
    write_json,
)
from tests.support.loopback import Reply
from toil._internal import json_codec
from toil.config.settings import Settings
from toil.core.context import CallContext
from toil.core.runner import run_command

COMMANDS = ["boat list", "list link", "list page", "list token", "list header", "list whole"]


def build_boats(count, text=""):
    return [{"id": number, "title": text} for number in range(count)]


def build_page_responder(rows, max_page_size, with_total=True):
    """Serves the rows in every style, never more than `max_page_size` at a time."""

    def build_response(request):
        query, style = request.query, request.path.rpartition("/")[2]
        size = min(max_page_size, int(query.get("size", max_page_size)))
        if "page" in query:
            start = (int(query["page"]) - 1) * size
        else:
            start = int(query.get("offset") or query.get("token") or 0)
        page, end = rows[start : start + size], start + size
        token = str(end) if end < len(rows) else None
        link = f'</by-link?size={size}&page={end // size + 1}>; rel="next"'
        return {
            "boats": {"boats": page} | ({"total": len(rows)} if with_total else {}),
            "by-link": Reply(page, headers={"Link": link} if token else {}),
            "by-page": page,
            "by-token": {"boats": page, "next": token},
            "by-header": Reply(page, headers={"X-Next": token} if token else {}),
            "whole": rows,
        }[style]

    return build_response


def get_ids(rows):
    return [row["id"] for row in rows]


@settings(max_examples=150)
@given(
    command=st.sampled_from([*COMMANDS, "list kept"]),
    count=st.integers(0, 60),
    max_page_size=st.integers(1, 55),
    limits=st.lists(st.none() | st.integers(1, 70), min_size=1, max_size=4),
    text=st.sampled_from([0, 40, 300]),
    max_chars=st.sampled_from([1000, 2500, 24000]),
    output_format=st.sampled_from(["json", "toon"]),
    with_total=st.booleans(),
)
def test_cursors_return_every_row_once_for_any_page_size_and_limit(
    dock, home, command, count, max_page_size, limits, text, max_chars, output_format, with_total
):
    rows = [row | {"kept": row["id"] % 3 != 1} for row in build_boats(count, "x" * text)]
    dock.response = build_page_responder(rows, max_page_size, with_total)
    write_json(home / ".toil" / "config.json", {"maxResultChars": max_chars})
    context, cursor, row_ids = CallContext("mcp", Settings()), "", []
    for call_index in range(count + 2):
        limit = limits[call_index % len(limits)]
        inputs = {"limit": limit, "all": not limit, "cursor": cursor, "outputFormat": output_format}
        envelope = run_command(f"dock {command}", inputs, context)
        page = (
            toon_format.decode(assert_success(envelope))
            if output_format == "toon"
            else assert_success(envelope)
        )
        cursor = envelope["meta"]["page"]["nextCursor"]
        assert len(json_codec.dump_json(envelope)) < max_chars
        assert len(page) <= (limit or count)
        assert len(page) == limit or cursor is None or "TRUNCATED" in get_warning_codes(envelope)
        row_ids += get_ids(page)
        if cursor is None:
            break
    assert cursor is None
    assert row_ids == get_ids(row for row in rows if row["kept"] or command != "list kept")


def test_token_paging_reports_no_total(dock):
    dock.response = build_page_responder(build_boats(120), 50)
    envelope = run_command_line("dock list token --all")
    assert get_ids(assert_success(envelope)) == list(range(120))
    assert envelope["meta"] == {"page": {"nextCursor": None}}
    assert len(dock.requests) == 3


@pytest.mark.parametrize(
    ("command", "response"),
    [
        ("list token", {"boats": build_boats(2), "next": "same"}),
        ("list link", Reply(build_boats(2), headers={"Link": '</by-link?page=2>; rel="next"'})),
        ("list page", build_boats(2)),
        ("boat list", {"boats": build_boats(2), "total": 100}),
    ],
)
def test_repeated_page_is_error(dock, command, response):
    dock.response = response
    assert "repeats" in assert_error(run_command_line(f"dock {command} --all"), "HTTP")["message"]
    assert len(dock.requests) == 2


@pytest.mark.parametrize("command", COMMANDS)
def test_short_page_does_not_end_list(dock, command):
    dock.response = build_page_responder(build_boats(100), 2, with_total=False)
    envelope = run_command_line(f"dock {command} --limit 100")
    assert get_ids(assert_success(envelope)) == list(range(100))


def test_cursor_resumes_in_middle_of_page(dock):
    def build_ten_row_page(request):
        start = int(request.query.get("token", 0))
        return {
            "boats": build_boats(25)[start : start + 10],
            "next": start + 10 if start < 20 else None,
        }

    dock.response = build_ten_row_page
    envelopes = iter_pages(
        lambda cursor: run_command_line("dock list token --limit 3 --cursor", cursor)
    )
    row_ids = [get_ids(assert_success(page)) for page in envelopes]
    assert row_ids == [list(range(number, min(number + 3, 25))) for number in range(0, 25, 3)]


def test_default_limit_is_30_and_page_size_is_capped(dock):
    dock.response = build_page_responder(build_boats(200), 1000)
    assert len(assert_success(run_command_line("dock boat list"))) == 30
    assert len(assert_success(run_command_line("dock boat list --limit 120"))) == 120
    assert [request.query["size"] for request in dock.requests] == ["30", "50", "50", "20"]


def test_page_token_is_encoded_once(dock):
    dock.queue_responses(Reply(build_boats(1), headers={"X-Next": "a+b="}), [])
    assert_success(run_command_line("dock list header"))
    link = {"Link": '</wiki/by-link?cursor=YQ%3D%3D>; rel="next"'}
    dock.queue_responses(Reply(build_boats(1), headers=link), [])
    assert_success(run_command_line("dock list link"))
    assert dock.requests[1].target.endswith("token=a%2Bb%3D")
    assert dock.requests[3].target.endswith("cursor=YQ%3D%3D")


def test_empty_page_is_skipped_and_expired_token_is_error(dock):
    dock.queue_responses({"boats": [], "next": "a"}, {"boats": build_boats(1)})
    assert len(assert_success(run_command_line("dock list token"))) == 1
    dock.queue_responses({"boats": build_boats(1), "next": "a"}, Reply({}, 410))
    assert "expired" in assert_error(run_command_line("dock list token"), "CONFLICT")["message"]


def test_service_row_limit_warns_incomplete(dock):
    dock.response = build_page_responder(build_boats(1400), 50)
    envelope = run_command_line("dock boat list --all")
    assert len(assert_success(envelope)) == 1000
    assert envelope["meta"]["page"] == {"nextCursor": None, "total": 1400}
    assert get_warning_codes(envelope) == ["INCOMPLETE"]


def test_list_over_page_limit_is_rejected(dock, monkeypatch):
    monkeypatch.setattr("toil.clients.pagination.MAX_PAGES", 5)
    dock.response = build_page_responder(build_boats(100), 1)
    assert_error(run_command_line("dock list token --all"), "HTTP")
    assert len(dock.requests) == 5


def test_cursor_is_rejected_for_different_list(dock, connect):
    dock.response = build_page_responder(build_boats(100), 50)
    cursor = run_command_line("dock boat list --state open")["meta"]["page"]["nextCursor"]
    dock.requests.clear()
    for other_command in ("boat list --state closed", "boat list", "list token"):
        assert_error(run_command_line(f"dock {other_command} --cursor", cursor), "INVALID_INPUT")
    for corrupt_cursor in (cursor[:-2], "x", "é", "W10"):
        envelope = run_command_line("dock boat list --state open --cursor", corrupt_cursor)
        assert_error(envelope, "INVALID_INPUT")
    connect("dock", dock.url + "/other")
    assert_error(run_command_line("dock boat list --state open --cursor", cursor), "INVALID_INPUT")
    assert dock.requests == []


def test_cursor_contains_no_host_or_path(dock):
    link = {"Link": f'<{dock.url}/api/by-link?size=10&page=2>; rel="next"'}
    dock.response = Reply(build_boats(1), headers=link)
    cursor = run_command_line("dock list link --limit 1")["meta"]["page"]["nextCursor"]
    assert json.loads(base64.urlsafe_b64decode(cursor + "==")[:-4])[0] == {"page": "2"}


@pytest.mark.parametrize("count", [0, 3, 400])
def test_summary_is_independent_of_page_size(dock, workspace, count):
    rows = [
        {"id": 200 - number, "title": f"t{number % 7}" if number % 4 else None}
        for number in range(count)
    ]
    rows[300:301] = [{"id": "late", "more": [1]}] * (count > 300)
    summaries = []
    for max_page_size in (9, 100):
        dock.response = build_page_responder(rows, max_page_size)
        envelope = run_command_line(f"dock list token --all --summary-file {max_page_size}.json")
        summaries.append(assert_success(envelope))
        assert json.loads((workspace / f"{max_page_size}.json").read_text()) == rows
    columns = {
        "id": {"nulls": 0, "distinct": 400},
        "title": {"nulls": 100, "distinct": 7, "min": "t0", "max": "t6"},
        "more": {"nulls": 399, "distinct": 1},
    }
    expected = {"count": 400, "columns": columns, "rows": rows[:5]} if count > 300 else rows
    assert summaries == [expected] * 2


def test_failure_on_later_page_leaves_no_summary_file(dock, workspace):
    build_page = build_page_responder(build_boats(30), 10)
    dock.response = lambda request: (
        Reply({}, 400) if "token" in request.query else build_page(request)
    )
    assert_error(run_command_line("dock list token --all --summary-file rows.json"), "HTTP")
    assert len(dock.requests) == 2
    assert list(workspace.iterdir()) == []
