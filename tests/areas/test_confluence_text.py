"""Reading and changing a page's text, through the commands."""

import pytest

from tests.support.interfaces import assert_error, assert_success, get_warning_codes
from tests.support.loopback import Reply
from tests.vendors import confluence
from tests.vendors.confluence import (
    KIM,
    LINK,
    NOT_FOUND,
    STORAGE,
    TIMESTAMP,
    ConfluenceSite,
    build_cloud_page,
    build_results,
    run_read,
    run_write,
)

site = confluence.site


TOC = '<ac:structured-macro ac:name="toc"/>'
IMAGE = '<ac:image><ri:attachment ri:filename="a.png"/></ac:image>'
MENTION = '<p><ac:link><ri:user ri:account-id="557058:f5e6"/></ac:link></p>'
ANCHOR = '<p><ac:inline-comment-marker ac:ref="r1">so</ac:inline-comment-marker></p>'
AWKWARD = "call `load_all_rows` on list[0], snake_case_name, https://x.test/a_b_c"


def edit_page(*flags):
    return run_write("page", "edit", "4711", *flags)


def update_page(*flags):
    return run_write("page", "update", "4711", *flags)


def test_page_view_is_same_on_both_deployments(site):
    assert assert_success(run_read("page", "get", "4711")) == {
        "id": "4711",
        "title": "Refunds",
        "space": "PAY",
        "parent": "4700",
        "status": "current",
        "version": 3,
        "updated": TIMESTAMP,
        "labels": ["ops"],
        "url": site.base_url + LINK,
        "body": "Refunds take five days.\n\n## Setup\n\nAsk.",
    }
    assert len(site.server.requests) == 1


@pytest.mark.parametrize(
    ("flags", "part"),
    [
        (["--section", "Setup"], "## Setup\n\nAsk."),
        (["--lines", "1"], "Refunds take five days.\n"),
        (["--grep", "^#"], "3:## Setup\n"),
    ],
)
def test_slice_has_no_version(site, flags, part):
    page = assert_success(run_read("page", "get", "4711", *flags))
    assert page["body"] == part
    assert "version" not in page


def test_any_version_is_readable_in_storage_format(site):
    for number, storage in enumerate(site.versions, 1):
        page = assert_success(
            run_read("page", "get", "4711", "--version", number, "--format", "storage")
        )
        assert (page["version"], page["body"]) == (number, storage)
    assert_error(run_read("page", "get", "4711", "--version", 9), "NOT_FOUND")


def test_code_and_underscores_round_trip(site):
    assert_success(update_page("--body", AWKWARD, "--version", 3))
    assert "<code>load_all_rows</code> on list[0], snake_case_name, " in site.versions[-1]
    assert assert_success(run_read("page", "get", "4711"))["body"] == AWKWARD


def test_xhtml_is_literal_text_unless_format_is_storage(site):
    for flags in ([], ["--format", "storage"]):
        assert_success(
            run_write("page", "create", "--space", "PAY", "--title", "T", "--body", TOC, *flags)
        )
    bodies = [request.json["body"].get("storage", request.json["body"]) for request in site.writes]
    assert "<ac:" not in bodies[0]["value"]
    assert bodies[0]["value"].startswith("<p>&lt;ac:structured-macro")
    assert bodies[1] == {"representation": "storage", "value": TOC}


@pytest.mark.parametrize("format", ["markdown", "storage"])
def test_edit_preserves_all_other_bytes(site, format):
    site.versions[-1] = f"<p>old</p>{TOC}{IMAGE}"
    written = assert_success(
        edit_page("--find", "old", "--replace", "new", "--format", format, "--message", "M")
    )
    assert site.versions[-1] == f"<p>new</p>{TOC}{IMAGE}"
    assert written == {"id": "4711", "version": 4, "url": site.base_url + LINK}
    assert site.writes[0].json["title"] == "Refunds"
    assert site.writes[0].json["version"] == {"number": 4, "message": "M"}


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--section", "Setup", "--body", "a < b"], STORAGE.replace("Ask.", "a &lt; b")),
        (["--section", "Setup", "--replace", "Run."], STORAGE.replace("Ask.", "Run.")),
        (["--find", " five", "--replace", ""], STORAGE.replace(" five", "")),
        (["--append", "R&D"], STORAGE + "<p>R&amp;D</p>"),
        (["--append", TOC, "--format", "storage"], STORAGE + TOC),
    ],
)
def test_edit_produces_expected_storage(site, flags, expected):
    assert_success(edit_page(*flags))
    assert site.versions[-1] == expected


def test_appended_xhtml_stays_inside_a_layout(site):
    section = '<ac:layout-section ac:type="single"><ac:layout-cell>{}</ac:layout-cell>'
    section += "</ac:layout-section>"
    site.versions[-1] = f"<ac:layout>{section.format('<p>end</p>')}</ac:layout>"
    assert_success(edit_page("--append", TOC, "--format", "storage"))
    expected = f"<ac:layout>{section.format('<p>end</p>')}{section.format(TOC)}</ac:layout>"
    assert site.versions[-1] == expected


@pytest.mark.parametrize(
    "flags",
    [
        [],
        ["--find", "five"],
        ["--replace", "x"],
        ["--section", "Setup"],
        ["--find", "absent", "--replace", "x"],
        ["--find", "e", "--replace", "x"],
        ["--find", "<p>", "--replace", "<p>x", "--format", "storage"],
        ["--find", "", "--replace", "x", "--format", "storage"],
        ["--find", "five", "--replace", "<b>", "--format", "storage"],
        ["--section", "Setup", "--body", "<p/>", "--format", "storage"],
        ["--section", "Steup", "--body", "x"],
        ["--append", "x", "--find", "five"],
    ],
)
def test_invalid_or_ambiguous_edit_is_rejected(site, flags):
    assert_error(edit_page(*flags), "INVALID_INPUT")
    assert not site.writes


@pytest.mark.parametrize("format", ["markdown", "storage", "wiki"])
def test_update_error_lists_lost_content(site, format):
    site.versions[-1] = f"<p>old</p>{TOC}{IMAGE}{MENTION}{ANCHOR}"
    flags = ["--body", "new", "--version", 3, "--format", format]

    failure = assert_error(update_page(*flags), "INVALID_INPUT")

    assert all(name in failure["message"] for name in ("toc", "a.png", "mention", "comment"))
    assert not site.writes
    assert_success(update_page(*flags, "--allow-loss"))
    assert site.versions[-1] in ("new", "<p>new</p>")


@pytest.mark.parametrize("format", ["markdown", "storage"])
def test_edited_page_round_trips(site, format):
    site.versions[-1] = f"<p>old</p>{TOC}{IMAGE}{MENTION}{ANCHOR}"
    page = assert_success(run_read("page", "get", "4711", "--format", format))
    body = page["body"].replace("old", "new")
    assert_success(update_page("--body", body, "--version", page["version"], "--format", format))
    assert site.versions[-1] == f"<p>new</p>{TOC}{IMAGE}{MENTION}{ANCHOR}"


@pytest.mark.parametrize("format", ["markdown", "storage", "wiki"])
@pytest.mark.parametrize("content", [TOC, IMAGE, MENTION], ids=["macro", "image", "mention"])
def test_clearing_rich_content_needs_allow_loss(site, content, format):
    site.versions[-1] = f"<p>old</p>{content}"
    flags = ["--clear", "body", "--version", 3, "--format", format]
    assert "--allow-loss" in assert_error(update_page(*flags), "INVALID_INPUT")["fix"]
    assert not site.writes
    assert_success(update_page(*flags, "--allow-loss"))
    assert site.versions[-1] == ""


def test_body_requires_version_but_title_does_not(site):
    assert "--version" in assert_error(update_page("--body", "x"), "INVALID_INPUT")["message"]
    assert not site.server.requests
    assert_success(update_page("--title", "New"))
    assert (site.writes[0].json["title"], site.versions[-1]) == ("New", STORAGE)


def test_edit_after_read_causes_conflict(site):
    version = assert_success(run_read("page", "get", "4711"))["version"]
    site.versions.append("<p>Theirs.</p>")
    assert_error(update_page("--body", "Mine.", "--version", version), "CONFLICT")
    assert_error(edit_page("--append", "Mine.", "--version", version), "CONFLICT")
    assert not site.writes


def test_edit_during_command_causes_conflict(site):
    def serve_then_edit(request):
        response = site.handle_request(request)
        site.versions.append("<p>Theirs.</p>")
        return response

    site.server.response = serve_then_edit
    assert_error(edit_page("--append", "Mine."), "CONFLICT")
    assert len(site.writes) == 1
    assert not any("Mine" in storage for storage in site.versions)


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"status": "trashed"}, "CONFLICT"),
        ({"status": "draft"}, "CONFLICT"),
        ({"body": {}}, "HTTP"),
    ],
)
def test_unpublished_page_or_page_without_body_is_not_saved(site, fields, code):
    site.fields = fields
    assert_error(edit_page("--append", "x"), code)
    assert not site.writes


def test_diff_compares_requested_or_latest_versions(site):
    assert assert_success(run_read("page", "diff", "4711", "--to", 2)) == {
        "from": 1,
        "to": 2,
        "diff": "--- v1\n+++ v2\n@@ -1,3 +1,3 @@\n Title: Refunds\n \n-First.\n+Second.",
    }
    last = assert_success(run_read("page", "diff", "4711"))
    assert (last["from"], last["to"]) == (2, 3)
    assert assert_success(run_read("page", "diff", "4711", "--to", 1))["diff"].endswith("+First.")


def test_diff_warns_if_change_is_invisible_in_markdown(site):
    site.versions = ["<p>a</p>", '<p style="text-align: right;">a</p>']
    assert get_warning_codes(run_read("page", "diff", "4711")) == ["HIDDEN"]
    assert (
        "+<p style"
        in assert_success(run_read("page", "diff", "4711", "--format", "storage"))["diff"]
    )


def test_cloud_blog_post_uses_blog_post_endpoints(server, connect):
    site = ConfluenceSite(server, connect, "cloud")
    site.routes = {"GET /pages/": NOT_FOUND, "GET /blogposts/4711": build_cloud_page()}
    assert_success(edit_page("--append", "x"))
    assert [request.path for request in site.writes] == ["/wiki/api/v2/blogposts/4711"]
    site.routes["GET /blogposts/4711"] = NOT_FOUND
    assert "/pages/4711" in assert_error(run_read("page", "get", "4711"), "NOT_FOUND")["message"]


def build_mention(site):
    """Return a mention as XHTML, and its link target in Markdown."""
    key, id = ("account-id", KIM["accountId"]) if site.is_cloud else ("userkey", KIM["userKey"])
    target = f"{key.replace('-', '')}:{id}"
    return f'<ac:link><ri:user ri:{key}="{id}" ri:local-id="1"/></ac:link>', target


def test_mention_names_are_resolved_in_one_request(site):
    kim, target = build_mention(site)
    site.versions.append(f"<p>{kim} and {kim}</p>")
    mention = f"[@Kim]({target})"
    assert assert_success(run_read("page", "get", "4711"))["body"] == f"{mention} and {mention}"
    assert len(site.server.requests) == 2
    assert f"+{mention}" in assert_success(run_read("page", "diff", "4711"))["diff"]
    comments = build_results({"id": "9", "body": {"storage": {"value": kim}}})
    site.routes = {
        "GET /4711/(child/comment|footer-comments)$": comments,
        "GET /9/": build_results(),
    }
    assert assert_success(run_read("page", "comments", "4711"))[0]["body"] == mention


@pytest.mark.parametrize("flags", [["--raw"], ["--format", "storage"]])
def test_users_are_not_looked_up_for_non_markdown_output(site, flags):
    site.versions.append(build_mention(site)[0])
    assert_success(run_read("page", "get", "4711", *flags))
    assert len(site.server.requests) == 1


def test_page_is_read_if_user_lookup_fails(site):
    kim, target = build_mention(site)
    site.versions.append(kim)
    site.routes = dict.fromkeys(["POST /users-bulk$", "GET /user$"], Reply({}, 403))
    page = run_read("page", "get", "4711")
    assert (assert_success(page)["body"], get_warning_codes(page)) == (
        f"[@user]({target})",
        ["NAMES"],
    )


def test_named_mention_matches_and_preserves_source(site):
    kim, target = build_mention(site)
    page = f"<h2>For {kim}</h2><p>Ask {kim} first</p>"
    site.versions.append(page)
    body = assert_success(run_read("page", "get", "4711"))["body"]
    assert_success(update_page("--body", body.replace("first", "now"), "--version", "4"))
    assert_success(
        edit_page("--find", f"[@Kim]({target}) now", "--replace", f"[@Kim]({target}) soon")
    )
    assert_success(
        edit_page("--section", f"For [@Kim]({target})", "--body", f"Ask [@Kim]({target}) last")
    )
    assert site.versions[4:] == [page.replace("first", word) for word in ("now", "soon", "last")]


def test_details_becomes_an_expand_macro(site):
    assert_success(edit_page("--append", "<details><summary>R&D</summary>\n\nMore.\n\n</details>"))
    assert site.versions[-1] == STORAGE + (
        '<ac:structured-macro ac:name="expand"><ac:parameter ac:name="title">R&amp;D</ac:parameter>'
        "<ac:rich-text-body><p>More.</p></ac:rich-text-body></ac:structured-macro>"
    )
