"""Private certificate authorities, client certificates and proxies."""

import os
import socket
import ssl
import sys
from contextlib import suppress
from select import select

import pytest

from tests.support.interfaces import (
    TOKEN,
    assert_error,
    assert_success,
    run_command_line,
    run_process,
    serve_mcp,
    start_mcp_process,
    write_json,
)
from tests.support.loopback import DROP, LoopbackServer
from toil.clients.http.network import resolve_transport_config
from toil.config.settings import Settings

READ = "dock boat get b1"
HAS_OPENSSL_MESSAGES = sys.platform == "linux"


def relay_tunnel(request):
    host, port = request.target.split(":")
    with socket.create_connection((host, int(port))) as upstream, suppress(OSError):
        request.socket.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
        peers = {request.socket: upstream, upstream: request.socket}
        while (ready := select(list(peers), [], [], 10)[0]) and (chunk := ready[0].recv(65536)):
            peers[ready[0]].sendall(chunk)
    return DROP


def test_ca_file_is_trusted_and_netrc_is_ignored(dock_area, connect, certificate_authority, home):
    (home / ".netrc").write_text("machine 127.0.0.1 login other password secret\n")
    with LoopbackServer(certificate_authority.create_server_context()) as server:
        connect("dock", server.url)
        error = assert_error(run_command_line(READ), "NETWORK")
        connect("dock", server.url, caFile=certificate_authority.file)
        assert_success(run_command_line(READ))
    assert ("issuer" if HAS_OPENSSL_MESSAGES else "not trusted") in error["message"]
    assert "caFile" in error["fix"]
    assert [request.headers["authorization"] for request in server.requests] == [f"Bearer {TOKEN}"]


@pytest.mark.skipif(sys.platform != "linux", reason="OpenSSL's store")
def test_system_trust_store_is_used(dock_area, connect, certificate_authority):
    with LoopbackServer(certificate_authority.create_server_context()) as server:
        connect("dock", server.url)
        assert_success(
            run_process(*READ.split(), SSL_CERT_FILE=str(certificate_authority.file)).envelope
        )


@pytest.mark.parametrize("use_truststore", [False, True])
def test_stalled_handshake_is_cancellable_and_does_not_block_other_calls(
    dock_area, connect, certificate_authority, monkeypatch, use_truststore
):
    monkeypatch.setattr("toil.clients.http.tls._USES_OPENSSL_STORE", not use_truststore)
    with (
        LoopbackServer(certificate_authority.create_server_context()) as server,
        socket.create_server(("127.0.0.1", 0)) as silent_listener,
    ):
        urls = {
            "good": server.url,
            "silent": f"https://127.0.0.1:{silent_listener.getsockname()[1]}",
        }
        for name, url in urls.items():
            connect(f"conn_{name}", url, caFile=certificate_authority.file)
            monkeypatch.setenv(f"TOIL_CONN_{name.upper()}_AREA", "dock")
        with serve_mcp() as session:
            stalled_call = session.start_call("dock_boat_get", {"id": "b1", "connection": "silent"})
            with silent_listener.accept()[0] as client_socket:
                client_socket.settimeout(30)
                assert client_socket.recv(65536)
                assert_success(session.call_tool("dock_boat_get", id="b1", connection="good"))
                stalled_call.cancel()
                with suppress(ConnectionResetError):
                    while client_socket.recv(65536):
                        pass


def test_hostname_mismatch_is_reported(dock_area, connect, certificate_authority):
    with LoopbackServer(certificate_authority.create_server_context("other.invalid")) as server:
        connect("dock", server.url, caFile=certificate_authority.file)
        error = assert_error(run_command_line(READ), "NETWORK")
    assert ("mismatch" if HAS_OPENSSL_MESSAGES else "not trusted") in error["message"]
    assert "host name" in error["fix"] or not HAS_OPENSSL_MESSAGES


def test_client_certificate_is_presented(dock_area, connect, certificate_authority):
    context = certificate_authority.create_server_context()
    context.verify_mode = ssl.CERT_REQUIRED
    context.load_verify_locations(certificate_authority.file)
    with LoopbackServer(context) as server:
        connect("dock", server.url, caFile=certificate_authority.file)
        assert_error(run_command_line(READ), "NETWORK")
        connect("dock", server.url, clientCert=certificate_authority.issue_certificate("me"))
        assert_success(run_command_line(READ))


@pytest.mark.parametrize("key", ["caFile", "clientCert"])
def test_invalid_certificate_file_is_config_error(dock_area, connect, server, home, key):
    (home / "bad.pem").write_text("not a certificate")
    connect("dock", server.url.replace("http:", "https:"), **{key: home / "bad.pem"})
    assert key in assert_error(run_command_line(READ), "CONFIG_INVALID")["message"]


def test_mcp_server_with_minimal_environment_reads_proxy_and_ca_file_from_config(
    dock_root, certificate_authority, home
):
    with (
        LoopbackServer(certificate_authority.create_server_context()) as server,
        LoopbackServer() as proxy,
    ):
        proxy.response, server.response = relay_tunnel, {"id": "b1"}
        keys = {"area": "dock", "baseUrl": server.url, "proxy": proxy.url, "caFile": "../ca.pem"}
        config = {"areaPaths": [str(dock_root)], "connections": {"work": keys}}
        write_json(home / ".toil" / "config.json", config)
        environment = {"HOME": str(home), "PATH": os.defpath, "TOIL_DOCK_TOKEN": TOKEN}
        with start_mcp_process(environment=environment) as session:
            assert_success(session.call_tool("dock_boat_get", id="b1"))
    assert [request.method for request in proxy.requests] == ["CONNECT"]
    assert "authorization" not in proxy.requests[0].headers
    assert len(server.requests) == 1


def test_no_proxy_supports_networks_and_bracketed_ipv6(dock, monkeypatch):
    with LoopbackServer() as proxy:
        for name in ("HTTP_PROXY", "HTTPS_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        monkeypatch.setenv("NO_PROXY", "localhost,fd00::/8,[::1],.corp.invalid,10.0.0.0/8")
        assert_success(run_command_line(READ))
        assert proxy.requests == []

    # Only the proxy selection is checked. No request is sent to these URLs.
    [connection] = Settings().list_connections()
    direct_urls = ["https://[fd00::1]", "https://10.1.2.3", "https://a.corp.invalid:8443"]
    assert [resolve_transport_config(url, connection).proxy for url in direct_urls] == [None] * 3
    assert resolve_transport_config("https://other.invalid", connection).proxy == proxy.url
