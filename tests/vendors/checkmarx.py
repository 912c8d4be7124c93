DOCUMENTS = {
    "projects": "checkmarx-one-projects.yaml.gz",
    "scans": "checkmarx-one-scans.yaml.gz",
    "results": "checkmarx-one-sast-results.yaml.gz",
}
CONNECTION = {"tenant": "acme"}
RESPONSES = {
    # The token is already expired, so that the CLI and MCP calls send the same requests.
    "POST /openid-connect/token": {"access_token": "a-short-lived-token", "expires_in": 0},
    "GET /scans/[^/]+$": {"status": "Completed", "statusDetails": [], "engines": ["sast"]},
    "GET /sast-results": {"results": [{"resultHash": "q1Zk8Jw="}], "totalCount": 1},
}
UNDOCUMENTED = ("/auth/realms/",)
