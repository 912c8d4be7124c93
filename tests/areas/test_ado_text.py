"""Reading and changing the text of work items, through the commands."""

import pytest

from tests.markup.stored_texts import ATTACHMENT, USER_ID
from tests.support.interfaces import assert_error, assert_success, call_cli
from tests.support.loopback import route_request
from tests.vendors.ado import RESPONSES

DESCRIPTION = "System.Description"
REPRO_STEPS = "Microsoft.VSTS.TCM.ReproSteps"
IMAGE = f'<img src="{ATTACHMENT}" alt=Image>'
MENTION = f'<a href="#" data-vss-mention="version:2.0,{USER_ID}">@Ana</a>'
HTML = (
    f"<h2>Checkout {IMAGE} </h2><div>Refunds fail, says {MENTION}&nbsp;"
    '<span style="color:rgb(200, 38, 19);">often</span> </div><div><br> </div>'
    "<div># of retries: 3</div>"
    f"<table><tbody><tr><td>before </td><td>{IMAGE}<br> </td></tr></tbody></table>"
)


@pytest.fixture
def store_item(server, connect):
    connect("ado", f"{server.url}/acme")

    def store_text(text, field=DESCRIPTION, **properties):
        fields = {"System.WorkItemType": "Bug", "System.State": "Active", field: text}
        item = {"id": 12, "fields": fields} | properties
        comments = {"comments": [{"id": 1, "text": text, "format": "html"}], "totalCount": 1}
        routes = {"GET /workitems/12$": item, "GET /comments$": comments}
        server.response = lambda request: route_request(request, routes, RESPONSES)

    return store_text


def run_issue_command(*arguments):
    return call_cli("ado", "issue", *arguments, "--repo", "Pay")


def get_body():
    return assert_success(run_issue_command("get", 12))["body"]


def update_body(body, *flags):
    return run_issue_command("update", 12, "--body", body, "--allow-write", *flags)


def get_patches(server):
    return [request.json for request in server.requests if request.method == "PATCH"]


@pytest.mark.parametrize("field", [DESCRIPTION, REPRO_STEPS])
@pytest.mark.parametrize("word", ["Checkout", "fail", "Ana", "often", "retries", "before"])
def test_changing_a_word_changes_only_that_word(store_item, server, field, word):
    store_item(HTML, field)
    assert_success(update_body(get_body().replace(word, "new")))
    expected = {"op": "replace", "path": f"/fields/{field}", "value": HTML.replace(word, "new")}
    assert get_patches(server) == [[expected]]


def test_dropping_an_image_or_a_mention_needs_allow_loss(store_item, server):
    store_item(HTML)
    lost = assert_error(update_body("- new"), "INVALID_INPUT")["details"]["lost"]
    assert {f"image {ATTACHMENT} (2 times)", f"mention of identity:{USER_ID}"} < set(lost)
    assert get_patches(server) == []
    assert_success(update_body("- new", "--allow-loss"))
    assert get_patches(server)[0][0]["value"] == "<ul><li>new</li></ul>\n"


def test_comment_shows_its_images_and_mentions(store_item):
    store_item(HTML)
    body = assert_success(run_issue_command("comments", 12))[0]["body"]
    assert body.count(f"![Image]({ATTACHMENT})") == 2
    assert f"[@Ana](identity:{USER_ID})" in body


def test_mention_in_a_comment_is_native(store_item, server):
    store_item("")
    body = f"[@Ana](identity:{USER_ID}) @<{USER_ID}>"
    assert_success(run_issue_command("comment", 12, "--body", body, "--allow-write"))
    nameless = MENTION.replace("Ana", "user")
    assert server.requests[-1].json == {"text": f"<p>{MENTION} {nameless}</p>\n"}


def test_new_tag_in_a_markdown_field_is_escaped(store_item, server):
    stored = "a < b\n\nold<br>line"
    store_item(stored, multilineFieldsFormat={DESCRIPTION: "markdown"})
    assert_success(update_body(get_body().replace("old", f"`List<T>` @<{USER_ID}>")))
    assert get_patches(server)[0][0]["value"] == stored.replace("old", f"`List&lt;T>` @<{USER_ID}>")


@pytest.mark.parametrize("tag", ["<div>", "<span>", "<blockquote>", "<ul><li>"])
def test_deep_nesting_is_a_clear_error(store_item, server, tag):
    store_item(tag * 600 + "deep")
    for envelope in (run_issue_command("get", 12), update_body("new")):
        assert "nested too deeply" in assert_error(envelope, "INVALID_INPUT")["message"]
    assert_success(run_issue_command("get", 12, "--raw"))
    assert_success(update_body("new", "--allow-loss"))
    assert get_patches(server)[0][0]["value"] == "<p>new</p>\n"


def test_edit_of_a_long_numbered_list_changes_one_item(store_item, server):
    html = f"<ol>{''.join(f'<li>item {number} </li>' for number in range(3000))}</ol>"
    store_item(html)
    assert_success(update_body(get_body().replace("item 2000", "new")))
    assert get_patches(server)[0][0]["value"] == html.replace("item 2000", "new")


@pytest.mark.parametrize("field", [DESCRIPTION, REPRO_STEPS])
def test_clearing_a_body_with_images_needs_allow_loss(store_item, server, field):
    clear_body = ("update", 12, "--clear", "body", "--allow-write")
    store_item(HTML, field)
    assert "--allow-loss" in assert_error(run_issue_command(*clear_body), "INVALID_INPUT")["fix"]
    assert get_patches(server) == []
    assert_success(run_issue_command(*clear_body, "--allow-loss"))
    store_item("<div>Only <b>text</b></div>", field)
    assert_success(run_issue_command(*clear_body))
    assert get_patches(server) == [[{"op": "replace", "path": f"/fields/{field}", "value": ""}]] * 2
