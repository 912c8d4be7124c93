"""The commands for any kind and for releases, against a real kube-apiserver."""

import base64
import json
from pathlib import Path

import pytest

from tests.support.interfaces import (
    assert_error,
    assert_success,
    get_warning_codes,
    iter_pages,
    run_command_line,
    serve_mcp,
)
from tests.support.kubernetes import build_kubeconfig, run_deployment_controller
from tests.support.requirements import wait_until

pytestmark = pytest.mark.real

PASSWORD = "correct-horse-battery"
ENCODED_PASSWORD = base64.b64encode(PASSWORD.encode()).decode()
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
DEFINITION = """
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: databases.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {plural: databases, kind: Database, shortNames: [db]}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
      additionalPrinterColumns:
        - {name: Disk Size, type: integer, jsonPath: .spec.size}
        - {name: Phase, type: string, jsonPath: .status.phase, priority: 1}
"""
INGRESS = """
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec:
  rules: [{host: pay.example.com}]
"""
DEPLOYMENT = """
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      initContainers: [{name: migrate, image: "migrate:1"}]
      containers: [{name: app, image: "pay:1"}]
"""


def run_kubernetes(text, *arguments):
    return run_command_line(f"kubernetes {text}", *arguments)


def build_manifest(kind, name, api_version="v1", metadata=None, **fields):
    metadata = {"name": name, **(metadata or {})}
    return json.dumps({"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields})


def apply_manifest(manifest, *flags):
    return run_kubernetes("resource apply --allow-write --manifest", manifest, *flags)


def build_database(name):
    spec = {"size": 5, "password": PASSWORD}
    metadata = {"labels": {"app": name}, "annotations": {LAST_APPLIED: json.dumps(spec)}}
    return build_manifest(
        "Database", name, "example.com/v1", metadata, spec=spec, status={"phase": "Ready"}
    )


@pytest.fixture(autouse=True)
def namespace(cluster, connect, request):
    name = request.node.originalname.replace("_", "-")[:60].strip("-")
    connect("kubernetes", cluster.url, token=cluster.token, caFile=cluster.ca_file, namespace=name)
    assert_success(apply_manifest(build_manifest("Namespace", name)))
    return name


@pytest.fixture
def database():
    assert_success(apply_manifest(DEFINITION))
    wait_until(lambda: run_kubernetes("resource list db")["ok"], "discovery of the definition")
    assert_success(apply_manifest(build_database("orders")))


def test_ingress_and_custom_resource_are_applied_and_listed(namespace, database):
    Path("all.yaml").write_text(f"---{INGRESS}---\n{build_database('orders')}\n---\n")
    result = assert_success(run_kubernetes("resource apply --manifest-file all.yaml --allow-write"))
    assert result["applied"] == [
        {"kind": "Ingress", "name": "web", "namespace": namespace, "created": True},
        {"kind": "Database", "name": "orders", "namespace": namespace, "created": False},
    ]
    for kind in ("ing", "Ingress", "ingresses.networking.k8s.io", "ingress.v1.networking.k8s.io"):
        [row] = assert_success(run_kubernetes(f"resource list {kind}"))
        assert (row["name"], row["hosts"], row["ports"]) == ("web", "pay.example.com", "80")
    assert assert_success(run_kubernetes("resource list db")) == [
        {"name": "orders", "namespace": namespace, "diskSize": 5}
    ]
    stored = assert_success(run_kubernetes("resource get database orders"))
    assert stored["columns"] == {"diskSize": 5, "phase": "Ready"}
    assert stored["spec"] == {"size": 5, "password": PASSWORD}
    assert "managedFields" not in stored["metadata"]

    stored["spec"]["size"] = 6
    assert_success(apply_manifest(json.dumps(stored)))
    edited = assert_success(run_kubernetes("resource get db orders --raw"))
    assert (edited["spec"]["size"], "columns" in edited) == (6, False)
    assert_error(apply_manifest(json.dumps(stored)), "CONFLICT")  # its resourceVersion is old


def test_list_is_paged_filtered_and_scoped(namespace, database):
    assert_success(apply_manifest("\n---\n".join(map(build_database, "abcd"))))
    pages = iter_pages(lambda cursor: run_kubernetes("resource list db --limit 2 --cursor", cursor))
    assert [row["name"] for page in pages for row in assert_success(page)] == [*"abcd", "orders"]
    [row] = assert_success(run_kubernetes("resource list db --all-namespaces --selector app=c"))
    assert (row["name"], row["namespace"]) == ("c", namespace)
    assert assert_success(run_kubernetes("resource list db --namespace default")) == []
    assert_error(run_kubernetes("resource list db --namespace absent"), "NOT_FOUND")
    rows = assert_success(run_kubernetes("resource list ns --all"))
    assert {row["name"]: row["status"] for row in rows}[namespace] == "Active"
    assert "ingresses" in assert_error(run_kubernetes("resource list ingreses"), "NOT_FOUND")["fix"]
    assert_error(run_kubernetes("resource list tokenreviews"), "UNSUPPORTED")
    assert_error(run_kubernetes("pod top"), "UNSUPPORTED")


def test_uncatalogued_kind_is_restricted_over_mcp(database, monkeypatch):
    def call_tools():
        with serve_mcp(areas=["kubernetes"]) as session:
            return [
                session.call_tool("kubernetes_resource_get", kind="db", name="orders"),
                session.call_tool("kubernetes_resource_get", kind="db", name="orders", raw=True),
                session.call_tool("kubernetes_resource_list", kind="db", raw=True),
                session.call_tool(
                    "kubernetes_resource_apply", manifest=build_database("new"), allowWrite=True
                ),
            ]

    monkeypatch.setenv("TOIL_KUBERNETES_KINDS", "ingresses,databases.other.example.com")
    *reads, write = call_tools()
    assert PASSWORD not in json.dumps(reads)
    assert [get_warning_codes(envelope) for envelope in reads] == [["RESTRICTED"]] * 3
    stored = assert_success(reads[0])
    assert stored.keys() == {"apiVersion", "kind", "metadata", "status", "columns"}
    assert (stored["metadata"]["labels"], stored["columns"]["diskSize"]) == ({"app": "orders"}, 5)
    assert "databases.example.com" in assert_error(write, "WRITE_DISABLED")["fix"]
    assert_error(run_kubernetes("resource get db new"), "NOT_FOUND")

    monkeypatch.setenv("TOIL_KUBERNETES_KINDS", "ingresses, Database")
    *reads, write = call_tools()
    assert all(PASSWORD in json.dumps(envelope) for envelope in reads)
    assert assert_success(write)["applied"][0]["created"]


def test_secret_value_is_hidden_on_every_route():
    metadata = {"annotations": {LAST_APPLIED: json.dumps({"stringData": {"key": PASSWORD}})}}
    secret = build_manifest("Secret", "login", metadata=metadata, stringData={"key": PASSWORD})
    successes = [apply_manifest(secret, "--dry-run"), apply_manifest(secret, "--verbose")]
    for flags in ("", "--raw"):
        successes.append(run_kubernetes(f"resource get secret login {flags}"))
        successes.append(run_kubernetes(f"resource list secrets {flags}"))
        successes.append(run_kubernetes(f"resource list Secret --all-namespaces {flags}"))
    assert all(map(assert_success, successes))
    stored = successes[2]["data"]
    assert (list(stored["data"]), stored["columns"]["data"]) == (["key"], 1)

    invalid_secrets = [
        build_manifest("Secret", "login", **fields)
        for fields in (
            {"data": {"key": PASSWORD}},
            {"data": [PASSWORD]},
            {"stringData": PASSWORD},
            {"stringdata": {"key": PASSWORD}},
            {"stringData": {"key": [PASSWORD]}},
            {"stringData": {"key": PASSWORD}, "type": "kubernetes.io/tls"},
        )
    ]
    invalid_secrets += [f"stringData: {{key: {prefix}{PASSWORD}}}" for prefix in '*!"@']
    failures = [apply_manifest(manifest) for manifest in [*invalid_secrets, json.dumps(stored)]]
    assert not any(envelope["ok"] for envelope in failures)
    dry_runs = [apply_manifest(manifest, "--dry-run") for manifest in invalid_secrets]
    for envelope in [*successes, *failures, *dry_runs]:
        assert PASSWORD not in json.dumps(envelope)
        assert ENCODED_PASSWORD not in json.dumps(envelope)


def test_apply_reports_conflicts_and_partial_writes(namespace):
    manifest = build_manifest("ConfigMap", "settings", data={"mode": "test"})
    assert_success(apply_manifest(manifest))
    path = f"/api/v1/namespaces/{namespace}/configmaps/settings"
    patch = '{"data": {"mode": "live"}}'
    assert_success(run_kubernetes(f"api write {path} --method PATCH --allow-write --body", patch))
    error = assert_error(apply_manifest(manifest), "CONFLICT")
    assert (".data.mode" in error["message"], "force" in error["fix"]) == (True, True)
    assert_success(apply_manifest(manifest, "--force"))
    assert assert_success(run_kubernetes("configmap get settings"))["data"] == {"mode": "test"}

    misspelt = build_manifest("ConfigMap", "other", dta={"mode": "test"})
    error = assert_error(apply_manifest(f"{manifest}\n---\n{misspelt}"), "PARTIAL_WRITE")
    assert [write["step"] for write in error["details"]["completed"]] == ["the ConfigMap settings"]
    assert "dta" in error["message"]


@pytest.mark.parametrize("user_name", ["tester", "certificate-user"])
def test_connection_is_imported(user_name, cluster, namespace, store, monkeypatch):
    for name in ("BASE_URL", "TOKEN", "CA_FILE", "NAMESPACE", "WRITES"):
        monkeypatch.delenv(f"TOIL_KUBERNETES_{name}")
    user_fields = {"token": cluster.token}
    if user_name != cluster.user:
        pem = cluster.client_authority.issue_certificate(user_name).read_bytes()
        encoded_pem = base64.b64encode(pem).decode()
        user_fields = {"client-certificate-data": encoded_pem, "client-key-data": encoded_pem}
    encoded_ca = base64.b64encode(cluster.ca_file.read_bytes()).decode()
    cluster_fields = {"server": cluster.url, "certificate-authority-data": encoded_ca}
    Path("config").write_text(build_kubeconfig(cluster_fields, user_fields, namespace=namespace))

    command = "connections add --area kubernetes --kubeconfig config"
    assert assert_success(run_command_line(command))["user"] == user_name

    Path("config").unlink()
    assert assert_success(run_command_line("connections test kubernetes"))["user"] == user_name
    envelope = run_kubernetes("resource list ing --verbose")
    assert assert_success(envelope) == []
    assert f"/namespaces/{namespace}/ingresses" in envelope["meta"]["requests"][2]["url"]


def test_image_is_set_and_rolled_back(cluster):
    def wait_for_revision(revision):
        def get_revision():
            metadata = assert_success(run_kubernetes("resource get deploy api"))["metadata"]
            return metadata.get("annotations", {}).get("deployment.kubernetes.io/revision")

        wait_until(lambda: get_revision() == str(revision), f"revision {revision}")

    def get_template():
        return assert_success(run_kubernetes("deployment get api --raw"))["spec"]["template"]

    def run_write(text):
        return run_kubernetes(f"deployment {text} --allow-write")

    with run_deployment_controller(cluster):
        assert_success(apply_manifest(DEPLOYMENT))
        wait_for_revision(1)
        first_template = get_template()
        assert_error(run_write("rollback api"), "NOT_FOUND")
        result = assert_success(run_write("set-image api --image pay:2"))
        assert result["images"] == ["migrate:1", "pay:2"]
        wait_for_revision(2)
        result = assert_success(run_write("rollback api"))
        assert result == {"name": "api", "revision": 1, "changed": True, "images": ["pay:1"]}
        wait_for_revision(3)

    # No controller records the next changes, so the newest revision is the one to restore.
    result = assert_success(run_write("set-image api --container migrate --image migrate:2"))
    assert result["images"] == ["migrate:2", "pay:1"]
    with_sidecar = DEPLOYMENT.replace('"pay:1"}', '"pay:1"}, {name: proxy, image: "proxy:1"}')
    assert_success(apply_manifest(with_sidecar, "--force"))
    error = assert_error(run_write("set-image api --image pay:3"), "INVALID_INPUT")
    assert "app, proxy" in error["message"]
    assert_error(run_write("set-image api --image pay:3 --container ap"), "NOT_FOUND")
    assert assert_success(run_write("rollback api"))["revision"] == 3
    assert get_template() == first_template

    assert assert_success(run_write("rollback api --revision 3"))["changed"] is False
    assert "2, 3" in assert_error(run_write("rollback api --revision 9"), "NOT_FOUND")["fix"]
    assert_success(apply_manifest(f"{DEPLOYMENT}  paused: true", "--force"))
    assert_error(run_write("rollback api --revision 2"), "CONFLICT")
