import jsonschema
import pytest

from tests.support.interfaces import assert_error, assert_success, call_cli, serve_mcp
from tests.support.loopback import Reply
from tests.vendors import jira
from tests.vendors.jira import FIELDS

site = jira.site

CREATE = ["jira", "issue", "create", "--project", "PAY", "--summary", "S", "--allow-write"]


def update_issue(*flags):
    return call_cli("jira", "issue", "update", "PAY-1", "--allow-write", *flags)


def build_field_flags(*pairs):
    return [argument for pair in pairs for argument in ("--field", pair)]


@pytest.mark.parametrize(
    ("pairs", "sent"),
    [
        (["Tier=Gold"], {"customfield_2": {"value": "Gold"}}),
        (["Site=EU>Oslo"], {"customfield_3": {"value": "EU", "child": {"value": "Oslo"}}}),
        (["site=EU"], {"customfield_3": {"value": "EU"}}),
        (["Story Points=3"], {"customfield_1": 3}),
        (["customfield_1=0.5"], {"customfield_1": 0.5}),
        (["Code name=[1]"], {"customfield_5": "[1]"}),
        (["Sprint=42"], {"customfield_7": 42}),
        (["Regions, main=Oslo, Norway"], {"customfield_9": [{"value": "Oslo, Norway"}]}),
        (["components=a", "components=b"], {"components": [{"name": "a"}, {"name": "b"}]}),
        (['fixVersions=["1.10"]'], {"fixVersions": [{"name": "1.10"}]}),
        (["labels=a,b"], {"labels": ["a", "b"]}),
        (["Due date=2026-04-01"], {"duedate": "2026-04-01"}),
        (["Seen=2026-04-01T09:00+02:00"], {"customfield_11": "2026-04-01T09:00:00.000+0200"}),
        (['Tier={"id":"7"}'], {"customfield_2": {"id": "7"}}),
        (["estimate=2d"], {"timetracking": {"originalEstimate": "2d"}}),
    ],
)
def test_value_is_encoded_by_field_type(site, pairs, sent):
    assert_success(update_issue(*build_field_flags(*pairs)))
    assert site.written_body == {"fields": sent}


@pytest.mark.parametrize(
    ("flags", "fix"),
    [
        (build_field_flags("Teir=Gold"), "Did you mean Tier?"),
        (build_field_flags("Story Points=many"), "Pass a number."),
        (build_field_flags("Story Points=nan"), "Pass a number."),
        (build_field_flags("Tier=Gold", "Tier=Iron"), "Specify it once."),
        (build_field_flags("Tier="), "--clear"),
        (build_field_flags("due=1 May"), "YYYY-MM-DD"),
        (build_field_flags("Seen=2026-04-01T09:00"), "Z for UTC"),
        (build_field_flags("status=Done"), "issue transition"),
        (build_field_flags("project=OPS"), "issue move"),
        (build_field_flags("created=2026-04-01T09:00Z"), "Omit it."),
        (["--field", '{"assignee":null}'], "--clear"),
        (["--summary", "a", *build_field_flags("Summary=b")], "Specify it once."),
        (["--priority", "High", "--clear", "priority"], "Specify it once."),
        (["--add-labels", "a", "--clear", "labels"], "Replace them"),
        (["--clear", "Teir"], "Did you mean Tier?"),
    ],
)
def test_invalid_field_is_rejected_before_any_write(site, flags, fix):
    assert fix in assert_error(update_issue(*flags), "INVALID_INPUT")["fix"]
    assert site.writes == []


def test_system_fields_need_only_the_type_lookup(site):
    flags = ["--type", "Bug", "--priority", "High", "--labels", "a", "--labels", "b"]
    assert assert_success(call_cli(*CREATE, *flags)) == {
        "key": "PAY-9",
        "url": f"{site.server.url}/browse/PAY-9",
    }
    _, request = site.server.requests
    assert request.json["fields"] == {
        "project": {"key": "PAY"},
        "issuetype": {"id": "1"},
        "summary": "S",
        "priority": {"name": "High"},
        "labels": ["a", "b"],
    }


def test_update_clears_fields_and_edits_labels(site):
    flags = ["--clear", "assignee", "--clear", "components"]
    assert_success(update_issue(*flags, "--add-labels", "a", "--remove-labels", "b"))
    assert site.written_body == {
        "fields": {"assignee": None, "components": []},
        "update": {"labels": [{"add": "a"}, {"remove": "b"}]},
    }


def test_user_field_values_are_resolved(site):
    assert_success(update_issue(*build_field_flags("Reviewers=me", "Reviewers=Kimura")))
    id, prefix = site.select_variant(("accountId", "id-"), ("name", ""))
    assert site.written_body["fields"]["customfield_8"] == [
        {id: f"{prefix}kim"},
        {id: f"{prefix}kimura"},
    ]


def test_screen_disambiguates_fields_with_same_name(site):
    site.add_route("GET /field$", [FIELDS[2] | {"id": "customfield_99"}, *FIELDS])
    assert_success(update_issue(*build_field_flags("Tier=Gold")))
    assert_success(call_cli(*CREATE, "--type", "Bug", *build_field_flags("Tier=Gold")))
    assert all("customfield_2" in request.json["fields"] for request in site.writes)
    site.add_route("GET /editmeta$", {"fields": {}})
    assert (
        "customfield_99"
        in assert_error(update_issue(*build_field_flags("Tier=Gold")), "INVALID_INPUT")["fix"]
    )


def test_parent_is_an_epic_or_a_subtasks_parent(site):
    for type in ("Story", "Sub-task"):
        assert_success(call_cli(*CREATE, "--type", type, "--parent", "PAY-2"))
    assert_success(update_issue("--parent", "PAY-2"))
    parent = ("parent", {"key": "PAY-2"})
    epic = site.select_variant(parent, ("customfield_6", "PAY-2"))
    assert [request.json["fields"].popitem() for request in site.writes] == [epic, parent, epic]


@pytest.mark.parametrize("flag", ["--description", "--assignee", "--labels", "--parent"])
def test_empty_input_error_suggests_clear(site, flag):
    assert "--clear" in assert_error(update_issue(flag, ""), "INVALID_INPUT")["fix"]
    assert_success(update_issue("--clear", flag.removeprefix("--")))
    assert list(site.written_body["fields"].values()) in ([None], [[]])


@pytest.mark.parametrize(
    "flags",
    [
        ["--summary", ""],
        ["--priority", ""],
        ["--field", "{}"],
        ["--format", ""],
        ["--select", ""],
        build_field_flags("summary="),
    ],
    ids=" ".join,
)
def test_empty_input_error_omits_clear_if_not_clearable(site, flags):
    assert (
        "--clear"
        not in assert_error(update_issue("--assignee", "me", *flags), "INVALID_INPUT")["fix"]
    )
    assert site.writes == []


def test_mandatory_field_cannot_be_cleared(site):
    assert_error(update_issue("--clear", "summary"), "INVALID_INPUT")
    assert site.writes == []


EMPTY_FIELDS = [
    "components=[]",
    "labels=,",
    "Code name= ",
    "Notes= ",
    "Tier={}",
    '{"Reviewers":[]}',
    '{"Tier":null}',
]


@pytest.mark.parametrize("pair", EMPTY_FIELDS)
def test_empty_field_value_erases_nothing(site, pair):
    assert "--clear" in assert_error(update_issue(*build_field_flags(pair)), "INVALID_INPUT")["fix"]
    transition = ["issue", "transition", "PAY-1", "--to", "Done", "--allow-write"]
    assert_error(call_cli("jira", *transition, *build_field_flags(pair)), "INVALID_INPUT")
    assert site.writes == []


@pytest.mark.parametrize("pair", EMPTY_FIELDS)
def test_empty_field_value_is_absent_on_create(site, pair):
    assert_success(call_cli(*CREATE, "--type", "Bug", *build_field_flags(pair)))
    assert site.written_body["fields"].keys() == {"project", "issuetype", "summary"}


def test_empty_security_level_is_rejected_on_create(site):
    assert_error(
        call_cli(*CREATE, "--type", "Bug", *build_field_flags("security=")), "INVALID_INPUT"
    )
    assert site.writes == []


LOCALIZED_TYPES = [{"id": "1", "name": "Anomalie", "untranslatedName": "Bug", "subtask": False}]


@pytest.mark.parametrize("name", ["anomalie", "Bug", "1"])
def test_issue_type_is_sent_by_id(site, name):
    site.add_route("GET /issuetypes$", jira.build_page(LOCALIZED_TYPES, "issueTypes", "values"))
    assert_success(call_cli(*CREATE, "--type", name))
    assert site.written_body["fields"]["issuetype"] == {"id": "1"}


def test_unknown_issue_type_lists_the_types(site):
    assert "Bug; Story" in assert_error(call_cli(*CREATE, "--type", "Bgu"), "INVALID_INPUT")["fix"]
    assert site.writes == []


@pytest.mark.parametrize("site", ["server"], indirect=True)
def test_original_type_name_is_sent_where_only_translations_are_listed(site):
    site.add_route("GET /myself$", {"name": "kim", "locale": "fr_FR"})
    assert_success(call_cli(*CREATE, "--type", "Task"))
    assert site.written_body["fields"]["issuetype"] == {"name": "Task"}


def test_issue_is_created_by_a_token_that_cannot_list_types(site):
    site.add_route(
        "GET /issuetypes$", Reply({"message": "Unauthorized; scope does not match"}, 401)
    )
    assert_success(call_cli(*CREATE, "--type", "Bug"))
    assert site.written_body["fields"]["issuetype"] == {"name": "Bug"}


def test_translated_priority_and_type_are_sent_by_id(site):
    screen = {
        "priority": {"allowedValues": [{"id": "2", "name": "Haute"}]},
        "issuetype": {"allowedValues": LOCALIZED_TYPES},
    }
    site.add_route("GET /editmeta$", {"fields": screen})
    assert_success(update_issue("--priority", "Haute", *build_field_flags("type=Anomalie")))
    assert site.written_body == {"fields": {"priority": {"id": "2"}, "issuetype": {"id": "1"}}}
    assert len(site.server.requests) == 2


@pytest.mark.parametrize("site", ["server"], indirect=True)
@pytest.mark.parametrize("flags", [["--parent", "PAY-2"], ["--clear", "parent"]])
def test_data_center_cannot_change_a_subtasks_parent(site, flags):
    site.add_route(
        "GET /issue/PAY-1$", {"key": "PAY-1", "fields": {"issuetype": {"subtask": True}}}
    )
    assert_error(update_issue(*flags), "UNSUPPORTED")
    assert site.writes == []


def test_schema_command_needs_no_connection():
    schemas = assert_success(call_cli("jira", "issue", "schema"))
    assert schemas["create"]["schema"]["required"] == ["project", "type", "summary"]
    for entry in (schemas["create"], schemas["update"]):
        jsonschema.validate(entry["example"], entry["schema"])
    with serve_mcp() as session:
        assert assert_success(session.call_tool("jira_issue_schema")) == schemas
