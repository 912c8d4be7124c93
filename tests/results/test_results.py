"""Views, select, formats, summaries, slices and the size limit."""

import hashlib
import json
import queue
import subprocess

import pytest

from tests.support.interfaces import (
    assert_error,
    assert_success,
    get_warning_codes,
    run_cli,
    run_command_line,
    serve_mcp,
)
from tests.support.loopback import Reply
from toil._internal import json_codec
from toil_generator.report.tokens import count_tokens

BOATS = [{"id": 1, "title": "Ark", "avatar": "x"}, {"id": 2, "title": "日本\x1b[2J", "avatar": "y"}]


def test_view_selects_fields_and_raw_returns_the_vendor_json(dock):
    dock.response = {"boats": BOATS, "total": 2}
    assert assert_success(run_command_line("dock boat list"))[0] == {"id": 1, "title": "Ark"}
    assert assert_success(run_command_line("dock boat list --raw")) == BOATS


def test_select_over_unread_rows_is_partial(dock):
    dock.response = {"boats": BOATS, "total": 2}
    complete, part = (
        run_command_line(f"dock boat list --select '[].id' --limit {index}") for index in (2, 1)
    )
    assert (assert_success(complete), get_warning_codes(complete)) == ([1, 2], [])
    assert (assert_success(part), get_warning_codes(part)) == ([1], ["PARTIAL"])


def test_toon_replaces_only_the_data(dock):
    dock.response = {"boats": BOATS[:1], "total": 1}
    envelope = run_command_line("dock boat list --output-format toon")
    assert assert_success(envelope) == "[1]{id,title}:\n  1,Ark"
    assert envelope["meta"] == {"page": {"nextCursor": None, "total": 1}, "format": "toon"}


def test_table_is_aligned_and_escapes_control_characters(dock):
    dock.response = {"boats": BOATS, "total": 3}
    result = run_cli(*"dock boat list --limit 2 --output-format table".split())
    assert result.stdout == "id  title\n1   Ark\n2   日本\\u001b[2J\n"
    assert "--cursor" in result.stderr
    dock.response = Reply({}, 404)
    assert_error(run_command_line("dock boat list --output-format table"), "NOT_FOUND")


def test_lone_surrogate_has_the_same_envelope_on_cli_and_mcp(dock):
    dock.response = Reply(b'{"title": "a\\ud83d"}', headers={"Content-Type": "application/json"})
    with serve_mcp() as session:
        assert session.call_tool("dock_boat_get", id="b1") == run_command_line("dock boat get b1")


def test_summary_file_contains_all_rows_and_the_result_has_statistics(dock, workspace):
    dock.response = rows = [
        {"id": index, "odd": "yes" if index % 2 else None} for index in range(5000)
    ]
    envelope = run_command_line("dock list whole --all --summary-file out/rows.json")
    assert json.loads((workspace / "out/rows.json").read_text()) == rows
    assert envelope["meta"]["summary"] == {"file": "out/rows.json", "rows": 5000}
    assert assert_success(envelope) == {
        "count": 5000,
        "columns": {
            "id": {"nulls": 0, "distinct": 5000, "min": 0, "max": 4999},
            "odd": {"nulls": 2500, "distinct": 1, "min": "yes", "max": "yes"},
        },
        "rows": rows[:5],
    }
    assert (
        assert_success(run_command_line("dock list whole --select '[0]' --summary-file small.json"))
        == rows[0]
    )


def test_summary_file_contains_a_complete_long_text(dock, workspace):
    dock.response = response = {"id": 1, "body": 'a "é😀\\\n' * 30_000, "none": "", "tags": [{}]}
    summary = assert_success(run_command_line("dock boat get b1 --raw --summary-file boat.json"))
    assert json.loads((workspace / "boat.json").read_bytes()) == response
    assert summary["body"] == {"omitted": "text", "characters": 210_000, "lines": 30_000}


def compute_digest(index):
    return hashlib.sha256(str(index).encode()).hexdigest()


@pytest.mark.parametrize(
    "response",
    [
        [
            {
                f"column{column_index}": compute_digest(index + column_index)
                for column_index in range(200)
            }
            for index in range(20)
        ],
        [{"text": "日本語" * 5000}] * 3,
        [compute_digest(index) for index in range(5000)],
        [{"a": {compute_digest(index): [compute_digest(index)] * 50 for index in range(300)}}],
    ],
    ids=["wide", "long", "plain", "nested"],
)
def test_a_summary_stays_near_1500_tokens(dock, response):
    dock.response = response
    summary = json_codec.dump_json(
        assert_success(run_command_line("dock list whole --all --summary-file s.json"))
    )
    assert count_tokens(summary) <= 1700


def test_large_mcp_result_is_an_outline_without_excerpts(dock):
    dock.response = {"id": 1, "title": "T", "version": 3, "body": "line\n" * 10_000}
    with serve_mcp() as session:
        envelope = session.call_tool("dock_boat_get", id="b1")
        selected = session.call_tool("dock_boat_get", id="b1", select="body")
    text_outline = {"omitted": "text", "characters": 50_000, "lines": 10_000}
    assert (assert_success(envelope)["title"], assert_success(envelope)["body"]) == (
        "T",
        text_outline,
    )
    assert assert_success(selected) == text_outline
    assert "version" not in assert_success(envelope)
    [warning] = envelope["meta"]["warnings"]
    assert warning["code"] == "TRUNCATED"
    assert "section or lines" in warning["message"]
    assert len(assert_success(run_command_line("dock boat get b1"))["body"]) == 50_000


def test_mcp_list_stops_reading_at_the_size_limit(dock):
    def respond_with_next_page(request):
        start = int(request.query.get("token", 0))
        return {
            "boats": [{"id": start + index, "t": "x" * 200} for index in range(50)],
            "next": start + 50,
        }

    dock.response = respond_with_next_page
    with serve_mcp() as session:
        assert get_warning_codes(session.call_tool("dock_list_token", all=True)) == ["TRUNCATED"]
    assert len(dock.requests) == 3


DIFF = (
    "diff --git a/a b.py b/a b.py\n--- a/a b.py\t\n+++ b/a b.py\t\n@@ -1 +1 @@\n--- a/trap\n+new\n",
    "diff --git a/old.md b/new.md\nrename from old.md\nrename to new.md\n",
    'diff --git "a/\\303\\251.png" "b/\\303\\251.png"\nBinary files differ\n',
)


@pytest.mark.parametrize(
    ("text", "flags", "part"),
    [
        ("a\nb\nc\n", "--tail 2", "b\nc\n"),
        ("a\nb\nc", "--lines 2-", "b\nc"),
        ("a\nb\nc", "--lines 2", "b\n"),
        ("ok\r\nERROR 1\r\nok\r\nERROR 2", "--grep '^ERROR \\d$'", "2:ERROR 1\r\n4:ERROR 2"),
        ("x1\ny\nx2\nx3\n", "--lines 1-3 --grep x --tail 1", "3:x2\n"),
        ("".join(DIFF), "--file 'a b.py'", DIFF[0]),
        ("".join(DIFF), "--file old.md", DIFF[1]),
        ("".join(DIFF), "--file é.png", DIFF[2]),
    ],
)
def test_a_text_is_read_in_slices(dock, text, flags, part):
    dock.response = Reply(text.encode())
    assert assert_success(run_command_line(f"dock boat log b1 {flags}")) == part


def test_invalid_slice_is_rejected_with_the_valid_choices(dock):
    assert_error(run_command_line("dock boat log b1 --grep '('"), "INVALID_INPUT")
    assert dock.requests == []
    dock.response = Reply("".join(DIFF).encode())
    assert (
        "a b.py"
        in assert_error(run_command_line("dock boat log b1 --file trap"), "NOT_FOUND")["fix"]
    )


def test_section_ends_at_the_next_heading_of_its_level_and_omits_the_version(dock):
    expected_section = "## Plan\n```\n# not a heading\n```\n### Steps\none\n"
    dock.response = {"id": 1, "version": 3, "body": f"# Top\n{expected_section}## Risks\nnone\n"}
    sliced = assert_success(run_command_line("dock boat get b1 --section plan"))
    assert sliced["body"] == expected_section
    assert "version" not in sliced
    assert assert_error(run_command_line("dock boat get b1 --section Rsks"), "NOT_FOUND")[
        "fix"
    ].endswith("Risks?")


CATASTROPHIC_PATTERN, NON_MATCHING_TEXT = r"(\w+\s?)+ERROR", b"word " * 40 + b"!"


def test_catastrophic_pattern_times_out(dock, monkeypatch):
    monkeypatch.setattr("toil.results.grep.TIMEOUT_SECONDS", 0.2)
    dock.response = Reply(NON_MATCHING_TEXT)
    assert_error(run_command_line("dock boat log b1 --grep", CATASTROPHIC_PATTERN), "TIMEOUT")


def test_grep_subprocess_exits_without_being_killed(dock, monkeypatch):
    class UnkilledProcess(subprocess.Popen):
        def kill(self):
            try:
                self.wait(30)
            finally:
                super().kill()

    monkeypatch.setattr(subprocess, "Popen", UnkilledProcess)
    monkeypatch.setattr("toil.results.grep.TIMEOUT_SECONDS", 0.2)
    dock.response = Reply(NON_MATCHING_TEXT)
    assert_error(run_command_line("dock boat log b1 --grep", CATASTROPHIC_PATTERN), "TIMEOUT")


def test_catastrophic_pattern_blocks_no_other_call_and_can_be_cancelled(dock, monkeypatch):
    processes = queue.Queue()

    class RecordedProcess(subprocess.Popen):
        def communicate(self, *arguments):
            processes.put(self)
            return super().communicate(*arguments)

    monkeypatch.setattr(subprocess, "Popen", RecordedProcess)
    monkeypatch.setattr("toil.results.grep.TIMEOUT_SECONDS", 60)
    dock.response = Reply(NON_MATCHING_TEXT)
    with serve_mcp() as session:
        slow_call = session.start_call("dock_boat_log", {"id": "b1", "grep": CATASTROPHIC_PATTERN})
        process = processes.get(timeout=30)
        assert_success(session.call_tool("version"))
        assert not slow_call.done()
        slow_call.cancel()
        process.wait(30)


def test_infinite_number_and_deep_nesting_still_return_an_envelope(dock):
    dock.response = Reply(b'{"id": 1, "title": 1e999, "body": ' + b"[" * 300 + b"]" * 300 + b"}")
    assert assert_success(run_command_line("dock boat get b1"))["title"] is None
    with serve_mcp() as session:
        [content] = session.start_call("dock_boat_get", {"id": "b1"}).result(60).content
    assert json.loads(content.text)["ok"]


@pytest.mark.parametrize(
    ("condition", "expected_literal"),
    [("title==Ark", "'Ark'"), ("title != Ark", "'Ark'"), ("id==true", "`true`")],
)
def test_unquoted_literal_is_rejected(dock, condition, expected_literal):
    dock.response = {"boats": BOATS, "total": 2}
    assert (
        expected_literal
        in assert_error(
            run_command_line(f"dock boat list --select '[?{condition}]'"), "INVALID_INPUT"
        )["fix"]
    )


@pytest.mark.parametrize(
    "select",
    [
        "[?id != title]",
        "[?id != null]",
        "[?id != @.absent]",
        "[?id != length (title)]",
        "[].{id: id, other: title} | [?id != other]",
        "[?!(crew[?role == rank])]",
    ],
)
def test_two_fields_can_be_compared(dock, select):
    dock.response = {"boats": BOATS, "total": 2}
    assert len(assert_success(run_command_line(f"dock boat list --raw --select '{select}'"))) == 2


def test_size_limit_applies_to_the_toon_encoding(dock):
    rows = [{"id": index, "a_long_name" * 20: 1} for index in range(1000)]

    def respond_with_page(request):
        start = int(request.query.get("offset", 0))
        return {"boats": rows[start : start + 50], "total": len(rows)}

    dock.response = respond_with_page
    with serve_mcp() as session:
        envelope = session.call_tool("dock_boat_list", all=True, raw=True, outputFormat="toon")
    assert assert_success(envelope).startswith("[1000]")
    assert envelope["meta"]["page"]["nextCursor"] is None
