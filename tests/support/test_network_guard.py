"""The network guard. Other hosts appear only in synthetic audit events, never on a socket."""

import pytest

from tests.support.interfaces import assert_success, run_command_line
from tests.support.network_guard import NetworkGuard


@pytest.mark.parametrize(
    ("event", "details"),
    [("socket.getaddrinfo", ("a.invalid", 443)), ("socket.connect", (None, ("a.invalid", 443)))],
)
def test_other_host_is_blocked_and_recorded(event, details):
    network_guard = NetworkGuard()
    with pytest.raises(PermissionError):
        network_guard.on_event(event, details)
    assert network_guard.blocked_hosts == ["a.invalid"]


def test_guard_receives_toil_connections(dock, network_guard, monkeypatch):
    hosts = []
    monkeypatch.setattr(network_guard, "_check_host", hosts.append)
    assert_success(run_command_line("dock boat get b1"))
    assert set(hosts) == {"127.0.0.1"}
