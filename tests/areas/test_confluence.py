"""Search, the page tree, comments, files and restrictions."""

from pathlib import Path

import pytest

from tests.support.interfaces import assert_error, assert_success, get_warning_codes, iter_pages
from tests.support.loopback import LoopbackServer, Reply
from tests.vendors import confluence
from tests.vendors.confluence import (
    KIM,
    LINK,
    NOT_FOUND,
    TIMESTAMP,
    ConfluenceSite,
    build_results,
    build_server_page,
    run_read,
    run_write,
)

site = confluence.site


@pytest.fixture
def cloud(server, connect):
    return ConfluenceSite(server, connect, "cloud")


@pytest.fixture
def data_center(server, connect):
    return ConfluenceSite(server, connect, "server")


def read_row_by_row(*arguments):
    listed = iter_pages(lambda cursor: run_read(*arguments, "--limit", 1, "--cursor", cursor))
    return [row for page in listed for row in assert_success(page)]


def test_search_inputs_are_escaped_in_cql(site):
    assert_success(
        run_read(
            "page", "search", "--text", 'a" OR space = "HR\\', "--space", "~kim", "--label", "x"
        )
    )
    expected = r'type = page AND text ~ "a\" OR space = \"HR\\" AND label = "x" AND space = "~kim"'
    assert site.server.requests[0].query["cql"] == expected
    assert_success(run_read("user", "search", "--name", 'k" OR "1'))
    assert site.server.requests[1].query["cql"].endswith(r'user.fullname ~ "k\" OR \"1"')


def test_search_returns_normalized_rows(site):
    hit = {
        "content": {"id": "4711", "type": "page", "title": "R&D", "space": {"key": "PAY"}},
        "title": "@@@hl@@@R&amp;D@@@endhl@@@",
        "excerpt": "a &lt; b\n@@@hl@@@refund@@@endhl@@@",
        "url": LINK,
        "lastModified": TIMESTAMP,
    }
    site.routes = {"GET /search$": build_results(hit) | {"totalSize": 1}}
    envelope = run_read("page", "search", "--cql", "label = x ORDER BY created")
    assert site.server.requests[0].query["cql"] == "label = x ORDER BY created"
    assert envelope["meta"]["page"] == {"nextCursor": None, "total": 1}
    assert assert_success(envelope) == [
        {
            "id": "4711",
            "type": "page",
            "title": "R&D",
            "space": "PAY",
            "updated": TIMESTAMP,
            "excerpt": "a < b refund",
            "url": site.base_url + LINK,
        }
    ]


def test_user_search_returns_usable_mention(site):
    site.routes = {"GET /search": build_results({"user": KIM | {"displayName": "Kim [Ops]"}})}
    [user] = assert_success(run_read("user", "search", "--name", "Kim", "--limit", 1))
    assert_success(run_write("page", "edit", "4711", "--append", user["mention"]))
    expected = 'ri:account-id="557058:f5e6"' if site.is_cloud else 'ri:userkey="ff80"'
    assert expected in site.versions[-1]


def test_lists_are_same_on_both_deployments(site):
    space = {"key": "PAY", "name": "Payments", "type": "global", "homepage": {"id": "1"}}
    site.routes = {"GET /api/space$": build_results(space)}
    assert assert_success(run_read("space", "list", "--type", "global")) == [
        space | {"homepage": "1"}
    ]
    assert assert_success(run_read("page", "list", "--space", "PAY")) == [
        {"id": "4711", "title": "Refunds", "parent": "4700", "updated": TIMESTAMP}
    ]
    assert assert_success(run_read("page", "history", "4711"))[0] == {
        "version": 3,
        "author": "Kim",
        "updated": TIMESTAMP,
        "message": None,
    }
    [file] = assert_success(run_read("page", "attachments", "4711"))
    assert list(file.values())[1:] == ["flow.png", "image/png", 3, TIMESTAMP]


def test_cloud_space_key_must_match_exactly(cloud):
    assert_error(run_write("page", "create", "--space", "PAY,HR", "--title", "T"), "NOT_FOUND")
    assert not cloud.writes


def test_data_center_history_resumes_after_a_new_version(data_center):
    first = run_read("page", "history", "4711", "--limit", 1)
    assert len(data_center.server.requests) == 1
    data_center.versions.append("<p>New.</p>")
    rest = run_read("page", "history", "4711", "--cursor", first["meta"]["page"]["nextCursor"])
    assert [row["version"] for row in assert_success(first) + assert_success(rest)] == [3, 2, 1]


def test_authors_are_ids_if_user_lookup_fails(cloud):
    cloud.routes = {"POST /users-bulk": Reply({}, 403)}
    history = run_read("page", "history", "4711")
    assert (assert_success(history)[0]["author"], get_warning_codes(history)) == (
        KIM["accountId"],
        ["NAMES"],
    )


def test_comments_include_replies(site):
    def build_comment(id, ancestors, **extensions):
        return {
            "id": id,
            "ancestors": ancestors,
            "history": {"createdBy": KIM},
            "version": {"when": TIMESTAMP},
            "body": {"storage": {"value": "<p>Why?</p>"}},
            "extensions": {"location": "footer", "resolution": {"status": "open"}} | extensions,
        }

    site.routes["GET /child/comment"] = build_results(
        build_comment("900", []),
        build_comment("901", [{"id": "900"}]),
        build_comment("902", [], location="inline", inlineProperties={"originalSelection": "five"}),
    )
    same = {"author": "Kim", "updated": TIMESTAMP, "body": "Why?"}
    expected = [
        {"id": "900", "replyTo": None, "anchor": None, "state": None} | same,
        {"id": "901", "replyTo": "900", "anchor": None, "state": None} | same,
        {"id": "902", "replyTo": None, "anchor": "five", "state": "open"} | same,
    ]
    assert assert_success(run_read("page", "comments", "4711")) == expected
    assert sum("users-bulk" in request.path for request in site.server.requests) <= 1
    assert read_row_by_row("page", "comments", "4711") == expected


def test_reply_to_an_inline_comment_is_inline(cloud):
    cloud.routes = {
        "GET /footer-comments/": NOT_FOUND,
        "GET /inline-comments/": {"pageId": "4711"},
    }
    assert_success(run_write("page", "comment", "4711", "--reply-to", "902", "--body", "Yes"))
    [sent] = cloud.writes
    assert (sent.path, sent.json["parentCommentId"]) == ("/wiki/api/v2/inline-comments", "902")
    assert "pageId" not in sent.json


def test_comment_with_invalid_parent_or_anchor_is_rejected(site):
    assert_error(
        run_write("page", "comment", "4712", "--reply-to", "900", "--body", "x"), "INVALID_INPUT"
    )
    for anchor in ("absent", "e"):
        envelope = run_write("page", "comment", "4711", "--anchor", anchor, "--body", "x")
        assert_error(envelope, "INVALID_INPUT" if site.is_cloud else "UNSUPPORTED")
    assert not site.writes


def test_cloud_download_uses_api_endpoint_instead_of_download_link(cloud):
    with LoopbackServer() as media:
        media.response = Reply(b"\x00\xff\n")
        cloud.routes = {
            "GET /download/attachments/": Reply({}, 401),
            "GET ^/wiki/rest/api/content/4711/child/attachment/att55/download$": Reply(
                b"", 302, {"Location": f"{media.url}/file?token=signed"}
            ),
        }
        saved = assert_success(run_read("page", "download", "4711", "--name", "flow.png"))
        assert "authorization" not in media.requests[0].headers
    assert saved == {"file": "downloads/flow.png", "bytes": 3}
    assert Path(saved["file"]).read_bytes() == b"\x00\xff\n"


def test_data_center_download_uses_context_path(data_center):
    assert (
        assert_success(run_read("page", "download", "4711", "--name", "55"))["file"]
        == "downloads/flow.png"
    )
    target = "/confluence/download/attachments/4711/flow.png?version=1&api=v2"
    assert data_center.server.requests[-1].target == target
    missing = assert_error(run_read("page", "download", "4711", "--name", "flo.png"), "NOT_FOUND")
    assert "flow.png" in missing["fix"]


@pytest.mark.parametrize(("name", "ending"), [("flow.png", "/55/data"), ("new.png", "/attachment")])
def test_upload_with_existing_name_creates_new_version(site, name, ending):
    Path(name).write_bytes(b"\x00\xff\n")
    assert_success(run_write("page", "attach", "4711", "--file", name))
    [sent] = site.writes
    assert sent.method == "PUT" if site.is_cloud else sent.path.endswith(ending)
    assert sent.headers["x-atlassian-token"] == "no-check"
    assert f'name="file"; filename="{name}"'.encode() in sent.body
    assert b"\r\n\x00\xff\n\r\n" in sent.body


def test_partial_upload_error_lists_remaining_files(site):
    def handle_upload(request):
        is_first = b'filename="a"' in request.body
        return build_results({"id": "56", "title": "a"}) if is_first else Reply({}, 413)

    site.routes = {"PUT /attachment$": handle_upload, "POST /attachment$": handle_upload}
    for name in "abc":
        Path(name).write_text(name)
    assert assert_success(run_write("page", "attach", "4711", "--file", "a"))[0]["name"] == "a"
    envelope = run_write("page", "attach", "4711", "--file", "a", "--file", "b", "--file", "c")
    assert assert_error(envelope, "PARTIAL_WRITE")["fix"].endswith("Then attach only b, c.")


def test_cloud_copy_includes_attachments_and_restrictions(cloud):
    assert_success(run_write("page", "copy", "4711", "--title", "T"))
    sent = cloud.writes[0].json
    assert sent["destination"] == {"type": "parent_page", "value": "4700"}
    assert sent["copyAttachments"] is sent["copyPermissions"] is True


def test_data_center_copy_rejects_loss_without_allow_loss(data_center):
    limited = {"restrictions": {"user": build_results(KIM), "group": build_results()}}
    data_center.routes = {"GET /byOperation/read": limited}
    failure = assert_error(run_write("page", "copy", "4711", "--title", "T"), "INVALID_INPUT")
    assert failure["details"]["lost"] == ["attachment flow.png", "view restrictions"]
    assert not data_center.writes

    assert (
        assert_success(run_write("page", "copy", "4711", "--title", "T", "--allow-loss"))["id"]
        == "4800"
    )

    page, labels = data_center.writes
    assert (page.json["ancestors"], page.json["body"]) == (
        [{"id": "4700"}],
        build_server_page()["body"],
    )
    assert labels.path.endswith("/4800/label")


def test_data_center_move_preserves_body_and_space(data_center):
    assert assert_success(run_write("page", "move", "4711", "--parent", "5")) == {"id": "4711"}
    assert data_center.writes[0].json["ancestors"] == [{"id": "5"}]
    assert data_center.versions[-1] == data_center.versions[-2]
    data_center.routes = {"GET /content/5$": build_server_page(space={"key": "HR"})}
    assert_error(run_write("page", "move", "4711", "--parent", "5"), "UNSUPPORTED")


def test_page_delete_rejects_comment_id(data_center):
    assert_error(run_write("page", "delete", "900"), "NOT_FOUND")
    assert not data_center.writes


def test_label_with_space_is_rejected(site):
    assert_error(run_write("page", "label", "4711", "--labels", "release notes"), "INVALID_INPUT")
    assert not site.server.requests


def test_restrict_retains_existing_entries_and_adds_caller(site):
    users = [{"accountId": f"u{n}", "username": f"u{n}", "displayName": "U"} for n in range(5)]

    def serve_two_per_page(request):
        part = users[int(request.query["start"]) :][:2]
        return {
            "restrictions": {"user": build_results(*part) | {"limit": 2}, "group": build_results()}
        }

    site.routes = {"GET /byOperation/update": serve_two_per_page}
    assert assert_success(run_read("page", "restrictions", "4711")) == {
        "view": [],
        "edit": [{"type": "user", "id": f"u{n}", "name": "U"} for n in range(5)],
    }

    assert_success(run_write("page", "restrict", "4711", "--action", "edit", "--users", "lee"))

    [sent] = site.writes
    ids = [
        request.get("accountId") or request["username"]
        for request in sent.json[0]["restrictions"]["user"]
    ]
    if site.is_cloud:
        assert (sent.method, ids) == ("POST", [KIM["accountId"], "lee"])
    else:
        assert (sent.method, ids) == ("PUT", ["u0", "u1", "u2", "u3", "u4", "kim", "lee"])


def test_webhook_secret_is_redacted(data_center):
    hook = {"name": "ci", "configuration": {"secret": "s3"}, "credentials": {"password": "s3"}}
    data_center.routes = {"GET /webhooks": build_results(hook)}
    output = str(assert_success(run_write("api", "write", "/rest/api/webhooks", "--method", "GET")))
    assert "ci" in output
    assert "s3" not in output


def test_cloud_labels_beyond_embedded_page_are_read(cloud):
    cloud.fields = {"labels": {"results": [{"name": "a"}], "meta": {"hasMore": True}}}
    cloud.routes = {"GET /labels$": build_results({"name": "a"}, {"name": "b"})}
    assert assert_success(run_read("page", "get", "4711"))["labels"] == ["a", "b"]


@pytest.mark.parametrize(
    ("deployment", "effect", "method", "path"),
    [
        ("cloud", "write", "POST", "/rest/api/template"),
        ("cloud", "delete", "DELETE", "/rest/api/content/1/restriction"),
        ("cloud", "read", "POST", "/rest/api/content/1/permission/check"),
        ("cloud", "read", "GET", "/api/v2/spaces/1/permissions"),
        ("server", "delete", "PUT", "/rest/api/content/1/restriction"),
        ("server", "read", "GET", "/rest/api/space/PAY/permissions"),
    ],
)
def test_documented_api_commands_reach_their_endpoints(
    server, connect, deployment, effect, method, path
):
    site = ConfluenceSite(server, connect, deployment)
    assert_success(
        (run_read if effect == "read" else run_write)("api", effect, path, "--method", method)
    )
    [sent] = server.requests
    assert (sent.method, server.url + sent.path) == (method, site.base_url + path)
