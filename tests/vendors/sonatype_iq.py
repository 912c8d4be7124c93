DOCUMENTS = {"api": "sonatype-iq.json.gz"}
RESPONSES = {
    "GET /policy$": {"components": [{"violations": [{"policyThreatLevel": 9}]}]},
    "GET /v2/applications$": {"applications": [{"id": "4bb67dcf", "publicId": "pay"}]},
    "GET /reports/applications/4bb67dcf$": [
        {"stage": stage, "reportDataUrl": f"api/v2/applications/pay/reports/of-{stage}/raw"}
        for stage in ("build", "release")
    ],
}
