DOCUMENTS = {"api": "kibana.yaml.gz"}
RESPONSES = {
    "GET /rules/_find$": {"total": 1, "data": [{"id": "r1", "name": "Errors"}]},
    r"GET /api/cases/[\w-]+-94fa$": {"version": "WzUzMiwxXQ==", "owner": "observability"},
}
