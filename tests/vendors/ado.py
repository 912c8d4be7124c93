DOCUMENTS = {
    name: f"azure-devops-{name}.json.gz" for name in ("build", "core", "git", "pipelines", "wit")
}

SHA = "6dcb09b5b57875f334f61aebed695e2e4193db5e"
STATES = [
    {"name": "New", "category": "Proposed"},
    {"name": "Active", "category": "InProgress"},
    {"name": "Resolved", "category": "Resolved"},
    {"name": "Won't fix", "category": "Removed"},
    {"name": "Closed", "category": "Completed"},
]
ITEM = {"id": 12, "fields": {"System.WorkItemType": "Task", "System.State": "Active"}}
CHANGE = {"changeType": "add", "item": {"path": "/a.py", "objectId": "b1"}}
JOB = {"id": "j1", "type": "Job", "name": "Test", "result": "failed", "log": {"id": 5}}


def wrap_rows(*rows):
    return {"count": len(rows), "value": list(rows)}


RESPONSES = {
    "GET /items$": lambda request: (
        wrap_rows({"path": "/a.py"}) if "recursionLevel" in request.query else None
    ),
    "GET /connectionData$": {"authenticatedUser": {"id": "u1", "providerDisplayName": "Ana"}},
    "GET /repositories/api$": {"id": "r1", "name": "api", "defaultBranch": "refs/heads/main"},
    "GET /refs$": wrap_rows(),
    "GET /commits/.*/changes$": lambda request: {
        "changes": [CHANGE][int(request.query.get("skip", 0)) :]
    },
    "GET /iterations/2/changes$": {"changeEntries": [CHANGE]},
    "GET /iterations$": wrap_rows({"id": 1}, {"id": 2}),
    "GET /pullrequests/7$": {
        "pullRequestId": 7,
        "lastMergeSourceCommit": {"commitId": SHA},
        "repository": {"project": {"id": "p1"}},
    },
    "PATCH /pullrequests/7$": {
        "pullRequestId": 7,
        "status": "completed",
        "lastMergeCommit": {"commitId": SHA},
    },
    "GET /(threads|reviewers|statuses|evaluations)$": wrap_rows(),
    "GET /workitemtypes$": wrap_rows({"name": "Task", "states": STATES}),
    "GET /states$": wrap_rows(*STATES),
    "POST /wiql$": {"workItems": [{"id": 12}]},
    "GET /workitems$": wrap_rows(ITEM),
    "GET /workitems/12$": ITEM,
    "GET /timeline$": {"records": [JOB]},
    "GET /definitions$": wrap_rows({"id": 4, "name": "deploy"}),
}
