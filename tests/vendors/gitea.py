from tests.support.loopback import Reply

DOCUMENTS = {"api": "gitea.json.gz"}


def _store_issue(request):
    assignees = [{"login": name} for name in request.json.get("assignees", [])]
    return {"labels": [{"name": "bug"}], "assignees": assignees}


_ONE_ROW_HEADERS = {"X-Total-Count": 1}
RESPONSES = {
    r"GET /labels$": Reply([{"id": 3, "name": "bug"}], headers=_ONE_ROW_HEADERS),
    r"GET /assignees$": [{"login": "ana"}],
    r"POST /issues$": _store_issue,
    r"PATCH /issues/12$": _store_issue,
    r"GET /issues/12$": {"labels": None},
    r"GET /raw/.gitea/workflows/ci.yml$": Reply(b"on: {workflow_dispatch: {inputs: {level: {}}}}"),
    r"GET /pulls/7$": {"head": {"sha": "6dcb09b"}, "state": "open", "merged": False},
    r"GET /pulls/7\.diff$": Reply(b"diff --git a/src/refund.py b/src/refund.py\n@@ -1,3 +1,2 @@\n"),
    r"GET /pulls/7/files$": [{"filename": "src/refund.py"}],
    r"GET /pulls/7/reviews$": Reply([{"id": 5, "comments_count": 1}], headers=_ONE_ROW_HEADERS),
    r"POST /pulls/7/reviews$": {"id": 5},
    r"GET /comments$": [{"id": 9, "created_at": "2026-03-01T10:00:00Z"}],
    r"GET /status$": lambda request: {
        "statuses": []
        if "page" in request.query
        else [{"target_url": "/a/b/actions/runs/1/jobs/0"}]
    },
    r"GET /runs/31$": {"id": 31},
    r"GET /runs/31/jobs$": {"total_count": 1, "jobs": [{"id": 4, "name": "test"}]},
}
