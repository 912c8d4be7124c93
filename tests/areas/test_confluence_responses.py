"""Responses whose status code is misleading: empty, partial, anonymous or unfinished results."""

import pytest

from tests.support.interfaces import (
    assert_error,
    assert_success,
    get_warning_codes,
    list_files,
    run_command_line,
)
from tests.support.loopback import Reply
from tests.vendors import confluence
from tests.vendors.confluence import KIM, NOT_FOUND, build_results

site = confluence.site

ON_CLOUD = pytest.mark.parametrize("site", ["cloud"], indirect=True)
ON_DATA_CENTER = pytest.mark.parametrize("site", ["server"], indirect=True)

FORBIDDEN = Reply({"message": "Not permitted.", "statusCode": 403}, 403)
ANONYMOUS = {"type": "anonymous", "displayName": "Anonymous"}


@pytest.mark.parametrize("current_user", [FORBIDDEN, ANONYMOUS], ids=["private", "public"])
@pytest.mark.parametrize(
    ("command", "response"),
    [
        ("page get 4711", NOT_FOUND),
        ("page delete 4711 --allow-write", NOT_FOUND),
        ("page search --text x", FORBIDDEN),
        ("page search --text x", build_results()),
        ("space list", build_results()),
    ],
)
def test_expired_token_is_named(site, command, response, current_user):
    site.routes = {"GET /user/current$": current_user, "GET .": response, "DELETE .": response}
    assert "token" in assert_error(run_command_line(f"confluence {command}"), "AUTH")["message"]


def test_missing_page_is_not_found_after_one_token_check(site):
    site.routes = {"GET /4711$": NOT_FOUND}
    assert_error(run_command_line("confluence page get 4711"), "NOT_FOUND")
    assert sum(request.path.endswith("/current") for request in site.server.requests) == 1


def test_firewall_response_is_not_reported_as_expired_token(site):
    site.routes = {"GET .": Reply(b"<html>", 403, {"Content-Type": "text/html"})}
    assert (
        "expired"
        not in assert_error(run_command_line("confluence page get 4711"), "AUTH")["message"]
    )


def test_search_in_an_unknown_space_is_not_found(site):
    site.routes = {"GET /search$": build_results(), "GET /space/PYA$": NOT_FOUND}
    assert assert_success(run_command_line("confluence page search --space PAY")) == []
    assert_error(run_command_line("confluence page search --space PYA"), "NOT_FOUND")


@ON_CLOUD
def test_templates_of_an_unknown_space_are_not_found(site):
    site.routes = {"GET /template/page$": build_results()}
    assert assert_success(run_command_line("confluence template list --space PAY")) == []
    assert_error(run_command_line("confluence template list --space PYA"), "NOT_FOUND")


@pytest.mark.parametrize(
    ("flags", "expected"),
    [("--space OLD", "true"), ("--cql 'ancestor = 1'", "true"), ("--text x", None)],
)
def test_search_includes_an_archived_space_that_it_names(site, flags, expected):
    assert_success(run_command_line(f"confluence page search {flags}"))
    assert site.server.requests[0].query.get("includeArchivedSpaces") == expected


def test_excerpt_with_a_lone_surrogate_is_encoded_as_toon(site):
    site.routes = {"GET /search$": build_results({"content": {"id": "1"}, "excerpt": "cut \ud83d"})}
    assert "cut ?" in assert_success(
        run_command_line("confluence page search --text x --output-format toon")
    )


def test_stored_lone_surrogate_is_written_back(site):
    site.fields = {"title": "cut \ud83d"}
    assert_success(run_command_line("confluence page edit 4711 --append x --allow-write"))
    assert site.writes[0].json["title"] == "cut \ud83d"


@ON_DATA_CENTER
@pytest.mark.parametrize(
    ("location", "expected"), [("inline", {"location": "inline"}), ("footer", None)]
)
def test_reply_has_the_location_of_its_parent(site, location, expected):
    parent = {"id": "900", "container": {"id": "4711"}, "extensions": {"location": location}}
    site.routes = {"GET /content/900$": parent}
    assert_success(
        run_command_line("confluence page comment 4711 --reply-to 900 --body Yes --allow-write")
    )
    assert site.writes[0].json.get("extensions") == expected


@ON_CLOUD
def test_nested_inline_reply_has_its_original_author(site):
    edited_reply = {"id": "904", "version": {"number": 2, "authorId": "editor"}}
    site.routes = {
        "GET /inline-comments/902/children$": build_results({"id": "903"}),
        "GET /inline-comments/903/children$": build_results(edited_reply),
        "GET /inline-comments/904/versions/1$": {"number": 1, "authorId": KIM["accountId"]},
    }
    last_row = assert_success(run_command_line("confluence page comments 4711"))[-1]
    assert (last_row["id"], last_row["author"]) == ("904", "Kim")


@pytest.mark.parametrize(
    ("headers", "expected_code"),
    [({"Content-Type": "text/html", "Content-Disposition": "inline"}, "AUTH"), ({}, "HTTP")],
)
def test_download_of_another_size_is_not_saved(site, workspace, headers, expected_code):
    site.routes = {"GET /download": Reply(b"<html>Log in</html>", headers=headers)}
    assert_error(run_command_line("confluence page download 4711 --name flow.png"), expected_code)
    assert list_files(workspace) == []


@ON_DATA_CENTER
def test_labels_beyond_the_embedded_page_are_read(site):
    site.fields = {"metadata": {"labels": build_results({"name": "a"}) | {"limit": 1}}}
    site.routes = {"GET /label$": build_results({"name": "a"}, {"name": "b"})}
    assert assert_success(run_command_line("confluence page get 4711"))["labels"] == ["a", "b"]


@ON_DATA_CENTER
def test_copy_whose_labels_fail_names_the_copy(site):
    site.routes = {"POST /label$": Reply({}, 400)}
    envelope = run_command_line("confluence page copy 4711 --title T --allow-loss --allow-write")
    failure = assert_error(envelope, "PARTIAL_WRITE")
    assert failure["details"]["completed"][0]["id"] == "4800"
    assert "Add ops to the copy" in failure["fix"]


def test_long_task_is_polled(site):
    running = {"id": "7", "percentageComplete": 5, "finished": False, "successful": False}
    finished = {"id": "7", "percentageComplete": 100, "finished": True, "successful": True}
    tasks = iter([running, finished])
    site.routes = {
        "DELETE /space/PAY$": Reply({"id": "7", "links": {}}, 202),
        "GET /longtask/7$": lambda request: next(tasks),
    }
    envelope = run_command_line("confluence api delete /rest/api/space/PAY --allow-write")
    assert (assert_success(envelope), get_warning_codes(envelope)) == (finished, [])
    assert site.server.url + site.server.requests[-1].path == f"{site.base_url}/rest/api/longtask/7"


def test_api_read_warns_of_a_next_link(site):
    site.routes = {"GET /search$": build_results({"title": "T"}, next="/rest/api/search?cursor=c")}
    assert get_warning_codes(
        run_command_line("confluence api read /rest/api/search --query cql=q")
    ) == ["PARTIAL"]


def test_401_for_a_missing_scope_is_not_a_bad_token(site):
    site.routes = {"GET .": Reply({"message": "Unauthorized; scope does not match"}, 401)}
    failure = assert_error(run_command_line("confluence page get 4711"), "AUTH")
    assert failure["details"] == {"status": 401, "reason": "missing scope"}
    assert "lacks a scope" in failure["fix"]


@ON_CLOUD
def test_empty_search_is_unverified_without_the_scope_for_spaces(site):
    scope_error = Reply({"message": "Unauthorized; scope does not match"}, 401)
    site.routes = {"GET /search$": build_results(), "GET /spaces$": scope_error}
    envelope = run_command_line("confluence page search --space PAY")
    assert (assert_success(envelope), get_warning_codes(envelope)) == ([], ["UNVERIFIED"])
