import pytest

from tests.support.interfaces import (
    assert_error,
    assert_success,
    call_cli,
    get_warning_codes,
    run_command_line,
)
from tests.support.loopback import Reply, route_request

START_MILLISECONDS = 1767603600000  # 2026-01-05T09:00:00Z
METRIC = ["grafana", "metric", "query", "up", "--datasource", "prom"]
LOGS = ["grafana", "log", "search", '{app="pay"}', "--datasource", "loki"]


@pytest.fixture(autouse=True)
def add_connection(server, connect):
    connect("grafana", server.url)


def build_frames(*tables):
    frames = [
        {"schema": {"fields": fields}, "data": {"values": values}} for fields, values in tables
    ]
    return {"results": {"A": {"frames": frames}}}


def test_query_returns_a_series_for_each_label_set(server):
    time = {"name": "Time", "type": "time"}
    server.response = build_frames(
        (
            [time, {"name": "up", "type": "number", "labels": {"job": "a"}}],
            [[START_MILLISECONDS, START_MILLISECONDS + 60_000], [1, 0]],
        ),
        ([time, {"name": "Value", "type": "number"}], [[START_MILLISECONDS], [0.5]]),
    )
    assert assert_success(call_cli(*METRIC, "--since", "1h")) == [
        {"labels": {"job": "a"}, "values": {"2026-01-05T09:00:00Z": 1, "2026-01-05T09:01:00Z": 0}},
        {"labels": {}, "values": {"2026-01-05T09:00:00Z": 0.5}},
    ]
    assert "metric query" in assert_error(call_cli(*LOGS), "HTTP")["fix"]


def test_empty_result_succeeds_and_query_error_fails(server):
    server.response = build_frames(([], []))
    assert assert_success(call_cli(*METRIC)) == []
    server.response = Reply({"results": {"A": {"error": "parse error at char 3"}}}, 207)
    assert "parse error" in assert_error(call_cli(*METRIC), "HTTP")["message"]


@pytest.mark.parametrize("names", [("Time", "Line"), ("timestamp", "body")])
def test_log_lines_are_newest_first_and_report_truncation(names, server):
    fields = [{"name": name} for name in ("labels", *names)]
    server.response = build_frames(
        (fields, [[{}, {}], [START_MILLISECONDS, START_MILLISECONDS + 5], ["old", "new"]])
    )

    result = assert_success(call_cli(*LOGS, "--max-lines", 2, "--until", "2026-01-05T10:00Z"))

    assert result["lines"][0] == {"time": "2026-01-05T09:00:00.005Z", "line": "new"}
    assert result["mayHaveMore"] is True
    assert server.requests[0].json["from"] == str(START_MILLISECONDS)
    assert assert_success(call_cli(*LOGS))["mayHaveMore"] is False


def test_dashboard_includes_panels_of_collapsed_rows(server):
    top = {"id": 1, "type": "stat", "datasource": {"uid": "prom"}, "targets": [{"expr": "up"}]}
    inner = {"id": 3, "type": "table", "datasource": "Orders", "targets": [{"rawSql": "select 1"}]}
    panels = [top, {"id": 2, "type": "row", "panels": [inner]}, {"id": 4, "type": "text"}]
    server.response = {"dashboard": {"uid": "pay", "panels": panels}}

    result = assert_success(call_cli("grafana", "dashboard", "get", "pay"))["panels"]

    assert [(panel["id"], panel["datasource"], panel["queries"]) for panel in result] == [
        (1, "prom", ["up"]),
        (3, "Orders", ["select 1"]),
        (4, None, []),
    ]


def test_firing_rules_are_selected_from_all_groups(server):
    firing = {"name": "Slow", "state": "firing", "annotations": {"summary": "p95 is high"}}
    groups = [{"rules": [{"name": "Down", "state": "inactive"}]}, {"rules": [firing]}]
    server.response = {"data": {"groups": groups}}

    [row] = assert_success(call_cli("grafana", "alert", "list", "--state", "firing"))

    assert (row["name"], row["summary"]) == ("Slow", "p95 is high")
    assert len(assert_success(call_cli("grafana", "alert", "list"))) == 2


def test_truncated_annotation_list_is_incomplete(server):
    server.response = [{"id": index} for index in range(1000)]
    assert get_warning_codes(call_cli("grafana", "annotation", "list", "--all")) == ["INCOMPLETE"]


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("POST", "/ds/query"),
        ("GET", "/datasources/proxy/uid/a/b/query"),
        ("GET", "/snapshots-delete/k"),
    ],
)
def test_api_read_rejects_operations_that_can_delete(method, path, server):
    envelope = call_cli("grafana", "api", "read", path, "--method", method)
    assert "is a delete" in assert_error(envelope, "INVALID_INPUT")["message"]
    assert server.requests == []


def test_dashboard_of_an_old_schema_has_the_panels_of_its_rows(server):
    rows = [{"panels": [{"id": index, "type": "graph"}]} for index in (1, 2)]
    server.response = {"dashboard": {"uid": "pay", "schemaVersion": 14, "rows": rows}}
    panels = assert_success(run_command_line("grafana dashboard get pay"))["panels"]
    assert [panel["id"] for panel in panels or []] == [1, 2]


def test_library_panel_has_the_type_and_queries_of_its_model(server):
    panels = [
        {"id": index, "libraryPanel": {"uid": uid, "name": uid.title()}}
        for index, uid in enumerate(["shared", "shared", "hidden"])
    ]
    model = {"id": 9, "title": "Up", "type": "stat", "targets": [{"expr": "up"}]}
    responses = {
        "GET /dashboards/": {"dashboard": {"uid": "pay", "panels": panels}},
        "GET /library-elements/shared": {"result": {"model": model}},
        "GET /library-elements/hidden": Reply({"message": "No permission"}, 403),
    }
    server.response = lambda request: route_request(request, responses)

    envelope = run_command_line("grafana dashboard get pay")

    rows = [
        (panel["id"], panel["title"], panel["type"], panel["queries"])
        for panel in assert_success(envelope)["panels"]
    ]
    assert rows == [
        (0, "Up", "stat", ["up"]),
        (1, "Up", "stat", ["up"]),
        (2, "Hidden", "library", None),
    ]
    assert get_warning_codes(envelope) == ["INCOMPLETE"]
    assert len(server.requests) == 3
    assert (
        assert_success(run_command_line("grafana dashboard get pay --raw"))["dashboard"]["panels"]
        == panels
    )


def test_structured_query_is_returned_as_its_settings(server):
    datasource = {"uid": "aws"}
    targets = [{"refId": "A", "datasource": datasource, "metricName": "CPU"}, {"refId": "B"}]
    server.response = {
        "dashboard": {"uid": "pay", "panels": [{"type": "stat", "targets": targets}]}
    }
    [panel] = assert_success(run_command_line("grafana dashboard get pay"))["panels"]
    assert (panel["datasource"], panel["queries"]) == ("aws", [{"metricName": "CPU"}])


def test_alert_list_filters_by_the_recovering_state(server):
    rules = [{"uid": state, "state": state} for state in ("firing", "recovering")]
    server.response = {"data": {"groups": [{"rules": rules}]}}
    envelope = run_command_line("grafana alert list --state recovering")
    assert [row["uid"] for row in assert_success(envelope)] == ["recovering"]
    assert get_warning_codes(envelope) == []


def test_alert_list_warns_when_the_version_omits_uids(server):
    server.response = {"data": {"groups": [{"rules": [{"name": "Slow", "state": "firing"}]}]}}
    assert get_warning_codes(run_command_line("grafana alert list")) == ["INCOMPLETE"]


def test_api_read_warns_of_more_rule_groups(server):
    server.response = {"data": {"groups": [], "groupNextToken": "abc"}}
    envelope = run_command_line("grafana api read /prometheus/grafana/api/v1/rules")
    assert get_warning_codes(envelope) == ["PARTIAL"]


@pytest.mark.parametrize("status", [200, 207, 400])
@pytest.mark.parametrize("command", [METRIC, [*METRIC, "--raw"], [*LOGS, "--raw"]])
def test_query_error_is_reported_for_any_status(server, command, status):
    server.response = Reply({"results": {"A": {"error": "parse error", "status": 400}}}, status)
    assert assert_error(call_cli(*command), "HTTP")["message"] == "The query failed: parse error"


@pytest.mark.parametrize("command", [METRIC, LOGS])
def test_response_without_the_query_is_an_error(server, command):
    server.response = {"results": {}}
    assert_error(call_cli(*command), "HTTP")


@pytest.mark.parametrize("command", [METRIC, LOGS])
def test_warning_notice_is_reported_once(server, command):
    notices = [{"severity": "warning", "text": "store is down"}, {"text": "an info notice"}]
    frame = {"schema": {"meta": {"notices": notices}, "fields": []}, "data": {"values": []}}
    server.response = {"results": {"A": {"frames": [frame, frame]}}}
    assert call_cli(*command)["meta"].get("warnings") == [
        {"code": "INCOMPLETE", "message": "The result may be incomplete: store is down"}
    ]


def test_non_finite_values_are_not_null(server):
    times = [START_MILLISECONDS + index * 60_000 for index in range(4)]
    fields = [{"type": "time"}, {"type": "number"}]
    server.response = build_frames((fields, [times, [None, None, None, 1]]))
    [frame] = server.response["results"]["A"]["frames"]
    frame["data"]["entities"] = [None, {"NaN": [0], "Inf": [1], "NegInf": [2]}]
    assert list(assert_success(call_cli(*METRIC))[0]["values"].values()) == [
        "NaN",
        "+Inf",
        "-Inf",
        1,
    ]


def test_native_histogram_is_not_reported_as_series(server):
    fields = [{"type": "time"}, {"type": "number"}]
    server.response = build_frames((fields, [[START_MILLISECONDS, START_MILLISECONDS], [1, 2]]))
    server.response["results"]["A"]["frames"][0]["schema"]["meta"] = {"type": "heatmap-cells"}
    assert "histogram_quantile" in assert_error(call_cli(*METRIC), "HTTP")["fix"]


def test_truncated_log_lines_warn_under_select(server):
    server.response = build_frames(
        (
            [{"name": "Time"}, {"name": "Line"}],
            [[START_MILLISECONDS, START_MILLISECONDS], ["a", "b"]],
        )
    )
    envelope = call_cli(*LOGS, "--max-lines", 2, "--select", "length(lines)")
    assert (assert_success(envelope), get_warning_codes(envelope)) == (2, ["INCOMPLETE"])
    assert get_warning_codes(call_cli(*LOGS)) == []


@pytest.mark.parametrize(
    "command",
    [
        "dashboard search --folder",
        "annotation list --dashboard",
        "annotation create --body Released --allow-write --dashboard",
    ],
)
def test_unknown_uid_is_not_found(server, command):
    responses = {
        "GET /(search|annotations)$": [],
        "GET /missing$": Reply({"message": "Not found"}, 404),
        "GET /hidden$": Reply({"message": "No permission"}, 403),
    }
    server.response = lambda request: route_request(request, responses)
    assert (
        "'missing'"
        in assert_error(run_command_line(f"grafana {command} missing"), "NOT_FOUND")["message"]
    )
    assert {request.method for request in server.requests} == {"GET"}
    assert_success(run_command_line(f"grafana {command} hidden"))
    assert_success(run_command_line(f"grafana {command} present"))


def test_bad_token_is_not_served_as_the_anonymous_user(server):
    def build_response(request):
        return Reply({"message": "Unauthorized"}, 401) if "forceLogin" in request.query else []

    server.response = build_response
    assert_error(run_command_line("grafana dashboard search"), "AUTH")
    assert_error(run_command_line("grafana api read /search"), "AUTH")
    assert_success(run_command_line("grafana api read /datasources/uid/es/resources/a/_mapping"))


def test_data_source_limit_and_schema_v2_are_reported(server):
    server.response = [{"uid": str(index)} for index in range(5000)]
    assert get_warning_codes(run_command_line("grafana datasource list")) == ["INCOMPLETE"]
    server.response = Reply({"message": "dashboard api version not supported"}, 406)
    assert_error(run_command_line("grafana dashboard get pay"), "UNSUPPORTED")


@pytest.mark.parametrize(
    ("path", "command", "default_limit"),
    [("/annotations", "annotation list", 100), ("/search", "dashboard search", 1000)],
)
def test_only_api_read_warns_of_a_default_limit(server, path, command, default_limit):
    rows = [{"id": index, "uid": str(index)} for index in range(default_limit)]
    server.response = lambda request: rows if request.query.get("page", "1") == "1" else []
    assert get_warning_codes(run_command_line(f"grafana api read {path}")) == ["PARTIAL"]
    assert get_warning_codes(run_command_line(f"grafana {command} --all")) == []
