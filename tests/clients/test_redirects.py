"""Which redirects are followed, and with what."""

import pytest

from tests.support.interfaces import assert_error, assert_success, run_command_line
from tests.support.loopback import LoopbackServer, Reply

READ = "dock boat get b1"
WRITE = "dock boat create --title T --allow-write"


def test_same_origin_redirect_is_followed_with_token(dock):
    dock.queue_responses(Reply(b"", 307, {"Location": "/api/renamed"}), {"id": 1})
    assert_success(run_command_line(WRITE))
    first, second = dock.requests
    assert (second.method, second.path, second.body) == ("POST", "/api/renamed", first.body)
    assert second.headers["authorization"] == first.headers["authorization"]


@pytest.mark.parametrize("status", [301, 302, 303])
def test_redirected_write_is_not_resent_as_get(dock, status):
    dock.queue_responses(Reply(b"", status, {"Location": "/api/renamed"}), {"id": 1})
    assert_error(run_command_line(WRITE), "HTTP")
    assert len(dock.requests) == 1


@pytest.mark.parametrize("command", [READ, WRITE])
def test_json_request_does_not_follow_cross_origin_redirect(dock, command):
    with LoopbackServer() as other:
        dock.response = Reply(b"", 307, {"Location": f"{other.url}/x"})
        assert other.url in assert_error(run_command_line(command), "HTTP")["message"]
        assert other.requests == []


def test_redirect_loop_stops_at_limit(dock):
    dock.response = Reply(b"", 302, {"Location": "/again"})
    assert_error(run_command_line(READ), "HTTP")
    assert len(dock.requests) == 11
