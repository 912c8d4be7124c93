import pytest

from tests.support.interfaces import (
    assert_error,
    assert_success,
    call_cli,
    get_warning_codes,
    run_command_line,
)
from tests.support.loopback import Reply


def build_violation(name, threat, waived=False):
    return {
        "policyViolationId": name,
        "policyName": "Security",
        "policyThreatLevel": threat,
        "waived": waived,
        "constraints": [{"conditions": [{"conditionReason": "Found CVE-2030-1"}]}],
    }


RESPONSES = {
    "/api/v2/applications": {"applications": [{"id": "inner"}]},
    "/api/v2/reports/applications/inner": [
        {"stage": "source", "reportDataUrl": "api/v2/applications/pay/reports/older/raw"},
        {"stage": "build", "reportDataUrl": "api/v2/applications/pay/reports/latest/raw"},
    ],
    "/api/v2/applications/pay/reports/latest/policy": {
        "components": [
            {"packageUrl": "pkg:npm/clean@1", "violations": []},
            {
                "packageUrl": "pkg:npm/low@1",
                "violations": [build_violation("a", 3), build_violation("b", 10, True)],
            },
            {"packageUrl": "pkg:npm/waived@1", "violations": [build_violation("c", 9, True)]},
            {
                "packageUrl": None,
                "pathnames": ["lib/x.jar"],
                "violations": [build_violation("d", 8)],
            },
        ]
    },
}


@pytest.fixture(autouse=True)
def add_connection(server, connect):
    connect("sonatype-iq", server.url, user="code", application="pay")
    server.response = lambda request: RESPONSES.get(request.path)


def test_violations_are_from_the_latest_stage_report_by_descending_threat(server):
    rows = assert_success(call_cli("sonatype-iq", "violation", "list"))

    assert [row["component"] for row in rows] == ["lib/x.jar", "pkg:npm/low@1"]
    assert rows[1]["violations"] == [
        {"id": "a", "policy": "Security", "threat": 3, "reasons": ["Found CVE-2030-1"]}
    ]
    assert server.requests[0].query == {"publicId": "pay"}


def test_report_input_needs_one_request(server):
    assert (
        len(assert_success(call_cli("sonatype-iq", "violation", "list", "--report", "latest"))) == 2
    )
    assert len(server.requests) == 1


def test_unevaluated_stage_is_not_found():
    assert_error(call_cli("sonatype-iq", "violation", "list", "--stage", "release"), "NOT_FOUND")


def test_unknown_application_is_not_found(server):
    server.response = {"applications": []}
    assert_error(call_cli("sonatype-iq", "waiver", "list"), "NOT_FOUND")


def test_waiver_covers_one_component_in_one_application(server):
    flags = ["--comment", "Unused.", "--expires", "2030-01-31", "--allow-write"]
    assert_success(call_cli("sonatype-iq", "waiver", "create", "v1", *flags))

    assert server.requests[-1].path == "/api/v2/policyWaivers/application/inner/v1"
    assert server.requests[-1].json == {
        "comment": "Unused.",
        "matcherStrategy": "EXACT_COMPONENT",
        "expiryTime": "2030-01-31T23:59:59.999+0000",
    }


def serve_responses(server, responses):
    server.response = lambda request: (RESPONSES | responses).get(request.path)


@pytest.mark.parametrize("action", ["get", "fixes"])
def test_unknown_component_is_not_found(server, action):
    details = {"matchState": "exact", "securityData": {"securityIssues": []}}
    responses = {
        "/api/v2/components/details": {"componentDetails": [details]},
        "/api/v2/components/remediation/application/inner": {"remediation": {"versionChanges": []}},
    }
    serve_responses(server, responses)
    assert_success(run_command_line(f"sonatype-iq component {action} pkg:npm/a@1"))

    details["matchState"] = "unknown"

    assert_error(run_command_line(f"sonatype-iq component {action} pkg:npm/a@1"), "NOT_FOUND")


def test_component_search_covers_every_stage_by_default(server):
    def build_response(request):
        stage = request.query["stageId"]
        if stage == "operate":
            return Reply(b"Invalid stage: operate", 400)
        return {"results": [{"applicationId": "pay"}] if stage == "release" else []}

    server.response = build_response

    envelope = run_command_line("sonatype-iq component search pkg:npm/a@*")
    assert [(row["application"], row["stage"]) for row in assert_success(envelope)] == [
        ("pay", "release")
    ]
    assert get_warning_codes(envelope) == ["INCOMPLETE"]
    envelope = run_command_line("sonatype-iq component search pkg:npm/a@* --stage build")
    assert (assert_success(envelope), get_warning_codes(envelope)) == ([], ["UNVERIFIED"])
    assert_error(
        run_command_line("sonatype-iq component search pkg:npm/a@* --stage operate"), "HTTP"
    )


def test_violation_get_accepts_a_constituent_id(server):
    server.response = lambda request: (
        {"policyViolationId": "first", "policyName": "Security"}
        if request.query == {"constituentId": "later"}
        else Reply(b"Not found", 404)
    )
    assert (
        assert_success(run_command_line("sonatype-iq violation get later"))["policy"] == "Security"
    )
    assert_error(run_command_line("sonatype-iq violation get other"), "NOT_FOUND")


def test_report_without_components_warns(server):
    serve_responses(server, {"/api/v2/applications/pay/reports/latest/policy": {"components": []}})
    envelope = run_command_line("sonatype-iq violation list")
    assert (assert_success(envelope), get_warning_codes(envelope)) == ([], ["UNVERIFIED"])


@pytest.mark.parametrize(("report_count", "expected"), [(99, []), (100, ["INCOMPLETE"])])
def test_report_history_warns_at_the_limit_of_the_server(server, report_count, expected):
    history = {"reports": [{"scanId": f"s{index}"} for index in range(report_count)]}
    serve_responses(server, {"/api/v2/reports/applications/inner/history": history})
    assert get_warning_codes(run_command_line("sonatype-iq report list --all")) == expected
