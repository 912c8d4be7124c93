"""The kubernetes commands, against a real kube-apiserver with a private CA."""

import json

import pytest

from tests.support.interfaces import (
    assert_error,
    assert_success,
    call_cli,
    get_warning_codes,
    iter_pages,
    serve_mcp,
)

pytestmark = pytest.mark.real

LABELS = {"app": "api"}
POD_SPEC = {"containers": [{"name": "app", "image": "pay:2.1"}]}


@pytest.fixture
def namespace(cluster, connect, request):
    """A new namespace, which is the connection's default."""
    name = request.node.name.replace("_", "-")[:60].strip("-")
    connect("kubernetes", cluster.url, token=cluster.token, caFile=cluster.ca_file, namespace=name)
    assert_success(send_write("/api/v1/namespaces", {"metadata": {"name": name}}))
    return name


def run_kubernetes(*arguments):
    return call_cli("kubernetes", *arguments)


def send_write(path, body, method="POST"):
    return run_kubernetes(
        "api", "write", path, "--method", method, "--body", json.dumps(body), "--allow-write"
    )


def create_object(path, name, **fields):
    assert_success(send_write(path, {"metadata": {"name": name, "labels": LABELS}, **fields}))
    return f"{path}/{name}"


def set_status(path, **status):
    assert_success(send_write(f"{path}/status", {"status": status}, "PATCH"))


def test_connection_requires_ca_file_and_token(cluster, connect):
    connect("kubernetes", cluster.url, token=cluster.token)
    assert "caFile" in assert_error(run_kubernetes("namespace", "list"), "NETWORK")["fix"]

    connect("kubernetes", cluster.url, token="not-the-token", caFile=cluster.ca_file)
    assert_error(call_cli("connections", "test"), "AUTH")

    connect("kubernetes", cluster.url, token=cluster.token)
    assert f'"user": "{cluster.user}"' in json.dumps(
        assert_success(call_cli("connections", "test"))
    )
    assert "kube-system" in [
        row["name"] for row in assert_success(run_kubernetes("namespace", "list", "--all"))
    ]


def test_objects_are_created_paged_patched_and_deleted(namespace):
    path = f"/api/v1/namespaces/{namespace}/configmaps"
    names = [f"map-{index:03}" for index in range(520)]
    with serve_mcp(areas=["kubernetes"]) as session:
        for name in names:
            body = {"metadata": {"name": name}, "data": {"a": "1"}}
            assert_success(
                session.call_tool("kubernetes_api_write", path=path, body=body, allowWrite=True)
            )

    all_rows_envelope = run_kubernetes("configmap", "list", "--all", "--verbose")
    assert assert_success(all_rows_envelope) == [{"name": name, "keys": ["a"]} for name in names]
    assert len(all_rows_envelope["meta"]["requests"]) == 2
    pages = iter_pages(
        lambda cursor: run_kubernetes("configmap", "list", "--limit", 77, "--cursor", cursor)
    )
    assert [row for page in pages for row in assert_success(page)] == assert_success(
        all_rows_envelope
    )

    object_path = f"{path}/map-007"
    assert_success(
        send_write(object_path, {"data": {"b": "é"}, "binaryData": {"blob": "AA=="}}, "PATCH")
    )
    assert_success(send_write(object_path, [{"op": "remove", "path": "/data/a"}], "PATCH"))
    config_map = assert_success(run_kubernetes("configmap", "get", "map-007"))
    assert config_map == {"name": "map-007", "data": {"b": "é"}, "binaryKeys": ["blob"]}

    assert_success(run_kubernetes("api", "delete", object_path, "--allow-write"))
    assert_error(run_kubernetes("configmap", "get", "map-007"), "NOT_FOUND")


def test_crashing_pod_reports_its_reason(namespace):
    pods = f"/api/v1/namespaces/{namespace}/pods"
    path = create_object(pods, "api-1", spec=POD_SPEC)
    assert_success(send_write(pods, {"metadata": {"name": "other"}, "spec": POD_SPEC}))
    [row] = assert_success(run_kubernetes("pod", "list", "--selector", "app=api"))
    assert (row["state"], row["ready"], row["restarts"]) == ("Pending", "0/1", 0)
    assert (
        assert_success(run_kubernetes("pod", "logs", "api-1", "--tail", 5, "--since", "15m")) == ""
    )
    error = assert_error(run_kubernetes("pod", "logs", "api-1", "--container", "sidecar"), "HTTP")
    assert "sidecar is not valid" in error["message"]

    container = {"name": "app", "image": "pay:2.1", "imageID": "", "ready": False}
    container |= {
        "restartCount": 4,
        "state": {"waiting": {"reason": "CrashLoopBackOff", "message": "back-off 40s"}},
        "lastState": {"terminated": {"reason": "OOMKilled", "exitCode": 137}},
    }
    unready = {"type": "Ready", "status": "False", "message": "app is not ready"}
    set_status(path, phase="Running", containerStatuses=[container], conditions=[unready])

    pod = assert_success(run_kubernetes("pod", "get", "api-1"))
    assert (pod["state"], pod["restarts"]) == ("CrashLoopBackOff", 4)
    assert pod["problems"] == ["app is not ready"]
    assert pod["containers"] == [
        {
            "name": "app",
            "ready": False,
            "restarts": 4,
            "state": "CrashLoopBackOff",
            "message": "back-off 40s",
            "lastState": "OOMKilled",
            "lastExitCode": 137,
        }
    ]

    assert (
        assert_success(run_kubernetes("pod", "delete", "api-1", "--allow-write"))["name"] == "api-1"
    )
    assert [row["name"] for row in assert_success(run_kubernetes("pod", "list"))] == ["other"]


def test_deployment_is_scaled_and_restarted(namespace):
    template = {"metadata": {"labels": LABELS, "annotations": {"kept": "yes"}}, "spec": POD_SPEC}
    spec = {"selector": {"matchLabels": LABELS}, "template": template}
    path = create_object(f"/apis/apps/v1/namespaces/{namespace}/deployments", "api", spec=spec)

    for replicas in (0, 3):
        scaled = run_kubernetes(
            "deployment", "scale", "api", "--replicas", replicas, "--allow-write"
        )
        assert assert_success(scaled) == {"name": "api", "replicas": replicas}
    assert assert_success(run_kubernetes("deployment", "list")) == [
        {"name": "api", "namespace": namespace, "replicas": 3, "ready": 0, "images": ["pay:2.1"]}
    ]
    counts = dict.fromkeys(["replicas", "readyReplicas", "updatedReplicas", "availableReplicas"], 3)
    available = {"type": "Available", "status": "True", "message": "It has enough replicas."}
    set_status(path, observedGeneration=3, conditions=[available], **counts)
    deployment = assert_success(run_kubernetes("deployment", "get", "api"))
    assert (deployment["rolledOut"], deployment["selector"], deployment["problems"]) == (
        True,
        "app=api",
        [],
    )

    assert (
        assert_success(run_kubernetes("deployment", "restart", "api", "--allow-write"))[
            "generation"
        ]
        == 4
    )

    assert assert_success(run_kubernetes("deployment", "get", "api"))["rolledOut"] is False
    stored = assert_success(run_kubernetes("deployment", "get", "api", "--raw"))["spec"]["template"]
    assert set(stored["metadata"]["annotations"]) == {"kept", "kubectl.kubernetes.io/restartedAt"}
    assert stored["spec"]["containers"][0]["image"] == "pay:2.1"


def test_events_jobs_and_services_are_listed(namespace):
    namespace_path = f"/api/v1/namespaces/{namespace}"
    for name, kind, pod_name in [
        ("a", "Warning", "one"),
        ("b", "Normal", "one"),
        ("c", "Warning", "two"),
    ]:
        pod = {"kind": "Pod", "name": pod_name, "namespace": namespace}
        create_object(
            f"{namespace_path}/events",
            name,
            type=kind,
            involvedObject=pod,
            reason="BackOff",
            message=name,
        )
    [event] = assert_success(
        run_kubernetes("event", "list", "--object", "one", "--type", "Warning")
    )
    assert (event["object"], event["message"], event["count"]) == ("Pod/one", "a", 1)
    assert event["time"]
    assert len(assert_success(run_kubernetes("event", "list"))) == 3

    spec = {"template": {"spec": POD_SPEC | {"restartPolicy": "Never"}}}
    job = create_object(f"/apis/batch/v1/namespaces/{namespace}/jobs", "report", spec=spec)
    assert assert_success(run_kubernetes("job", "list"))[0]["state"] == "Pending"
    condition = {"status": "True", "lastTransitionTime": "2026-01-05T09:05:00Z"}
    final_conditions = [condition | {"type": name} for name in ("FailureTarget", "Failed")]
    set_status(job, startTime="2026-01-05T09:00:00Z", failed=2, conditions=final_conditions)
    [row] = assert_success(run_kubernetes("job", "list"))
    assert (row["state"], row["failed"], row["succeeded"]) == ("Failed", 2, 0)
    assert row["finished"] == "2026-01-05T09:05:00Z"

    spec = {"selector": LABELS, "ports": [{"port": 80, "targetPort": "http"}]}
    create_object(f"{namespace_path}/services", "api", spec=spec)
    [row] = assert_success(run_kubernetes("service", "list"))
    assert (row["ports"], row["selector"]) == (["80:http/TCP"], "app=api")

    for resource in ("pod", "deployment", "event", "job", "service"):
        all_namespaces_envelope = run_kubernetes(
            resource, "list", "--all-namespaces", "--all", "--verbose"
        )
        assert "/namespaces/" not in all_namespaces_envelope["meta"]["requests"][0]["url"]
        assert all(
            row in assert_success(all_namespaces_envelope)
            for row in assert_success(run_kubernetes(resource, "list"))
        )


@pytest.mark.parametrize(
    "kind", ["pod", "deployment", "event", "job", "service", "configmap", "secret"]
)
def test_unknown_namespace_is_not_found(kind, cluster, connect):
    connect("kubernetes", cluster.url, token=cluster.token, caFile=cluster.ca_file)
    assert assert_success(run_kubernetes(kind, "list", "--namespace", "kube-node-lease")) == []
    assert (
        "nowhere"
        in assert_error(run_kubernetes(kind, "list", "--namespace", "nowhere"), "NOT_FOUND")[
            "message"
        ]
    )


def test_uncatalogued_kind_can_be_patched(namespace):
    lease = create_object(f"/apis/coordination.k8s.io/v1/namespaces/{namespace}/leases", "lock")

    merged = assert_success(send_write(lease, {"spec": {"holderIdentity": "a"}}, "PATCH"))
    replaced = assert_success(
        send_write(lease, [{"op": "add", "path": "/spec/holderIdentity", "value": "b"}], "PATCH")
    )

    assert [result["spec"]["holderIdentity"] for result in (merged, replaced)] == ["a", "b"]


def test_write_with_an_unknown_field_is_rejected(namespace):
    namespace_path = f"/api/v1/namespaces/{namespace}"
    body = {"metadata": {"name": "settings"}, "date": {"mode": "hush"}}
    for kind in ("configmaps", "secrets"):
        message = assert_error(send_write(f"{namespace_path}/{kind}", body), "HTTP")["message"]
        assert 'unknown field "date"' in message
        assert "hush" not in message
    assert_error(run_kubernetes("configmap", "get", "settings"), "NOT_FOUND")

    assert_success(send_write(f"{namespace_path}/configmaps?fieldValidation=Ignore", body))
    assert_error(send_write(f"{namespace_path}/configmaps/settings", {"date": {}}, "PATCH"), "HTTP")


@pytest.mark.parametrize(
    ("name", "metadata", "spec", "is_pending"),
    [
        ("unscheduled", {}, {}, False),
        ("scheduled", {}, {"nodeName": "one"}, True),
        ("finalized", {"finalizers": ["example.com/hold"]}, {}, True),
    ],
)
def test_pod_delete_reports_whether_the_pod_remains(
    cluster, connect, name, metadata, spec, is_pending
):
    connect("kubernetes", cluster.url, token=cluster.token, caFile=cluster.ca_file)
    pod = {"metadata": {"name": name, **metadata}, "spec": POD_SPEC | spec}
    assert_success(send_write("/api/v1/namespaces/default/pods", pod))

    envelope = run_kubernetes("pod", "delete", name, "--namespace", "default", "--allow-write")

    assert run_kubernetes("pod", "get", name, "--namespace", "default")["ok"] is is_pending
    assert get_warning_codes(envelope) == (["NOT_READY"] if is_pending else [])
    assert assert_success(envelope)["pending"] is is_pending


def test_deployment_selector_includes_its_expressions(namespace):
    expressions = [
        {"key": "tier", "operator": "In", "values": ["db", "web"]},
        {"key": "canary", "operator": "DoesNotExist"},
    ]
    labels = LABELS | {"tier": "web"}
    spec = {
        "selector": {"matchLabels": LABELS, "matchExpressions": expressions},
        "template": {"metadata": {"labels": labels}, "spec": POD_SPEC},
    }
    create_object(f"/apis/apps/v1/namespaces/{namespace}/deployments", "api", spec=spec)
    for name, pod_labels in {"a": labels, "b": LABELS, "c": labels | {"canary": "1"}}.items():
        pod = {"metadata": {"name": name, "labels": pod_labels}, "spec": POD_SPEC}
        assert_success(send_write(f"/api/v1/namespaces/{namespace}/pods", pod))

    selector = assert_success(run_kubernetes("deployment", "get", "api"))["selector"]

    pods = assert_success(run_kubernetes("pod", "list", "--selector", selector))
    assert [row["name"] for row in pods] == ["a"]


def test_restart_of_a_paused_deployment_is_not_ready(namespace):
    template = {"metadata": {"labels": LABELS}, "spec": POD_SPEC}
    spec = {"selector": {"matchLabels": LABELS}, "template": template, "paused": True}
    create_object(f"/apis/apps/v1/namespaces/{namespace}/deployments", "api", spec=spec)
    assert get_warning_codes(run_kubernetes("deployment", "restart", "api", "--allow-write")) == [
        "NOT_READY"
    ]


def test_rows_include_sidecars_and_external_addresses(namespace):
    namespace_path = f"/api/v1/namespaces/{namespace}"
    sidecar = {"name": "proxy", "image": "proxy:1", "restartPolicy": "Always"}
    init_containers = [{"name": "migrate", "image": "pay:2.1"}, sidecar]
    pod = create_object(
        f"{namespace_path}/pods", "api", spec=POD_SPEC | {"initContainers": init_containers}
    )
    running = {"running": {"startedAt": "2026-01-05T09:00:00Z"}}
    set_status(
        pod,
        containerStatuses=[{"name": "app", "ready": True, "state": running}],
        initContainerStatuses=[
            {"name": "migrate", "ready": True, "state": {"terminated": {"exitCode": 0}}},
            {"name": "proxy", "ready": False, "state": running},
        ],
    )
    assert assert_success(run_kubernetes("pod", "list"))[0]["ready"] == "1/2"

    spec = {"ports": [{"port": 80}], "externalIPs": ["192.0.2.1", "192.0.2.2"]}
    create_object(f"{namespace_path}/services", "api", spec=spec)
    assert assert_success(run_kubernetes("service", "list"))[0]["external"] == "192.0.2.1,192.0.2.2"


def test_delete_by_path_accepts_a_status_body(namespace):
    path = create_object(f"/api/v1/namespaces/{namespace}/configmaps", "settings")
    envelope = run_kubernetes("api", "delete", path, "--allow-write")
    assert (assert_success(envelope)["status"], get_warning_codes(envelope)) == ("Success", [])

    envelope = run_kubernetes("api", "delete", f"/api/v1/namespaces/{namespace}", "--allow-write")
    assert get_warning_codes(envelope) == ["NOT_READY"]
