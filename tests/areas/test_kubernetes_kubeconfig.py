"""`connections add --kubeconfig`, against a mock server."""

import base64
import json
import ssl
import sys
from pathlib import Path

import pytest
import trustme

from tests.support.interfaces import (
    assert_error,
    assert_success,
    get_warning_codes,
    list_files,
    run_command_line,
)
from tests.support.kubernetes import build_kubeconfig
from tests.support.loopback import LoopbackServer, Reply

TOKEN = "a-token-in-a-kubeconfig"
COMMAND = "connections add work --area kubernetes --kubeconfig kube/config"
USER_REVIEW = {"status": {"userInfo": {"username": "kim"}}}

pytestmark = pytest.mark.usefixtures("store")


@pytest.fixture
def write_kubeconfig(server):
    server.response = USER_REVIEW
    Path("kube").mkdir()

    def write_file(user_fields, cluster_fields=None, **context_fields):
        cluster_fields = {"server": server.url, **(cluster_fields or {})}
        text = build_kubeconfig(cluster_fields, user_fields, **context_fields)
        Path("kube/config").write_text(text)

    return write_file


def read_toil_files(home):
    return "".join(path.read_text() for path in (home / ".toil").rglob("*") if path.is_file())


def test_token_goes_only_to_the_store(
    write_kubeconfig, server, store, home, config_file, monkeypatch
):
    monkeypatch.setenv("TOIL_KUBERNETES_TOKEN", "a-token-for-another-cluster")
    Path("kube/token").write_text(f"{TOKEN}\n")
    write_kubeconfig({"tokenFile": "token"}, namespace="pay")
    envelope = run_command_line(f"{COMMAND} --context test --set kinds=ingresses")
    assert assert_success(envelope)["user"] == "kim"
    assert server.requests[0].headers["authorization"] == f"Bearer {TOKEN}"
    assert list(store.values()) == [TOKEN]
    assert TOKEN not in read_toil_files(home) + json.dumps(envelope)
    entry = json.loads(config_file.read_text())["connections"]["work"]
    assert (entry["baseUrl"], entry["namespace"], entry["writes"]) == (server.url, "pay", False)


@pytest.mark.parametrize("key_type", [trustme.KeyType.RSA, trustme.KeyType.ECDSA])
def test_client_key_goes_only_to_the_store(key_type, write_kubeconfig, store, home, monkeypatch):
    authority = trustme.CA()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.configure_trust(context)
    context.verify_mode = ssl.CERT_REQUIRED
    certificate = authority.issue_cert("kim", key_type=key_type)
    certificate.private_key_and_cert_chain_pem.write_to_path("kube/client.pem")
    encoded_ca = base64.b64encode(authority.cert_pem.bytes()).decode()
    certificate_directory = home / ".toil" / "imported-certificates"
    with LoopbackServer(context) as server:
        write_kubeconfig(
            {"client-certificate": "client.pem", "client-key": "client.pem"},
            {"server": server.url, "certificate-authority-data": encoded_ca},
        )
        server.response = Reply({"message": "Unauthorized"}, 401)
        assert_error(run_command_line(COMMAND), "AUTH")
        assert (store, list_files(certificate_directory)) == ({}, [])

        server.response = USER_REVIEW
        assert_success(run_command_line(COMMAND))
        assert_success(run_command_line("connections test work"))
        assert "authorization" not in server.requests[-1].headers
        assert list(store.values()) == [certificate.private_key_pem.bytes().decode().strip()]
        assert "PRIVATE KEY" not in read_toil_files(home)

        monkeypatch.setenv("TOIL_KUBERNETES_BASE_URL", server.url.replace("127.0.0.1", "localhost"))
        error = assert_error(run_command_line("connections test work"), "CONFIG_INVALID")
        assert "client key" in error["message"]

    assert_success(run_command_line("connections remove work"))
    assert (store, list_files(certificate_directory)) == ({}, [])


def test_exec_plugin_is_never_run(write_kubeconfig, server, store):
    write_kubeconfig({"exec": {"command": sys.executable, "args": ["-c", "open('ran', 'w')"]}})
    assert "exec plugin" in assert_error(run_command_line(COMMAND), "INVALID_INPUT")["message"]
    assert server.requests == []

    envelope = run_command_line(COMMAND, "--token-stdin", stdin=TOKEN.encode())
    assert (get_warning_codes(envelope), list(store.values())) == (["NOT_IMPORTED"], [TOKEN])
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("user_fields", "cluster_fields", "flags", "expected_message"),
    [
        ({}, {}, "--context tset", "no context tset"),
        ({"as": "viewer"}, {}, "", "impersonates"),
        ({"token": [TOKEN]}, {}, "", "token that is not a string"),
        ({"client-key-data": "REDACTED"}, {}, "", "client-key"),
        ({"client-certificate": "absent.pem"}, {}, "", "absent.pem"),
        ({}, {"server": ""}, "", "has no server"),
        ({}, {"certificate-authority-data": "DATA+OMITTED"}, "", "certificate-authority"),
        ({}, {"proxy-url": f"http://kim:{TOKEN}@127.0.0.1"}, "", "credentials in proxy-url"),
    ],
)
def test_invalid_kubeconfig_is_rejected(
    user_fields, cluster_fields, flags, expected_message, write_kubeconfig, server, config_file
):
    write_kubeconfig({"token": TOKEN, **user_fields}, cluster_fields)
    error = assert_error(run_command_line(f"{COMMAND} {flags}"), "INVALID_INPUT")
    assert expected_message in error["message"]
    assert TOKEN not in json.dumps(error)
    assert (server.requests, config_file.exists()) == ([], False)


def test_import_flags_need_an_area_that_imports():
    for flags in ("--area gitea --kubeconfig config", "--area kubernetes --context test"):
        error = assert_error(run_command_line(f"connections add work {flags}"), "INVALID_INPUT")
        assert "--kubeconfig" in error["fix"]
