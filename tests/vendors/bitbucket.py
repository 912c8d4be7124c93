from tests.support.loopback import Reply

DOCUMENTS = {"cloud": "bitbucket-cloud.json.gz", "server": "bitbucket-dc.json.gz"}

SHA = "6dcb09b5b57875f334f61aebed695e2e4193db5e"
API = "https://api.bitbucket.org/2.0/repositories/acme/pay"

RESPONSES = {
    "GET /user/workspaces$": {"values": [{"workspace": {"slug": "acme"}}]},
    "GET /repositories/acme/pay$": {"full_name": "acme/pay", "mainbranch": {"name": "main"}},
    "GET /repositories/.*/commits$": {"values": [{"hash": SHA}]},
    "GET /refs$": {"values": [{"type": "branch", "name": "main"}]},
    "GET /pullrequests/7$": {
        "id": 7,
        "title": "Round half up",
        "source": {"commit": {"hash": SHA[:12]}},
        "destination": {"repository": {"full_name": "acme/pay"}},
        "links": {"diffstat": {"href": f"{API}/diffstat/ana/pay:{SHA[:12]}%0D0a1b?topic=true"}},
    },
    "GET /pipelines/31$": {"uuid": "{p-31}", "build_number": 31},
    "GET /steps$": {
        "values": [{"uuid": "{s-1}", "name": "test", "state": {"name": "IN_PROGRESS"}}]
    },
    "GET /pull-requests/7$": {"id": 7, "version": 3, "fromRef": {"latestCommit": SHA}},
    "GET /pull-requests/7/changes$": {
        "values": [{"path": {"components": ["src", name]}} for name in ("refund.py", "a.py")],
        "isLastPage": True,
    },
    "GET /pullrequests$": lambda request: (
        {"values": []} if request.query["q"].startswith('state="OPEN" AND source') else None
    ),
    "GET /pull-requests/7/diff/": {"diffs": []},
    "GET /recent/repos$": Reply(
        {"values": [], "size": 0}, headers={"X-AUSERNAME": "ana%40example.com"}
    ),
    "GET /latest/(projects/[^/]+/)?repos$": Reply(
        {"values": [{"slug": "pay", "project": {"key": "ACME"}}], "isLastPage": True},
        headers={"X-AUSERNAME": "ana%40example.com"},
    ),
    "GET /latest/users$": {"values": [{"name": "ana@example.com", "slug": "ana_example.com"}]},
}
