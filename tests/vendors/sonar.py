DOCUMENTS = {"api": "sonarqube.json.gz"}
RESPONSES = {
    "GET /project_status$": {"projectStatus": {"status": "OK", "conditions": []}},
    "GET /components/show$": {"component": {"qualifier": "TRK", "analysisDate": "2030-01-01"}},
    "GET /system/status$": {"version": "2025.1.0.102418"},
    "GET /ce/component$": {"queue": [], "current": {"id": "AZk9", "status": "SUCCESS"}},
    "GET /rules/show$": {"rule": {"key": "python:S1192", "descriptionSections": []}},
    "POST /issues/": {"issue": {"key": "AZk3xQ", "issueStatus": "OPEN"}},
    "GET /issues/search": {"issues": [{"key": "AZk3xQ"}], "paging": {"total": 1}},
}
