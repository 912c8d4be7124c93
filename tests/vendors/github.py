DOCUMENTS = {"api": "github.json.gz"}


def _store_issue(request):
    return {
        "labels": [{"name": name} for name in request.json.get("labels", [])],
        "assignees": [{"login": name} for name in request.json.get("assignees", [])],
    }


RESPONSES = {
    r"POST /issues$": _store_issue,
    r"PATCH /issues/12$": _store_issue,
    r"GET /commits/main$": {"sha": "6dcb09b"},
    r"GET /pulls/7$": {"head": {"sha": "6dcb09b"}},
    r"GET /pulls/comments/9$": {"id": 9},
    r"GET /runs/31$": {"id": 31},
    r"GET /runs/31/jobs$": {"total_count": 1, "jobs": [{"id": 4, "name": "test"}]},
}
