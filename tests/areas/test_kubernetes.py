"""Cases that need a node, which the integration tests lack, and requests that toil rejects."""

import json

import pytest

from tests.support.interfaces import assert_error, assert_success, call_cli, get_warning_codes
from tests.support.loopback import Reply

POD = "/api/v1/namespaces/pay/pods/api"
LOG = b'{"level":"info"}\n{"level":"error"}\n{"level":"info"}\n'


@pytest.fixture(autouse=True)
def add_connection(server, connect):
    connect("kubernetes", server.url, namespace="pay")


def test_tail_is_sent_to_the_server_unless_grep_is_set(server):
    server.response = Reply(LOG, headers={"Content-Type": "text/plain"})
    logs = ["kubernetes", "pod", "logs", "api", "--tail", 1]

    assert assert_success(call_cli(*logs, "--since", "2h")) == '{"level":"info"}\n'
    assert assert_success(call_cli(*logs, "--grep", "error")) == '2:{"level":"error"}\n'
    assert assert_success(call_cli("kubernetes", "api", "read", f"{POD}/log")) == LOG.decode()

    assert [request.query for request in server.requests] == [
        {"tailLines": "1", "sinceSeconds": "7200"},
        {},
        {},
    ]


def build_terminated_status(reason, code):
    return {"state": {"terminated": {"reason": reason, "exitCode": code}}}


def build_waiting_status(reason):
    return {"state": {"waiting": {"reason": reason}}}


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        (
            {
                "initContainerStatuses": [build_terminated_status("Completed", 0)],
                "containerStatuses": [{}],
            },
            "Running",
        ),
        (
            {
                "initContainerStatuses": [build_terminated_status("Error", 1)],
                "containerStatuses": [build_waiting_status("PodInitializing")],
            },
            "Error",
        ),
        ({"containerStatuses": [{}, build_waiting_status("ImagePullBackOff")]}, "ImagePullBackOff"),
        ({"phase": "Failed", "reason": "Evicted"}, "Evicted"),
        (
            {"phase": "Succeeded", "containerStatuses": [build_terminated_status("Completed", 0)]},
            "Succeeded",
        ),
        (
            {
                "phase": "Succeeded",
                "initContainerStatuses": [build_terminated_status("Error", 143)],
            },
            "Succeeded",
        ),
    ],
)
def test_pod_state_is_the_reason_of_a_failing_container(status, expected, server):
    server.response = {"status": {"phase": "Running"} | status}
    assert assert_success(call_cli("kubernetes", "pod", "get", "api"))["state"] == expected


@pytest.mark.parametrize("effect", ["read", "write"])
@pytest.mark.parametrize("method", ["GET", "POST"])
@pytest.mark.parametrize(
    "path",
    [
        *(
            f"{POD}/{request}"
            for request in ("exec", "attach", "portforward", "proxy", "proxy/a/b")
        ),
        "/api/v1/nodes/one/proxy/run/pay/api/app",
        "/api/v1/namespaces/pay/services/api/proxy/admin/reset",
    ],
)
def test_container_access_is_classified_as_a_delete(path, method, effect, server):
    allow = ["--allow-write"] if effect == "write" else []
    envelope = call_cli("kubernetes", "api", effect, path, "--method", method, *allow)
    assert "is a delete" in assert_error(envelope, "INVALID_INPUT")["message"]
    assert server.requests == []


def test_token_request_and_a_followed_log_are_not_reads(server):
    token = "/api/v1/namespaces/pay/serviceaccounts/robot/token"
    assert_error(call_cli("kubernetes", "api", "read", token, "--method", "POST"), "INVALID_INPUT")
    assert_error(call_cli("kubernetes", "api", "read", f"{POD}/log?follow=true"), "INVALID_INPUT")
    assert server.requests == []


def test_secret_inside_another_kind_is_hidden(server):
    secret = {"kind": "Secret", "stringData": {"password": "hush"}}
    applied = {
        "kubectl.kubernetes.io/last-applied-configuration": json.dumps({"objects": [secret]})
    }
    settings = {"kind": "ConfigMap", "data": {"mode": "fast"}}
    server.response = {
        "kind": "Template",
        "metadata": {"annotations": applied},
        "objects": [secret, settings],
    }

    result = assert_success(
        call_cli(
            "kubernetes", "api", "read", "/apis/template.openshift.io/v1/namespaces/pay/templates/a"
        )
    )

    assert "hush" not in json.dumps(result)
    assert result["objects"][1] == settings


def test_config_map_named_secrets_is_not_redacted(server):
    server.response = {"kind": "ConfigMap", "data": {"mode": "fast"}}
    result = call_cli("kubernetes", "configmap", "get", "secrets", "--namespace", "secrets")
    assert assert_success(result)["data"] == {"mode": "fast"}


def test_empty_list_is_unverified_if_the_namespace_is_forbidden(server):
    server.queue_responses({"items": []}, Reply({"kind": "Status", "reason": "Forbidden"}, 403))
    envelope = call_cli("kubernetes", "pod", "list")
    assert (assert_success(envelope), get_warning_codes(envelope)) == ([], ["UNVERIFIED"])
    assert server.requests[-1].path == "/api/v1/namespaces/pay"


@pytest.mark.parametrize("flags", [[], ["--tail", 5]])
def test_kubelet_error_in_a_200_is_not_a_log(server, flags):
    message = b"unable to retrieve container logs for containerd://59f7"
    server.response = Reply(message, headers={"Content-Type": "text/plain"})
    assert_error(call_cli("kubernetes", "pod", "logs", "api", "--previous", *flags), "NOT_FOUND")

    server.response = Reply(message + b"\nretrying\n", headers={"Content-Type": "text/plain"})
    assert "retrying" in assert_success(call_cli("kubernetes", "pod", "logs", "api", *flags))


def test_connection_test_rejects_an_anonymous_user(server):
    message = 'selfsubjectreviews is forbidden: User "system:anonymous" cannot create resource'
    server.response = Reply({"kind": "Status", "reason": "Forbidden", "message": message}, 403)
    assert_error(call_cli("connections", "test"), "AUTH")


def test_connection_test_names_the_minimum_version(server):
    server.response = Reply({"kind": "Status", "reason": "NotFound", "message": "not found"}, 404)
    assert "1.28" in assert_error(call_cli("connections", "test"), "UNSUPPORTED")["fix"]
