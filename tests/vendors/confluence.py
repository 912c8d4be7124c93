"""A mock Confluence site. Its responses are model-written, following Atlassian's documents."""

import pytest

from tests.support.interfaces import call_cli
from tests.support.loopback import Reply, route_request

DOCUMENTS = {
    "v1": "confluence-cloud-v1.json.gz",
    "v2": "confluence-cloud-v2.json.gz",
    "server": "confluence-dc.json.gz",
}
FILES = {"flow.png": b"\x00\xff\n", "notes.txt": b"notes"}
UNDOCUMENTED = ("/download/attachments/",)

STORAGE = "<p>Refunds take five days.</p><h2>Setup</h2><p>Ask.</p>"
TIMESTAMP = "2026-03-01T10:00:00.000Z"
LINK = "/spaces/PAY/pages/4711/Refunds"
NOT_FOUND = Reply({"message": "Not found."}, 404)
KIM = {
    "type": "known",
    "displayName": "Kim",
    "accountId": "557058:f5e6",
    "username": "kim",
    "userKey": "ff80",
}


def build_results(*rows, **links):
    return {"results": list(rows), "_links": links}


def build_cloud_page(storage=STORAGE, version=3, **changes):
    return {
        "id": "4711",
        "status": "current",
        "title": "Refunds",
        "spaceId": "98",
        "parentId": "4700",
        "parentType": "page",
        "version": {"number": version, "createdAt": TIMESTAMP, "authorId": KIM["accountId"]},
        "body": {"storage": {"representation": "storage", "value": storage}},
        "labels": {"results": [{"name": "ops"}], "meta": {"hasMore": False}},
        "_links": {"webui": LINK},
    } | changes


def build_server_page(storage=STORAGE, version=3, **changes):
    return {
        "id": "4711",
        "type": "page",
        "status": "current",
        "title": "Refunds",
        "space": {"key": "PAY"},
        "ancestors": [{"id": "1"}, {"id": "4700"}],
        "version": {"number": version, "when": TIMESTAMP, "by": KIM, "message": ""},
        "body": {"storage": {"representation": "storage", "value": storage}},
        "metadata": {"labels": build_results({"name": "ops"})},
        "_links": {"webui": LINK},
    } | changes


def _serve_requested_version(page):
    return lambda request: page(version=int(request.query.get("version", 3)))


def _list_server_attachments(request):
    file = {
        "id": "55",
        "title": "flow.png",
        "extensions": {"mediaType": "image/png", "fileSize": 3},
        "version": {"when": TIMESTAMP},
        "_links": {"download": "/download/attachments/4711/flow.png?version=1&api=v2"},
    }
    return (
        build_results(file)
        if request.query.get("filename", "flow.png") == "flow.png"
        else build_results()
    )


def _build_comment(id, **fields):
    version = {"createdAt": TIMESTAMP, "authorId": KIM["accountId"]}
    return {"id": id, "version": version, "body": {"storage": {"value": "<p>Why?</p>"}}} | fields


_FILE = Reply(FILES["flow.png"], headers={"Content-Type": "image/png"})
_NO_RESTRICTIONS = {"restrictions": {"user": build_results(), "group": build_results()}}

RESPONSES = {
    r"GET /90[1-9]/children$": build_results(),
    r"GET /api/user(/current)?$": KIM,
    r"GET /restriction/byOperation/": _NO_RESTRICTIONS,
    r"GET /download": _FILE,
    r"GET /analytics/": {"id": 4711, "count": 7},
    r"GET /v2/pages/\d+$": _serve_requested_version(build_cloud_page),
    r"GET /v2/blogposts/": NOT_FOUND,
    r"GET /v2/spaces$": build_results(
        {"id": "98", "key": "PAY", "name": "Payments", "type": "collaboration", "homepageId": "1"}
    ),
    r"GET /v2/spaces/98/pages$": build_results(build_cloud_page()),
    r"GET /versions$": build_results(build_cloud_page()["version"] | {"message": ""}),
    r"POST /users-bulk$": build_results(KIM),
    r"GET /4711/footer-comments$": build_results(_build_comment("900")),
    r"GET /900/children$": build_results(_build_comment("901", parentCommentId="900")),
    r"GET /4711/inline-comments$": build_results(
        _build_comment(
            "902", resolutionStatus="open", properties={"inlineOriginalSelection": "five"}
        )
    ),
    r"GET /footer-comments/900$": _build_comment("900", pageId="4711"),
    r"GET /v2/pages/4711/attachments$": build_results(
        {
            "id": "att55",
            "title": "flow.png",
            "mediaType": "image/png",
            "fileSize": 3,
            "version": {"createdAt": TIMESTAMP},
            "downloadLink": "/download/attachments/4711/flow.png?version=1&api=v2",
        }
    ),
    r"GET /api/content/900$": {"id": "900", "type": "comment", "container": {"id": "4711"}},
    r"GET /api/content/\d+$": _serve_requested_version(build_server_page),
    r"GET /api/content$": build_results(build_server_page()),
    r"POST /api/content$": build_server_page(id="4800", version=1),
    r"GET /api/space/PAY$": {"key": "PAY", "homepage": {"id": "1"}},
    r"GET /4711/child/attachment$": _list_server_attachments,
    r"GET /child/attachment$": build_results(),
    r"GET /labels?$": build_results({"prefix": "global", "name": "ops"}),
}


class ConfluenceSite:
    """A connection to a server with one page, which it saves only as the next version.

    `routes` are tried before RESPONSES.
    """

    def __init__(self, server, connect, deployment, path=None):
        path = {"cloud": "", "server": "/confluence"}[deployment] if path is None else path
        self.server, self.is_cloud = server, deployment == "cloud"
        self.base_url = server.url + ("/wiki" if self.is_cloud else path)
        self.versions = ["<p>First.</p>", "<p>Second.</p>", STORAGE]
        self.fields, self.routes = {}, {}
        user = {"user": "kim@example.com"} if self.is_cloud else {}
        connect("confluence", server.url + path, deployment=deployment, **user)
        server.response = self.handle_request

    @property
    def writes(self):
        sent = self.server.requests
        return [
            request
            for request in sent
            if request.method != "GET" and "users-bulk" not in request.path
        ]

    def handle_request(self, request):
        page_routes = {
            r"GET (pages|content)/4711$": self._get_page,
            r"PUT (pages|content)/4711$": self._save_page,
        }
        return route_request(request, self.routes, page_routes, RESPONSES)

    def _get_page(self, request):
        newest = len(self.versions)
        number = int(request.query.get("version", newest))
        if number > newest or (number == newest and request.query.get("status") == "historical"):
            return NOT_FOUND
        page = build_cloud_page if self.is_cloud else build_server_page
        return page(self.versions[number - 1], number, **self.fields)

    def _save_page(self, request):
        if request.json["version"]["number"] != len(self.versions) + 1:
            return Reply({"message": "Version must be incremented on update."}, 409)
        body = request.json["body"]
        self.versions.append(body.get("storage", body.get("wiki", body))["value"])
        return self._get_page(request)


@pytest.fixture(params=["cloud", "server"])
def site(request, server, connect):
    return ConfluenceSite(server, connect, request.param)


def run_read(*arguments):
    return call_cli("confluence", *arguments)


def run_write(*arguments):
    return call_cli("confluence", *arguments, "--allow-write")
