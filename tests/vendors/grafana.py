DOCUMENTS = {"api": "grafana.json.gz"}
RESPONSES = {
    "GET /dashboards/uid/": {"dashboard": {"uid": "pay", "title": "Payments", "panels": []}},
    "POST /ds/query": {"results": {"A": {"status": 200, "frames": []}}},
}
# Grafana's authentication middleware reads it, for every operation.
UNDOCUMENTED_QUERY = "forceLogin=true"
