DOCUMENTS = {"api": "gitlab.yaml.gz"}


def _store_issue(request):
    assignees = [{"username": "ana"} for _ in request.json.get("assignee_ids", [])]
    return {"labels": request.json.get("labels", []), "assignees": assignees}


_PATH = "src/refund.py"
RESPONSES = {
    r"GET /users$": [{"id": 3}],
    r"GET /metadata$": {"version": "18.4.0-ee"},
    r"POST /issues$": _store_issue,
    r"PUT /issues/12$": _store_issue,
    r"POST /merge_requests$": {"reviewers": [{"username": "ana"}]},
    r"GET /merge_requests/7$": {
        "sha": "6dcb09b",
        "diff_refs": {"base_sha": "1f2e3d4", "start_sha": "1f2e3d4", "head_sha": "6dcb09b"},
    },
    r"GET /diffs$": [{"old_path": _PATH, "new_path": _PATH, "diff": "@@ -1,2 +1 @@\n a\n-b\n"}],
    r"GET /discussions$": [{"id": "87805b7", "notes": [{"id": 9}]}],
    r"POST /discussions$": {"id": "87805b7", "notes": [{"id": 9}]},
    r"GET /bridges$": [],
    r"GET /approvals$": {"approved_by": []},
    r"GET /pipelines/31$": {"id": 31},
    r"GET /pipelines/31/jobs$": [{"id": 4, "name": "test"}],
}
