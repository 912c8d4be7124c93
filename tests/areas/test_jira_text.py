import pytest

from tests.markup.samples import build_doc, build_node, build_paragraph
from tests.markup.samples import build_text as marked
from tests.support.interfaces import assert_error, assert_success, call_cli, serve_mcp
from tests.vendors import jira
from toil._internal.json_codec import to_text

site = jira.site

PUNCTUATED = "call `load_all_rows` on list[0], snake_case_name, https://x.test/a_b_c"
MIXED = (
    "{mention} look\n\n- [ ] open\n- [x] done\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n"
    "```\n```\n\none\ntwo"
)


def run_write(*arguments):
    return call_cli("jira", *arguments, "--allow-write")


def update_issue(*flags):
    return run_write("issue", "update", "PAY-1", *flags)


def serve_issue(site, **fields):
    site.add_route("GET /issue/PAY-1$", {"key": "PAY-1", "fields": fields})


def build_mixed_markdown(site):
    return MIXED.format(
        mention=site.select_variant("[@Kim](accountid:id-kim)", "[@kim](username:kim)")
    )


def test_only_multi_line_field_is_rich_text(site):
    assert_success(update_issue("--field", "Notes=**hi**", "--field", "Code name=**hi**"))
    rich = site.select_variant(
        build_doc(build_paragraph(marked("hi", build_node("strong")))), "*hi*"
    )
    assert site.written_body["fields"] == {"customfield_4": rich, "customfield_5": "**hi**"}


def test_native_text_is_unchanged_when_its_format_is_named(site):
    native = site.select_variant(
        build_doc(build_paragraph(build_node("status", text="a_b"))), "h1. *a* {color}"
    )
    argument = to_text(native)
    assert_success(
        update_issue("--description", argument, "--format", site.select_variant("adf", "wiki"))
    )
    assert site.written_body["fields"] == {"description": native}


def test_format_is_not_inferred_from_text(site):
    text = site.select_variant('{"type":"doc","version":1,"content":[]}', "h1. Title")
    assert_success(update_issue("--description", text))
    assert site.written_body["fields"]["description"] == site.select_variant(
        build_doc(build_paragraph(text)), "h1&#46; Title"
    )


@pytest.mark.parametrize(
    "command", [("update", "PAY-1", "--description"), ("comment", "PAY-1", "--body")]
)
def test_format_of_other_deployment_is_rejected(site, command):
    assert_error(
        run_write("issue", *command, "x", "--format", site.select_variant("wiki", "adf")),
        "UNSUPPORTED",
    )
    if site.is_cloud:
        assert_error(run_write("issue", *command, "x", "--format", "adf"), "INVALID_INPUT")
    assert site.writes == []


@pytest.mark.parametrize(
    "text", [lambda site: PUNCTUATED, build_mixed_markdown], ids=["punctuated", "mixed"]
)
def test_text_round_trips(site, text):
    flags = ["--project", "PAY", "--type", "Bug", "--summary", PUNCTUATED]
    assert_success(run_write("issue", "create", *flags, "--description", text(site)))
    assert_success(run_write("issue", "comment", "PAY-1", "--body", text(site)))
    created, commented = (request.json for request in site.writes)
    serve_issue(site, **created["fields"])
    site.add_route("GET /comment$", {"comments": [commented], "total": 1})

    issue = assert_success(call_cli("jira", "issue", "get", "PAY-1"))
    assert (issue["summary"], issue["description"]) == (PUNCTUATED, text(site))
    assert assert_success(call_cli("jira", "issue", "comments", "PAY-1"))[0]["body"] == text(site)


def test_mention_is_stored_as_native_mention(site):
    assert_success(run_write("issue", "comment", "PAY-1", "--body", build_mixed_markdown(site)))
    body = site.written_body["body"]
    if site.is_cloud:
        mention = body["content"][0]["content"][0]
        assert (mention["type"], mention["attrs"]["id"]) == ("mention", "id-kim")
    else:
        assert body.startswith("[~kim] look")


@pytest.mark.real
@pytest.mark.parametrize("site", ["cloud"], indirect=True)
def test_every_command_sends_valid_adf(site, adf_schema):
    text = f"{build_mixed_markdown(site)}\n\n{PUNCTUATED}"
    flags = ["--project", "PAY", "--type", "Bug", "--summary", "S", "--description", text]
    assert_success(run_write("issue", "create", *flags))
    assert_success(update_issue("--field", f"Notes={text}"))
    assert_success(run_write("issue", "comment", "PAY-1", "--body", text))
    assert_success(run_write("comment", "update", "PAY-1", "1", "--body", text))
    assert_success(run_write("issue", "log-work", "PAY-1", "--time-spent", "1h", "--comment", text))
    assert_success(run_write("issue", "transition", "PAY-1", "--to", "Done", "--comment", text))
    created, updated, commented, edited, logged, moved = (request.json for request in site.writes)
    for document in (
        created["fields"]["description"],
        updated["fields"]["customfield_4"],
        commented["body"],
        edited["body"],
        logged["comment"],
        moved["update"]["comment"][0]["add"]["body"],
    ):
        adf_schema.validate(document)


def build_rich_text(site, word):
    status = build_node("status", text="DONE", color="green")
    return site.select_variant(
        build_doc(build_paragraph(f"{word} ", status)), f"{word} {{color:red}}DONE{{color}}"
    )


def test_edit_preserves_placeholder_content(site):
    serve_issue(site, description=build_rich_text(site, "old"))
    text = assert_success(call_cli("jira", "issue", "get", "PAY-1"))["description"]
    assert_success(update_issue("--description", text.replace("old", "new")))
    assert site.written_body["fields"]["description"] == build_rich_text(site, "new")


@pytest.mark.parametrize(
    "command",
    [
        ("issue", "update", "PAY-1", "--description", "new"),
        ("issue", "update", "PAY-1", "--field", "Notes=new"),
        ("issue", "transition", "PAY-1", "--to", "Done", "--field", "Notes=new"),
        ("comment", "update", "PAY-1", "1", "--body", "new"),
    ],
)
def test_loss_is_rejected_without_allow_loss(site, command):
    old = build_rich_text(site, "old")
    serve_issue(site, description=old, customfield_4=old)
    site.add_route("GET /comment/1$", {"body": old})
    assert assert_error(run_write(*command), "INVALID_INPUT")["details"]["lost"]
    assert site.writes == []
    assert_success(run_write(*command, "--allow-loss"))
    assert len(site.writes) == 1


@pytest.mark.parametrize(
    ("name", "field_id"), [("description", "description"), ("Notes", "customfield_4")]
)
@pytest.mark.parametrize(
    ("adf_node", "wiki_markup"),
    [
        (build_paragraph(build_node("mention", id="id-kim")), "[~kim]"),
        (
            build_paragraph(build_node("status", text="DONE", color="green")),
            "{color:red}DONE{color}",
        ),
        (
            {"type": "mediaSingle", "content": [build_node("media", type="file", id="m1")]},
            "!a.png!",
        ),
    ],
    ids=["mention", "placeholder", "image"],
)
def test_clearing_rich_content_needs_allow_loss(site, name, field_id, adf_node, wiki_markup):
    serve_issue(site, **{field_id: site.select_variant(build_doc(adf_node), wiki_markup)})
    assert "--allow-loss" in assert_error(update_issue("--clear", name), "INVALID_INPUT")["fix"]
    assert site.writes == []
    assert_success(update_issue("--clear", name, "--allow-loss"))
    assert site.written_body["fields"] == {field_id: None}


def test_text_without_rich_content_is_cleared_without_allow_loss(site):
    serve_issue(
        site,
        description=site.select_variant(build_doc(build_paragraph("Only text")), "Only *text*"),
        customfield_4=None,
    )
    assert_success(update_issue("--clear", "description", "--clear", "Notes"))
    assert site.written_body["fields"] == {"description": None, "customfield_4": None}


@pytest.mark.parametrize("site", ["server"], indirect=True)
def test_plain_text_field_that_resembles_markup_is_cleared_without_allow_loss(site):
    fields = {"customfield_4": "[~kim] !a.png!"}
    site.add_route(
        "GET /issue/PAY-1$", {"key": "PAY-1", "fields": fields, "renderedFields": fields}
    )
    assert_success(update_issue("--clear", "Notes"))
    assert site.written_body["fields"] == {"customfield_4": None}


def test_loss_in_native_format_is_rejected_without_allow_loss(site):
    serve_issue(site, description=build_rich_text(site, "old"))
    flags = ["--format", site.select_variant("adf", "wiki"), "--description"]
    bare, complete = (
        site.select_variant(build_doc(build_paragraph("new")), "new"),
        build_rich_text(site, "new"),
    )
    assert (
        "--allow-loss" in assert_error(update_issue(*flags, to_text(bare)), "INVALID_INPUT")["fix"]
    )
    assert_success(update_issue(*flags, to_text(complete)))
    assert site.written_body["fields"] == {"description": complete}


def test_edited_comment_preserves_visibility(site):
    assert_success(run_write("comment", "update", "PAY-1", "10000", "--body", "new"))
    assert site.written_body["visibility"] == {"type": "role", "value": "Developers"}


@pytest.mark.parametrize("site", ["server"], indirect=True)
@pytest.mark.parametrize("word", ["first", "second", "after"])
def test_changing_a_word_of_wiki_markup_changes_only_that_word(site, word):
    wiki = "- first &gt; f(x)\r\n- second {Code}a *b*{Code} after\r\n"
    serve_issue(site, description=wiki)
    text = assert_success(call_cli("jira", "issue", "get", "PAY-1"))["description"]
    assert_success(update_issue("--description", text.replace(word, "new")))
    assert site.written_body["fields"]["description"] == wiki.replace(word, "new")


def test_mention_in_wiki_notation_is_stored_as_mention(site):
    mention = site.select_variant("[~accountid:1:abc]", "[~kim]")
    assert_success(run_write("issue", "comment", "PAY-1", "--body", mention))
    assert site.written_body["body"] == site.select_variant(
        build_doc(build_paragraph(build_node("mention", id="1:abc"))), mention
    )


ADF = build_doc(build_paragraph(build_node("status", text="DONE", color="green")))
NEW_ISSUE = {"project": "PAY", "type": "Bug", "summary": "S"}


@pytest.mark.parametrize("site", ["cloud"], indirect=True)
@pytest.mark.parametrize(
    ("tool", "inputs"),
    [
        ("issue_create", NEW_ISSUE | {"description": ADF, "format": "adf"}),
        ("issue_create_many", {"issues": [NEW_ISSUE | {"description": ADF, "format": "adf"}]}),
        ("issue_update", {"key": "PAY-1", "description": ADF, "format": "adf"}),
        ("issue_update", {"key": "PAY-1", "field": {"Notes": ADF}, "format": "adf"}),
        ("issue_comment", {"key": "PAY-1", "body": ADF, "format": "adf"}),
        ("comment_update", {"key": "PAY-1", "id": "1", "body": ADF, "format": "adf"}),
        ("issue_transition", {"key": "PAY-1", "to": "Done", "comment": ADF, "format": "adf"}),
        ("issue_log_work", {"key": "PAY-1", "timeSpent": "1h", "comment": ADF, "format": "adf"}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_text_input_accepts_adf_object(site, tool, inputs):
    with serve_mcp(areas=["jira"]) as session:
        assert_success(session.call_tool(f"jira_{tool}", allowWrite=True, **inputs))
    assert to_text(ADF) in to_text([request.json for request in site.writes])


@pytest.mark.parametrize("site", ["cloud"], indirect=True)
def test_deeply_nested_text_is_invalid_input(site):
    deep = build_paragraph("deep")
    for _ in range(150):
        deep = build_node("blockquote", deep)
    serve_issue(site, description=build_doc(deep))
    for envelope in (
        call_cli("jira", "issue", "get", "PAY-1"),
        update_issue("--description", ">" * 600),
    ):
        assert "nested too deeply" in assert_error(envelope, "INVALID_INPUT")["message"]
    assert_success(update_issue("--description", "new", "--allow-loss"))


PLAIN_TEXT = "list[0] is *not* {bold}\nh1. x"
PLAIN_TEXT_ISSUE = {
    "key": "PAY-1",
    "fields": {"description": PLAIN_TEXT, "customfield_4": PLAIN_TEXT},
    "renderedFields": {
        "description": "<p>rendered</p>",
        "customfield_4": PLAIN_TEXT.replace("\n", "<br/>\n"),
    },
}


@pytest.mark.parametrize("site", ["server"], indirect=True)
def test_plain_text_field_is_read_and_written_unchanged(site):
    site.add_route("GET /issue/PAY-1$", PLAIN_TEXT_ISSUE)
    row = assert_success(call_cli("jira", "issue", "get", "PAY-1", "--fields", "Notes,description"))
    assert site.server.requests[-1].query["expand"] == "renderedFields"
    assert row["Notes"] == PLAIN_TEXT != row["description"]
    assert_success(update_issue("--field", f"Notes={PLAIN_TEXT} a[1]"))
    assert site.written_body["fields"] == {"customfield_4": f"{PLAIN_TEXT} a[1]"}


@pytest.mark.parametrize("site", ["server"], indirect=True)
@pytest.mark.parametrize("command", ["create --project PAY --type Bug --summary S", "update PAY-1"])
def test_renderer_of_an_empty_field_is_inferred_from_another_issue(site, command):
    serve_issue(site, project={"key": "PAY"}, issuetype={"id": "1"})
    site.add_route("POST /search$", {"issues": [PLAIN_TEXT_ISSUE], "total": 9})
    assert_success(
        run_write("issue", *command.split(), "--field", "Notes=a[1]", "--description", "a[1]")
    )
    fields = site.written_body["fields"]
    assert fields["customfield_4"] == "a[1]" != fields["description"]
    probe = site.server.requests[-2].json
    assert probe["jql"] == 'project = "PAY" AND issuetype = "1" AND cf[4] is not EMPTY'
    assert probe["maxResults"] == 1
