"""Serialization of parameters, bodies and credentials in requests."""

import gzip
from email import message_from_bytes
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toil
from tests.support.interfaces import TOKEN, assert_error, assert_success, run_command_line
from tests.support.loopback import Reply


def test_every_parameter_style_is_serialized(dock):
    pair = [4, 5]
    inputs = dict.fromkeys(["plain", "dotted", "matrix", "ids", "each", "spaced", "piped"], pair)
    inputs |= {"where": {"kind": "x", "size": {"min": 1}}, "spread": {"a": "&"}, "doc": {"k": 1}}
    assert_success(toil.run("dock style show", **inputs, tags=["a", "é"], taste="a;b"))

    [request] = dock.requests
    path, query = request.target.split("?")
    assert path == "/api/styles/4,5/.4.5/;matrix=4;matrix=5"
    assert sorted(query.split("&")) == [
        "a=%26",
        "doc=%7B%22k%22%3A1%7D",
        "each=4",
        "each=5",
        "ids=4,5",
        "piped=4%7C5",
        "spaced=4%205",
        "where[kind]=x",
        "where[size][min]=1",
    ]
    assert request.headers["x-tags"].encode("latin-1").decode() == "a,é"
    assert request.headers["cookie"] == "taste=a%3Bb"


def test_header_value_with_line_break_is_rejected(dock):
    required = {"plain": [1], "dotted": [1], "matrix": [1]}
    assert_error(toil.run("dock style show", **required, tags=["a\r\nX-Evil: 1"]), "INVALID_INPUT")
    assert dock.requests == []


def test_inputs_with_same_name_are_sent_in_their_locations(dock):
    dock.response = {"name": "new"}
    flags = "--body-name new --query-select s --query-limit 2 --select name --allow-write"
    assert assert_success(run_command_line(f"dock var update old {flags}")) == "new"
    [request] = dock.requests
    assert (request.path, request.json) == ("/api/vars/old", {"name": "new"})
    assert request.query == {"select": "s", "limit": "2"}


def test_non_object_body_is_sent_unwrapped(dock):
    assert_success(run_command_line("dock tag set --body a --body b --allow-write"))
    assert_success(run_command_line("dock tag add --body 1.10 --allow-write"))
    assert [request.body for request in dock.requests] == [b'["a","b"]', b'"1.10"']


def test_slashes_are_escaped_except_in_segments_style(dock):
    assert_success(run_command_line("dock boat get 'docs/a b#1.md'"))
    assert_success(run_command_line("dock file get 'docs/a b#1.md'"))
    assert [request.target for request in dock.requests] == [
        "/api/boats/docs%2Fa%20b%231.md",
        "/api/files/docs/a%20b%231.md",
    ]


@given(st.text(st.sampled_from("./\\%?#;&=2eE {}é\n") | st.characters(codec="utf-8"), max_size=12))
def test_path_value_is_always_one_segment(dock, value):
    dock.requests.clear()
    envelope = toil.run("dock boat get", id=value)
    if {".", ".."} & set(value.replace("\\", "/").split("/")) or not value.strip():
        assert_error(envelope, "INVALID_INPUT")
        assert dock.requests == []
    else:
        [request] = dock.requests
        *prefix, segment = request.target.split("/")
        assert (prefix, unquote(segment), request.query) == (["", "api", "boats"], value, {})


@pytest.mark.parametrize("path", ["..", "a/../../me", "a/./b", "a\\..\\b"])
def test_dot_segments_are_rejected_in_segments_style(dock, path):
    assert_error(toil.run("dock file get", path=path), "INVALID_INPUT")
    assert dock.requests == []


@pytest.mark.parametrize(
    ("flags", "body"),
    [
        ("--title T", {"title": "T"}),
        ("--no-archived", {"archived": False}),
        ("--archived=false", {"archived": False}),
        ("--archived false", {"archived": False}),
        ("--archived", {"archived": True}),
        ("--clear assignee", {"assignee": None}),
    ],
)
def test_only_provided_inputs_are_sent(dock, flags, body):
    assert_success(run_command_line(f"dock boat update b1 {flags} --allow-write"))
    assert dock.requests[0].json == body


def test_documented_default_is_not_sent(dock):
    assert_success(run_command_line("dock boat list"))
    assert "state" not in dock.requests[0].query


@pytest.mark.parametrize(
    ("command", "media_type", "body"),
    [
        ("""patch --body '{"a":1}'""", "application/merge-patch+json", b'{"a":1}'),
        ("""patch --body '[{"op":"x"}]'""", "application/json-patch+json", b'[{"op":"x"}]'),
        ("""put --body '{"a":1}'""", "application/json", b'{"a":1}'),
        ("book --who 'a&b c'", "application/x-www-form-urlencoded", b"who=a%26b%20c"),
    ],
)
def test_media_type_is_selected_by_body_type(dock, command, media_type, body):
    assert_success(run_command_line(f"dock berth {command} --allow-write"))
    [request] = dock.requests
    assert (request.headers["content-type"], request.body) == (media_type, body)


@pytest.mark.parametrize("suffix", ["/jira", "/jira/", "/jira/api", "/jira/api/"])
def test_context_path_is_in_every_request(dock, connect, suffix):
    connect("dock", dock.url + suffix)
    link = {"Link": '<https://elsewhere.invalid/api/by-link?page=2>; rel="next"'}
    dock.queue_responses(Reply([{"id": 1}], headers=link), [{"id": 2}])
    assert assert_success(run_command_line("dock list link --all")) == [{"id": 1}, {"id": 2}]
    assert [request.path for request in dock.requests] == ["/jira/api/by-link"] * 2


def test_upload_is_sent_as_named_multipart_file(dock, workspace):
    (workspace / "papers.bin").write_bytes(b"\x00\xff\n")
    envelope = run_command_line("dock boat attach b1 --file papers.bin --note hi --allow-write")
    assert_success(envelope)

    [request] = dock.requests
    head = f"Content-Type: {request.headers['content-type']}\r\n\r\n".encode()
    parts = message_from_bytes(head + request.body).get_payload()
    assert {(part.get_filename(), part.get_payload(decode=True)) for part in parts} == {
        ("papers.bin", b"\x00\xff\n"),
        (None, b"hi"),
    }


def test_basic_auth_is_used_only_with_user(dock, connect):
    assert_success(run_command_line("dock boat get b1"))
    connect("dock", dock.url, user="kim", token="pw")
    assert_success(run_command_line("dock boat get b1"))
    auth_headers = [request.headers["authorization"] for request in dock.requests]
    assert auth_headers == [f"Bearer {TOKEN}", "Basic a2ltOnB3"]


def test_response_that_violates_nested_schema_succeeds(dock):
    dock.response = {"id": "b1", "owner": "not an object", "extra": 1}
    assert set(assert_success(run_command_line("dock boat get b1")).values()) == {"b1", None}


def test_multi_member_gzip_is_fully_decoded(dock):
    compressed_body = gzip.compress(b'[{"id": 1},') + gzip.compress(b'{"id": 2}]')
    dock.response = Reply(compressed_body, headers={"Content-Encoding": "gzip"})
    assert assert_success(run_command_line("dock list whole")) == [{"id": 1}, {"id": 2}]
