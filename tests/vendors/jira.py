"""A mock Jira site. Its responses are model-written, following Atlassian's documents."""

import re

import pytest

from tests.support.loopback import Reply, route_request

DOCUMENTS = {
    "platform": "jira-cloud-v3.json.gz",
    "software": "jira-software-cloud.json.gz",
    "server": "jira-dc.json.gz",
}
FILES = {"trace.txt": b"a trace\n"}
UNDOCUMENTED = ("/secure/attachment/",)

_READ_BY_POST = re.compile("/search|/jql/parse")

API_URL = "https://jira.example.com/rest/api/2"
TIMESTAMP = "2026-03-02T09:15:00.000+0000"


def is_cloud(request):
    return "/rest/api/3/" in request.path


def build_user(name, display_name, cloud):
    identity = {"accountId": f"id-{name}"} if cloud else {"name": name, "key": f"JIRAUSER-{name}"}
    sizes = ("48x48", "24x24", "16x16", "32x32")
    return identity | {
        "self": f"{API_URL}/user?username={name}",
        "displayName": display_name,
        "emailAddress": f"{name}@example.com",
        "avatarUrls": {x: f"https://jira.example.com/secure/useravatar?size={x}" for x in sizes},
        "active": True,
        "timeZone": "Europe/Oslo",
    }


def build_status(name, category):
    category_name, colour = {
        "new": ("To Do", "blue-gray"),
        "indeterminate": ("In Progress", "yellow"),
        "done": ("Done", "green"),
    }[category]
    group = {"id": 2, "key": category, "name": category_name, "colorName": colour}
    return build_named_entity(name, "status") | {"statusCategory": group}


def build_named_entity(name, kind):
    icon = f"https://jira.example.com/images/icons/{kind}.svg"
    return {"self": f"{API_URL}/{kind}/3", "id": "3", "name": name, "iconUrl": icon}


def build_transition(id, name, to, category, **more):
    return {"id": id, "name": name, "to": build_status(to, category), **more}


def build_custom_field(number, name, type, kind, items=None):
    schema = {"type": type, "custom": f"com.example.plugin:{kind}", "customId": number}
    listed = {"items": items} if items else {}
    return {"id": f"customfield_{number}", "name": name, "schema": schema | listed}


FIELDS = [
    {"id": "duedate", "name": "Due date", "schema": {"type": "date", "system": "duedate"}},
    build_custom_field(1, "Story Points", "number", "float"),
    build_custom_field(2, "Tier", "option", "select"),
    build_custom_field(3, "Site", "option-with-child", "cascadingselect"),
    build_custom_field(4, "Notes", "string", "textarea"),
    build_custom_field(5, "Code name", "string", "textfield"),
    build_custom_field(6, "Epic Link", "any", "gh-epic-link"),
    build_custom_field(7, "Sprint", "array", "gh-sprint", "string"),
    build_custom_field(8, "Reviewers", "array", "multiuserpicker", "user"),
    build_custom_field(9, "Regions, main", "array", "multiselect", "option"),
    build_custom_field(10, "Rank", "any", "gh-lexo-rank"),
    build_custom_field(11, "Seen", "datetime", "datetime"),
]
TYPES = [
    {"id": "1", "name": "Bug", "subtask": False},
    {"id": "2", "name": "Story", "subtask": False},
    {"id": "5", "name": "Sub-task", "subtask": True},
]
TIER = {**FIELDS[2], "required": True, "allowedValues": [{"id": "7", "value": "Gold"}]}


def build_page(rows, *names):
    return dict.fromkeys(names, rows) | {"total": len(rows)}


def _list_users(request):
    return [
        build_user(*names, is_cloud(request)) for names in [("kimura", "Kimura"), ("kim", "Kim")]
    ]


ISSUE = {
    "id": "10001",
    "key": "PAY-1",
    "fields": {
        "summary": "Refunds round down",
        "created": TIMESTAMP,
        "status": build_status("Done", "done"),
        "attachment": [],
    },
    "changelog": {"total": 0, "histories": []},
}
RESPONSES = {
    "POST /remotelink$": {"id": 10000},
    r"POST /sprint(/\d+)?$": {"id": 37, "name": "Sprint 4", "state": "future"},
    r"PUT /issue/PAY-\d+(/assignee)?$": Reply(b"", 204),
    "POST /(transitions|watchers)$": Reply(b"", 204),
    "GET /field$": FIELDS,
    "GET /myself$": lambda request: _list_users(request)[1],
    "GET /user/search$": lambda request: [] if "startAt" in request.query else _list_users(request),
    "GET /issuetypes$": build_page(TYPES, "issueTypes", "values"),
    r"GET /issuetypes/\d+$": build_page([TIER | {"fieldId": TIER["id"]}], "fields", "values"),
    "GET /editmeta$": {"fields": {TIER["id"]: TIER}},
    r"GET /issue/PAY-\d+$": ISSUE,
    "GET /transitions$": {
        "transitions": [
            build_transition("11", "Start Progress", "In Progress", "indeterminate"),
            build_transition("31", "Resolve", "Done", "done", fields={TIER["id"]: TIER}),
        ]
    },
    r"GET /comment/\d+$": {"id": "10000", "visibility": {"type": "role", "value": "Developers"}},
    "GET /issueLinkType$": {
        "issueLinkTypes": [
            {"name": "Blocks", "outward": "blocks", "inward": "is blocked by"},
            {"name": "Relates", "outward": "relates to", "inward": "relates to"},
        ]
    },
    "GET /project/PAY$": {"id": "10000", "key": "PAY"},
    "POST /jql/parse$": lambda request: {"queries": [{"query": request.json["queries"][0]}]},
    "GET /mypermissions$": {"permissions": {"USER_PICKER": {"havePermission": True}}},
    "POST /bulk/issues/move$": Reply({"taskId": "10641"}, 201),
    "GET /bulk/queue/10641$": {
        "taskId": "10641",
        "status": "COMPLETE",
        "processedAccessibleIssues": [10001],
    },
    r"GET /sprint/\d+$": {"id": 42, "state": "future"},
    r"GET /attachment/\d+$": {
        "filename": "trace.txt",
        "size": len(FILES["trace.txt"]),
        "content": "https://jira.example.com/secure/attachment/10000/trace.txt",
    },
    "GET /secure/attachment/|/attachment/content/": Reply(FILES["trace.txt"]),
    "GET /issue/summary$": {"summary": {"pullrequest": {"byInstanceType": {"GitHub": {}}}}},
    "GET /issue/detail$": {"detail": [{"pullRequests": [{"name": "Round up", "status": "OPEN"}]}]},
    "POST /issue$": {"id": "10009", "key": "PAY-9"},
    "POST /issue/bulk$": lambda request: {
        "issues": [{"key": f"PAY-{n}"} for n, _ in enumerate(request.json["issueUpdates"], 10)],
        "errors": [],
    },
}


class JiraSite:
    """Serves RESPONSES, unless a route from `add_route` matches first."""

    def __init__(self, server, deployment):
        self.server, self.is_cloud = server, deployment == "cloud"
        self._tables = [RESPONSES]
        server.response = lambda request: route_request(request, *self._tables)

    def add_route(self, pattern, response):
        self._tables.insert(0, {pattern: response})

    @property
    def writes(self):
        sent = self.server.requests
        return [
            request
            for request in sent
            if request.method != "GET" and not _READ_BY_POST.search(request.path)
        ]

    @property
    def written_body(self):
        [request] = self.writes
        return request.json

    def select_variant(self, cloud, server):
        return cloud if self.is_cloud else server


@pytest.fixture(params=["cloud", "server"])
def site(request, server, connect):
    connect("jira", server.url, deployment=request.param, user="kim@example.com")
    return JiraSite(server, request.param)
