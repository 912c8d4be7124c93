from tests.support.loopback import Reply

DOCUMENTS = {"api": "jenkins.yaml.gz"}

RESPONSES = {
    "GET /me/api/json$": {"id": "kim"},
    "GET /job/deploy/api/json": {"property": [{"parameterDefinitions": [{"name": "ENV"}]}]},
    r"GET /job/[a-z]\w*/api/json$": lambda request: (
        {"property": []}
        if request.query["tree"].startswith("property")
        else {"fullName": "team/api", "jobs": [{"fullName": "team/api"}]}
    ),
    "GET /wfapi/describe$": {"stages": [{"name": "Test", "status": "SUCCESS"}]},
    "POST /build": Reply(b"", 201, {"Location": "https://ci.example.com/queue/item/31/"}),
}
