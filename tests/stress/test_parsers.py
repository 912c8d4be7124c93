"""Property tests for the cursor, duration, git remote, slice, header and YAML parsers."""

import json
import math
import re
from functools import partial

import httpx
import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st

from tests.stress.fuzzing import (
    assert_no_internal_error,
    join_fragments,
    json_values,
    limit_examples,
    strings,
)
from tests.support.interfaces import assert_success, call_cli
from tests.support.loopback import Reply
from toil._internal.call_state import Cancellation
from toil._internal.durations import parse_duration
from toil._internal.rows import Position
from toil.clients.http.retries import parse_retry_after
from toil.config.git import parse_remote
from toil.errors import ToilError
from toil.registry.model import Slices
from toil.results.cursors import CursorCodec
from toil.results.slices import Slicer
from toil_generator.diagnostics import GeneratorError
from toil_generator.documents.yaml_parser import parse_yaml

counts = st.integers(0, 10**6)
path_segments = st.text("abcXYZ019_-", min_size=1, max_size=6)


def replace_surrogates(strategy):
    """Replace the lone surrogates in the strings of `strategy`, which UTF-8 cannot encode."""
    return strategy.map(lambda text: text.encode(errors="replace").decode())


def build_header_strategy(*fragments):
    return join_fragments(*fragments).map(lambda text: re.sub(r"[^ -~\xa1-\xff]", "", text).strip())


@limit_examples(100)
@given(
    token=replace_surrogates(strings) | counts,
    seen_count=counts,
    skip_count=counts,
    removed_length=st.integers(1, 20),
    suffix=strings,
)
def test_cursor_round_trips_and_corrupted_cursor_is_rejected(
    token, seen_count, skip_count, removed_length, suffix
):
    codec, position = CursorCodec("a list"), Position({"token": token}, 50, seen_count, skip_count)
    cursor = codec.encode(position)
    assert codec.decode(cursor) == position
    try:
        assert codec.decode(cursor[:-removed_length] + suffix) == position
    except ToilError as error:
        assert error.code == "INVALID_INPUT"


@limit_examples(200)
@given(
    text=join_fragments("1", "30", ".", "ms", "s", "m", "h", "d", "w", "٣"),
    hours=counts,
    minutes=counts,
)
def test_parse_duration_returns_finite_seconds_or_none(text, hours, minutes):
    seconds = parse_duration(text)
    assert seconds is None or 0 <= seconds < math.inf
    assert (
        parse_duration(f"{hours % 1000}h{minutes % 1000}m")
        == hours % 1000 * 3600 + minutes % 1000 * 60
    )


@limit_examples(200)
@given(
    join_fragments(
        "https://", "ssh://", "git@", "host", ":", "22", "/", ".git", "[", "]", "@", "%2F"
    )
)
def test_parse_remote_returns_host_and_path_or_none(url):
    remote = parse_remote(url)
    assert remote is None or (remote.host and remote.path and "@" not in remote.host)


@limit_examples(100)
@given(
    url_template=st.sampled_from(
        ["https://kim:secret@{}/{}.git", "ssh://git@{}:2222/{}", "git@{}:{}.git"]
    ),
    owner=path_segments,
    name=path_segments,
)
def test_https_ssh_and_scp_remotes_parse_to_same_repository(url_template, owner, name):
    remote = parse_remote(url_template.format("example.com", f"{owner}/{name}"))
    assert str(remote) == f"example.com/{owner}/{name}"


DIFF_FRAGMENTS = (
    "diff --git ",
    "a/x",
    " b/x",
    '"a/\\303',
    "--- ",
    "+++ ",
    "rename to ",
    "@@",
    "\n",
    "\r\n",
)


@limit_examples(300)
@given(
    text=replace_surrogates(
        join_fragments(
            *DIFF_FRAGMENTS, "# x", "## y", "```", "~~~", "\n# x\n", "\ndiff --git a/x b/x\n"
        )
    ),
    slice_inputs=st.fixed_dictionaries(
        {},
        optional={
            "file": st.just("x") | strings,
            "section": st.just("x") | strings,
            "lines": st.from_regex(r"[1-9][0-9]?(-[0-9]?)?", fullmatch=True),
            "tail": st.integers(1),
        },
    ),
)
def test_slice_returns_subsequence_of_lines_or_raises(text, slice_inputs):
    try:
        sliced_text = Slicer(Slices(modes=list(slice_inputs)), slice_inputs, Cancellation())(text)
    except ToilError as error:
        assert error.code in ("NOT_FOUND", "INVALID_INPUT")
        return
    lines = iter(text.split("\n"))
    assert all(line in lines for line in sliced_text.removesuffix("\n").split("\n") if sliced_text)


@limit_examples(300)
@given(
    build_header_strategy(
        *("Wed, 21 Oct ", "2026", "0001-01-01", "9999-12-31", "T23:59:59", " 07:28:00", " GMT"),
        *(" +9999", "+23:59", "Z", "99999999999", "nan", "inf", "e308"),
    )
)
def test_parse_retry_after_returns_finite_delay_or_none(value):
    delay_seconds = parse_retry_after(httpx.Headers({"Retry-After": value.encode("latin-1")}))
    assert delay_seconds is None or 0 <= delay_seconds < math.inf


@limit_examples(100)
@given(
    build_header_strategy(
        *("attachment; ", "filename=", "filename*=", "filename*0*=", "UTF-8''", "idna''", "x'y'"),
        *('"', ";", "%ff", "%00", "%2F", "../", "CON", ".env", "é" * 150, "; filename*1="),
    )
)
@example(disposition="attachment; filename*1=a; filename*=")
def test_fuzzed_content_disposition_saves_visible_file_in_downloads(dock, workspace, disposition):
    dock.response = Reply(b"papers", headers={"Content-Disposition": disposition})
    saved_path = workspace / assert_success(call_cli("dock", "boat", "download", "b1"))["file"]
    assert (saved_path.parent, saved_path.read_bytes()) == (workspace / "downloads", b"papers")
    assert not saved_path.name.startswith(".")
    saved_path.unlink()


@limit_examples(200)
@given(
    status=st.sampled_from([200, 302, 400]),
    name=st.sampled_from(["Link", "Location", "Content-Type", "WWW-Authenticate", "X-Next"]),
    # Values with "//" or ":" are excluded, so every redirect stays on the mock server.
    value=build_header_strategy(
        *("<", ">", "; rel=next", "?page=2", "text/plain; charset=", "hex", "utf-16", "=", ";")
    ).filter(lambda value: "//" not in value and ":" not in value),
    command=st.sampled_from(["list link --limit 3", "list header --limit 3", "boat log b1"]),
)
def test_fuzzed_response_header_causes_no_internal_error(dock, status, name, value, command):
    dock.response = Reply([{"id": 1}], status, {name: value})
    envelope = call_cli("dock", *command.split())
    assert_no_internal_error(envelope)


@limit_examples(400)
@given(
    text=replace_surrogates(
        join_fragments(
            *("a: ", "- ", "\n", "\n  ", "&x ", "*x", "<<: ", "? ", "{", "}", "]", ", ", "!!str "),
            *("|\n", ">-\n", "'", '"', "#", "---\n", "%YAML 1.2\n", "\t", '"\\U', '"\\ud800"'),
        )
    ),
    is_overlay=st.booleans(),
)
def test_parse_yaml_returns_json_data_or_error_with_file_name(text, is_overlay):
    try:
        json.dumps(parse_yaml(text, "a.yaml", is_overlay=is_overlay))
    except GeneratorError as error:
        assert str(error).startswith("a.yaml:")


@pytest.mark.parametrize("flow_style", [False, True])
@limit_examples(100)
@given(
    value=replace_surrogates(json_values.map(partial(json.dumps, ensure_ascii=False))).map(
        json.loads
    )
)
def test_parse_yaml_round_trips_pyyaml_output(flow_style, value):
    # Quote every string: PyYAML leaves "1e3" unquoted, and YAML 1.2 parses that as a number.
    class QuotingDumper(yaml.SafeDumper):
        def represent_quoted_string(self, text):
            return self.represent_scalar("tag:yaml.org,2002:str", text, '"')

    QuotingDumper.add_representer(str, QuotingDumper.represent_quoted_string)
    if not re.search(r"Infinity|\de[-+]\d{3}", json.dumps(value)):
        text = yaml.dump({"value": value}, Dumper=QuotingDumper, default_flow_style=flow_style)
        assert parse_yaml(text, "a.yaml", is_overlay=True)["value"] == value
