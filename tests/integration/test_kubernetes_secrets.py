"""toil redacts a Secret's values on every path on which the real server returns them."""

import base64
import json
import ssl
from pathlib import Path

import httpx
import pytest

import toil
from tests.support.interfaces import assert_error, assert_success, call_cli, serve_mcp
from toil_generated.kubernetes import secret

pytestmark = pytest.mark.real

SECRET_VALUE = "a-value-to-keep-hidden"
ENCODED_VALUE = base64.b64encode(SECRET_VALUE.encode()).decode()
SECRETS_PATH = "/api/v1/namespaces/default/secrets"
SECRET_PATH = f"{SECRETS_PATH}/database"


def build_manifest(name):
    applied = json.dumps({"kind": "Secret", "stringData": {"password": SECRET_VALUE}})
    annotations = {
        "kubectl.kubernetes.io/last-applied-configuration": applied,
        "openshift.io/token-secret.value": SECRET_VALUE,
    }
    return {
        "metadata": {"name": name, "annotations": annotations},
        "data": {"password": ENCODED_VALUE},
    }


@pytest.fixture(autouse=True)
def direct_client(cluster, connect):
    """An HTTP client that bypasses toil. The cluster is reset to contain one Secret."""
    connect("kubernetes", cluster.url, token=cluster.token, caFile=cluster.ca_file)
    tls_context = ssl.create_default_context(cafile=cluster.ca_file)
    headers = {"Authorization": f"Bearer {cluster.token}"}
    with httpx.Client(base_url=cluster.url, headers=headers, verify=tls_context) as client:
        client.delete(SECRETS_PATH)
        client.post(SECRETS_PATH, json=build_manifest("database")).raise_for_status()
        yield client


def assert_redacted(result):
    text = json.dumps(result)
    assert SECRET_VALUE not in text
    assert ENCODED_VALUE[:20] not in text
    return result


def call_api(effect, path, *flags):
    write_flags = [] if effect == "read" else ["--allow-write"]
    return assert_redacted(
        call_cli("kubernetes", "api", effect, path, "--verbose", *write_flags, *flags)
    )


def send_write(method, path, body, *flags):
    return call_api("write", path, "--method", method, "--body", json.dumps(body), *flags)


@pytest.mark.parametrize(
    "flags",
    [
        [],
        ["--raw"],
        ["--raw", "--select", "[].[data, metadata]"],
        ["--raw", "--output-format", "toon"],
    ],
)
def test_list_returns_only_keys(flags):
    envelope = assert_redacted(
        call_cli("kubernetes", "secret", "list", "--namespace", "default", *flags)
    )
    assert "password" in json.dumps(assert_success(envelope))


@pytest.mark.parametrize(
    "path",
    [
        SECRET_PATH,
        SECRETS_PATH,
        "/api/v1/secrets",
        f"{SECRET_PATH}/",
        "/api/v1/namespaces/default/%73ecrets/database",
        "/api/v1/namespaces/default%2Fsecrets%2Fdatabase",
        "/api/v1/namespaces%2Fdefault/secrets/database",  # not catalogued
    ],
)
def test_read_is_redacted_for_every_path_variant(path, direct_client):
    assert ENCODED_VALUE in direct_client.get(path).text
    assert "password" in json.dumps(assert_success(call_api("read", path)))


def test_summary_file_wait_mcp_and_typed_client_are_redacted(home):
    assert_success(call_api("read", SECRET_PATH, "--summary-file", "secret.json"))
    assert "password" in assert_redacted(json.loads(Path("secret.json").read_text()))["data"]

    wait_flags = [
        "--until",
        f"data.password == '{ENCODED_VALUE}'",
        "--interval",
        "1s",
        "--timeout",
        "1s",
    ]
    envelope = call_cli("wait", *wait_flags, "--", "kubernetes", "api", "read", SECRET_PATH)
    assert_redacted(assert_error(envelope, "TIMEOUT")["details"])

    with serve_mcp(areas=["kubernetes"]) as session:
        assert assert_success(
            assert_redacted(
                session.call_tool("kubernetes_api_read", path=SECRET_PATH, select="data")
            )
        )
    assert assert_redacted(list(secret.list_in_namespace(toil.connect("kubernetes"), "default")))
    assert_redacted([file.read_text() for file in home.rglob("*.jsonl")])


@pytest.mark.parametrize(
    "path",
    [
        f"{SECRETS_PATH}?watch=true&timeoutSeconds=1",
        "/api/v1/watch/secrets?timeoutSeconds=1",
        "/api/v1/watch/namespaces/default/secrets/database?timeoutSeconds=1",
    ],
)
def test_watch_is_rejected(path):
    assert "wait" in assert_error(call_api("read", path), "INVALID_INPUT")["fix"]


def test_write_responses_are_redacted(direct_client):
    assert_success(send_write("POST", SECRETS_PATH, build_manifest("second")))
    assert_success(send_write("PUT", f"{SECRETS_PATH}/second", build_manifest("second")))
    assert_success(send_write("PATCH", SECRET_PATH, {"stringData": {"user": "pay"}}))
    assert_success(
        send_write(
            "PATCH", SECRET_PATH, [{"op": "add", "path": "/metadata/labels", "value": {"a": "b"}}]
        )
    )
    assert direct_client.get(SECRET_PATH).json()["data"] == {
        "password": ENCODED_VALUE,
        "user": "cGF5",
    }

    assert_success(send_write("POST", SECRETS_PATH, build_manifest("third"), "--dry-run"))
    assert_success(
        send_write(
            "PATCH",
            SECRET_PATH,
            [{"op": "add", "path": "/data/a", "value": ENCODED_VALUE}],
            "--dry-run",
        )
    )

    assert_success(call_api("delete", f"{SECRETS_PATH}/second"))
    assert [
        item["metadata"]["name"]
        for item in assert_success(call_api("delete", SECRETS_PATH))["items"]
    ] == ["database"]


def test_error_that_quotes_secret_is_redacted(direct_client):
    merge_headers = {"Content-Type": "application/merge-patch+json"}
    invalid_bodies = [{"type": 5}, {"immutable": "yes"}]
    for body in invalid_bodies:
        assert (
            ENCODED_VALUE in direct_client.patch(SECRET_PATH, json=body, headers=merge_headers).text
        )
        assert "Invalid" in assert_error(send_write("PATCH", SECRET_PATH, body), "HTTP")["message"]

    # The error body now exceeds the read limit, so the truncated text is not valid JSON.
    direct_client.patch(
        SECRET_PATH, json={"stringData": {"z": "x" * 100_000}}, headers=merge_headers
    ).raise_for_status()
    assert_error(send_write("PATCH", SECRET_PATH, invalid_bodies[0]), "HTTP")

    assert (
        "already exists"
        in assert_error(send_write("POST", SECRETS_PATH, build_manifest("database")), "CONFLICT")[
            "message"
        ]
    )


@pytest.mark.parametrize("operation", ["copy", "move", "test"])
def test_patch_that_reads_secret_value_is_rejected(operation):
    patch_operation = {"op": operation, "from": "/data/password", "path": "/metadata/generateName"}
    assert_error(send_write("PATCH", SECRET_PATH, [patch_operation]), "INVALID_INPUT")


def test_redacted_secret_cannot_be_written_back(direct_client):
    before = direct_client.get(SECRET_PATH).json()
    result = assert_success(call_api("read", SECRET_PATH))

    assert_error(send_write("PUT", SECRET_PATH, result), "INVALID_INPUT")
    assert_error(send_write("PATCH", SECRET_PATH, {"stringData": result["data"]}), "INVALID_INPUT")

    assert direct_client.get(SECRET_PATH).json() == before


def test_service_account_token_is_redacted():
    accounts_path = "/api/v1/namespaces/default/serviceaccounts"
    assert_success(send_write("POST", accounts_path, {"metadata": {"name": "robot"}}))
    request_flags = ("--method", "POST", "--body", json.dumps({"spec": {}}))
    status = assert_success(call_api("delete", f"{accounts_path}/robot/token", *request_flags))[
        "status"
    ]
    assert status["expirationTimestamp"]
    assert not status["token"].startswith("eyJ")
