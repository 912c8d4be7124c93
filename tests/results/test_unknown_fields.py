"""`select` and `until` over fields that the result lacks, declares or defines itself."""

import pytest

from tests.support.interfaces import (
    assert_error,
    assert_success,
    call_cli,
    get_warning_codes,
    run_command_line,
)
from tests.vendors.jira import site  # noqa: F401

BOATS = {"boats": [{"id": 1, "title": "Tern"}, {"id": 2, "title": None, "mast": 9}], "total": 2}
BOAT = {"id": 1, "title": "Tern", "owner": None, "status": {"failed": 1}}


def wait_for_raw_boat(condition):
    return call_cli(
        "wait", "--until", condition, "--timeout", "0.3s", "--", "dock", "boat", "get", 1, "--raw"
    )


def test_field_that_only_get_has_is_rejected_for_a_list(server, connect):
    connect("gitea", server.url)
    envelope = run_command_line("gitea issue list --repo a/b --all --select '[?!assignees].number'")
    rejection = assert_error(envelope, "INVALID_INPUT")
    assert "assignees" in rejection["message"]
    assert "toil gitea issue get has assignees" in rejection["fix"]
    assert "--raw" in rejection["fix"]
    assert server.requests == []


def test_misspelt_field_in_until_is_rejected(site):  # noqa: F811
    envelope = run_command_line("""wait --until "staus != 'In Progress'" -- jira issue get OPS-1""")
    assert "Did you mean status?" in assert_error(envelope, "INVALID_INPUT")["fix"]
    assert site.server.requests == []


def test_declared_field_is_null_while_the_view_omits_it(site):  # noqa: F811
    envelope = run_command_line("""wait --until "resolution != 'Done'" -- jira issue get PAY-1""")
    assert "resolution" not in assert_success(envelope)
    assert get_warning_codes(run_command_line("jira issue get PAY-1 --select resolution")) == []


def test_custom_field_that_the_issue_lacks_is_a_warning(site):  # noqa: F811
    envelope = run_command_line("jira issue get PAY-1 --select Component")
    assert (assert_success(envelope), get_warning_codes(envelope)) == (None, ["UNKNOWN_FIELD"])


def test_field_outside_a_search_row_points_to_fields(site):  # noqa: F811
    envelope = run_command_line("jira issue search --jql x --select [].labels")
    assert "--fields" in assert_error(envelope, "INVALID_INPUT")["fix"]


@pytest.mark.parametrize(
    ("expression", "expected_fix"),
    [
        ("[].titel", "Did you mean title?"),
        ("title", "write [].title"),
        ("data[].id", "omit `data`"),
        ("sort_by(@, &titel)", "Did you mean title?"),
        ("max_by(@, &id).titel", "Did you mean title?"),
        ("map(&titel, @)", "Did you mean title?"),
        ("[0].titel", "Did you mean title?"),
        ("[].{name: title} | [].title", "name"),
        ("[].[titel || id]", "Did you mean title?"),
        ("length([?titel])", "Did you mean title?"),
        ("[?title == Tern]", "Write 'Tern'"),
    ],
)
def test_undeclared_field_is_rejected_in_any_position(dock, expression, expected_fix):
    envelope = call_cli("dock", "boat", "list", "--select", expression)
    assert expected_fix in assert_error(envelope, "INVALID_INPUT")["fix"]
    assert dock.requests == []


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("[].{name: title} | [?name].name", ["Tern"]),
        ("{rows: @, count: length(@)} | rows[0].id", 1),
        ("[?title == null].id", [2]),
        ("[].merge(@, {twice: id}) | [].twice", [1, 2]),
        ("[].[id, title] | [0][1]", "Tern"),
        ("reverse(sort_by(@, &id))[0].id", 2),
    ],
)
def test_fields_that_an_expression_defines_are_accepted(dock, expression, expected):
    dock.response = BOATS
    envelope = call_cli("dock", "boat", "list", "--select", expression)
    assert (assert_success(envelope), get_warning_codes(envelope)) == (expected, [])


def test_field_that_a_slice_drops_is_rejected(dock):
    assert_error(run_command_line("dock boat get 1 --lines 1-2 --select version"), "INVALID_INPUT")


@pytest.mark.parametrize(
    ("expression", "expected_warnings"),
    [("[].mast", []), ("[?id == `1`].mast", []), ("[].mats", ["UNKNOWN_FIELD"])],
)
def test_raw_field_that_no_row_has_is_a_warning(dock, expression, expected_warnings):
    dock.response = BOATS
    assert (
        get_warning_codes(call_cli("dock", "boat", "list", "--raw", "--select", expression))
        == expected_warnings
    )
    dock.response = {"boats": [], "total": 0}
    assert (
        get_warning_codes(call_cli("dock", "boat", "list", "--raw", "--select", expression)) == []
    )


@pytest.mark.parametrize(
    "condition",
    [
        "!phase",
        "phase == null",
        "phase == `null`",
        "status.succeeded || status.failed",
        "phase != 'Pending' || id == `1`",
        "owner.name != 'Kim'",
    ],
)
def test_until_is_satisfied_without_a_missing_field(dock, condition):
    dock.response = BOAT
    assert assert_success(wait_for_raw_boat(condition)) == BOAT


@pytest.mark.parametrize(
    "condition",
    [
        "phase != 'Pending'",
        "!(phase == 'Pending')",
        "id && status.phase != 'x'",
        "length(phase) == `0`",
    ],
)
def test_until_over_a_missing_field_times_out_and_names_it(dock, condition):
    dock.response = BOAT
    assert "no field phase" in assert_error(wait_for_raw_boat(condition), "TIMEOUT")["message"]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("!status.failed", False),
        ("!owner.name", True),
        ("!!status.failed", True),
        ("[@][?!status.failed]", []),
        ("![id][]", False),
        ("!status.* || id", 1),
    ],
)
def test_negation_applies_to_the_complete_path(dock, expression, expected):
    dock.response = BOAT
    assert (
        assert_success(call_cli("dock", "boat", "get", 1, "--raw", "--select", expression))
        == expected
    )


@pytest.mark.parametrize(
    "expression", ["[].merge(@, {n: id}) | [?!titel]", "length(to_array(@)[?!titel])"]
)
def test_functions_that_retain_fields_are_followed(dock, expression):
    assert_error(call_cli("dock", "boat", "list", "--select", expression), "INVALID_INPUT")


def test_field_that_was_not_requested_is_rejected(site):  # noqa: F811
    envelope = run_command_line("wait --until '!assignee' -- jira issue get PAY-1 --fields summary")
    assert "--fields" in assert_error(envelope, "INVALID_INPUT")["fix"]
    assert_success(
        run_command_line(
            "wait --until '!assignee' -- jira issue get PAY-1 --fields summary,Assignee"
        )
    )


@pytest.mark.parametrize(
    ("select", "condition", "is_satisfied"),
    [
        ("phase", "@ != 'Pending'", False),
        ("{p: phase}", "p != 'Pending'", False),
        ("{s: status.succeeded, f: status.failed}", "s || f", True),
    ],
)
def test_until_does_not_trust_a_select_of_a_missing_field(dock, select, condition, is_satisfied):
    dock.response = BOAT
    read = ("dock", "boat", "get", 1, "--raw", "--select", select)
    assert (
        call_cli("wait", "--until", condition, "--timeout", "0.3s", "--", *read)["ok"]
        is is_satisfied
    )
