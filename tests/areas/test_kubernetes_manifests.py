"""Manifest parsing, the checks before an apply, discovery and pod metrics, on a mock server."""

import pytest

from tests.support.interfaces import assert_error, assert_success, run_command_line, serve_mcp
from tests.support.loopback import route_request
from tests.vendors.kubernetes import RESPONSES, build_discovery, build_group, build_pod_metrics
from toil.areas.kubernetes import yaml_documents
from toil.areas.kubernetes.tables import extract_rows
from toil.errors import InvalidInputError

CONFIG_MAP = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"


@pytest.fixture
def responses(server, connect):
    connect("kubernetes", server.url, namespace="pay")
    overrides = {}
    server.response = lambda request: route_request(request, overrides, RESPONSES)
    return overrides


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[0644, 0o644, 0x1F, 1_000, 1e3, 1.5, -7]", [420, 420, 31, 1000, 1000.0, 1.5, -7]),
        ("[12:30, 2026-03-01, =, 1.2.3, '5', 500m]", "12:30 2026-03-01 = 1.2.3 5 500m".split()),
        ("[yes, off, y, ~, !!str no]", [True, False, True, None, "no"]),
        ("80: web", {"80": "web"}),
        ("- &a {k: 1, m: 2}\n- {<<: *a, m: 3}", [{"k": 1, "m": 2}, {"k": 1, "m": 3}]),
        ('{\n\t"a": "\\ud83d\\ude00"\n}', {"a": "😀"}),
        ("# comment\n---\na: 1\n---\n", {"a": 1}),
    ],
)
def test_yaml_is_parsed_to_json_values(text, expected):
    assert yaml_documents.parse_documents(text, "The manifest") == [expected]


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("a: 1\na: 2", "repeats the key 'a'"),
        ('{"a": 1, "a": 2}', "repeats the key 'a'"),
        ("a: 1\nb: c: d", "line 2, column 5"),
        ("a:\n\tb: 1", "line 2, column 1: it has a tab"),
        ("```yaml\na: 1\n```", "code fence"),
        ("a:\xa01\nb: 2", "non-breaking space"),
        ("a: {{ .Values.a }}", "has a template"),
        ("a: !!python/name:os.system", "unsupported tag at line 1"),
        ("a: \x01", "control character"),
        ('a: "\\ud83d\\ude00"', "escape sequence that is out of range"),
        ('{"a": 1e999}', "a number or an escape sequence"),
        ("&a [*a]", "contains itself"),
        (
            "a: &a [1, 1, 1, 1, 1, 1]\nb: &b [*a, *a, *a, *a, *a, *a]\nc: [" + "*b, " * 99 + "]",
            "expands",
        ),
    ],
)
def test_invalid_yaml_is_rejected(text, expected_message, monkeypatch):
    monkeypatch.setattr(yaml_documents, "MAX_VALUE_COUNT", 2000)
    with pytest.raises(InvalidInputError, match=expected_message):
        yaml_documents.parse_documents(text, "The manifest")


@pytest.mark.parametrize(
    ("second_object", "expected_message"),
    [
        ("{apiVersion: policy/v1, kind: Eviction, metadata: {name: a}}", "is a delete"),
        (
            "{apiVersion: authentication.k8s.io/v1, kind: TokenRequest, metadata: {name: a}}",
            "is a delete",
        ),
        (
            "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {ephemeralContainers: [{}]}}",
            "is a delete",
        ),
        (CONFIG_MAP.replace("a}", "a/ephemeralcontainers}"), "contains /"),
        (CONFIG_MAP.replace("a}", "b, namespace: a%2Fb}"), "contains /"),
        (CONFIG_MAP.replace("name:", "generateName:"), "metadata.name"),
        (CONFIG_MAP.replace("v1", "v2"), "no kind ConfigMap in v2"),
        (CONFIG_MAP, "twice"),
        ("manifest.yaml", "not a mapping"),
    ],
)
def test_invalid_object_stops_the_apply_before_any_write(
    second_object, expected_message, responses, server
):
    manifest = f"{CONFIG_MAP}\n---\n{second_object}"
    with serve_mcp(areas=["kubernetes"]) as session:
        envelope = session.call_tool(
            "kubernetes_resource_apply", manifest=manifest, allowWrite=True
        )
    assert expected_message in envelope["error"]["message"]
    assert {request.method for request in server.requests} <= {"GET"}


def test_manifest_namespace_overrides_only_a_default(responses):
    item = CONFIG_MAP.replace("a}", "a, namespace: shop}")
    command = "kubernetes resource apply --dry-run --manifest"
    manifest = f"{{kind: List, items: [{item}, {CONFIG_MAP}]}}"
    requests = assert_success(run_command_line(command, manifest))["requests"]
    assert [request["url"].split("/")[6] for request in requests] == ["shop", "pay"]
    assert_error(run_command_line(command, item, "--namespace", "pay"), "INVALID_INPUT")


def test_name_in_several_custom_groups_needs_its_group(responses, server, monkeypatch):
    groups = [build_group(name, "Deployment", "Route") for name in ("a.example", "b.example")]
    responses["GET ^/apis$"] = build_discovery(*groups, build_group("apps", "Deployment"))
    responses["GET /routes/main$"] = {"metadata": {"name": "main"}, "spec": {"key": "private"}}
    error = assert_error(run_command_line("kubernetes resource list routes"), "INVALID_INPUT")
    assert error["fix"] == "Pass routes.a.example or routes.b.example."
    assert_success(run_command_line("kubernetes resource list deployments"))
    assert server.requests[-1].path == "/apis/apps/v1/namespaces/pay/deployments"

    monkeypatch.setenv("TOIL_KUBERNETES_KINDS", "routes,routes.b.example")
    with serve_mcp(areas=["kubernetes"]) as session:
        envelopes = [
            session.call_tool("kubernetes_resource_get", kind=kind, name="main")
            for kind in ("routes.a.example", "routes.b.example")
        ]
    assert ["spec" in assert_success(envelope) for envelope in envelopes] == [False, True]


def test_response_that_is_no_list_is_an_error(responses):
    responses["GET /secrets$"] = {"gateway": "eu"}
    assert_error(run_command_line("kubernetes resource list secrets"), "HTTP")
    responses["GET ^/api$"] = {"kind": "APIVersions", "versions": ["v1"]}
    assert_error(run_command_line("kubernetes resource list secrets"), "UNSUPPORTED")


def test_columns_get_distinct_field_names():
    headings = ["Namespace", "Port(s)", "Up-to-date", "UP TO DATE", "SecretName"]
    definitions = [{"name": heading} for heading in headings]
    table = {"kind": "Table", "columnDefinitions": definitions, "rows": [{"cells": headings}]}
    [row] = extract_rows(table)
    expected = ["namespaceColumn", "ports", "upToDate", "upToDateColumn", "secretName"]
    assert list(row["columns"]) == expected


def test_pod_usage_is_summed_and_sorted(responses):
    responses["GET ^/apis/metrics"] = {
        "items": [
            build_pod_metrics("cache", ("1500001n", "1Gi"), ("500u", "2048Ki")),
            build_pod_metrics("api", ("1", "129e6"), ("250m", "1M")),
        ]
    }
    rows = assert_success(run_command_line("kubernetes pod top"))
    assert [(row["name"], row["cpuMillicores"], row["memoryMiB"]) for row in rows] == [
        ("api", 1250, 123),
        ("cache", 3, 1026),
    ]
    assert assert_success(run_command_line("kubernetes pod top --sort memory")) == rows[::-1]
