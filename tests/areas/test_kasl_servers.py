"""Requests to mocks of the team's kasl-server and of the reporting API."""

import json
import time
from base64 import b64encode
from datetime import UTC, timedelta

import pytest

from tests.areas.kasl_fixtures import NOW, TODAY, create_data_directory  # noqa: F401
from tests.support.interfaces import assert_error, assert_success, call_cli, get_warning_codes
from tests.support.loopback import LoopbackServer, Reply
from tests.vendors.kasl import build_workday, write_config, write_records

TOKEN, PASSWORD = "the-agents-token", "pässw"
ENCODED_PASSWORD = b64encode(b64encode(PASSWORD.encode())).decode()
HEALTH = {"status": "ok", "version": "0.15.0", "database": "ok"}
WHOAMI = {"user_name": "U", "agent_name": "laptop", "api_version": "v1", "server_version": "0.15.0"}


@pytest.fixture(autouse=True)
def configure_remote_access(monkeypatch, data_directory):
    monkeypatch.setattr(
        "toil.areas.kasl.remote.get_default_directory", lambda platform: data_directory
    )
    monkeypatch.setattr("toil.clients.http.retries.MAX_RETRIES", 0)
    monkeypatch.setattr("toil.areas.kasl.rest_days._session_cache", {})
    monkeypatch.setattr("toil.areas.kasl.remote.sys", type("sys", (), {"platform": "linux"}))


@pytest.fixture
def team_server(data_directory, server, store):
    store["lacodda.kasl", "kasl_server"] = TOKEN
    write_config(data_directory, kasl_server={"url": f"{server.url}/kasl/"})
    server.queue_responses(HEALTH, WHOAMI)
    return server


def get_server_status():
    return assert_success(call_cli("kasl", "server", "status"))


def test_status_fields_are_null_without_a_configured_server():
    status = get_server_status()
    assert status.pop("connected") is False
    assert list(status.values()) == [None] * 9


def test_token_is_sent_only_to_the_whoami_endpoint(team_server):
    assert get_server_status() == {
        "connected": True,
        "url": f"{team_server.url}/kasl/",
        "token": True,
        "reachable": True,
        "server_version": "0.15.0",
        "api_version": "v1",
        "user": "U",
        "agent": "laptop",
        "problem": None,
        "pulse": {
            "enabled": False,
            **dict.fromkeys(["sent_at", "state", "attempted_at", "error"]),
            "warnings": [],
        },
    }
    assert [
        (request.path, request.headers.get("authorization")) for request in team_server.requests
    ] == [
        ("/kasl/health", None),
        ("/kasl/api/v1/agent/whoami", f"Bearer {TOKEN}"),
    ]


@pytest.mark.parametrize("kind", ["Raising", "Hanging"])
def test_token_is_unknown_if_the_store_cannot_be_read(team_server, use_store, kind):
    use_store(kind)
    result = get_server_status()
    assert (result["token"], result["reachable"], team_server.requests) == (None, None, [])
    assert "credential store" in result["problem"]


def test_no_request_is_sent_without_a_token(team_server, use_store):
    use_store("Locked")
    result = get_server_status()
    assert (result["token"], result["reachable"], team_server.requests) == (False, None, [])


@pytest.mark.parametrize("health", [Reply({"status": "degraded"}, 503), ["other"], {"ok": True}])
def test_unhealthy_server_is_a_problem_and_is_not_sent_the_token(team_server, health):
    team_server.response = health
    status = get_server_status()
    assert (status["reachable"], status["user"], len(team_server.requests)) == (False, None, 1)
    assert "/health" in status["problem"]


def test_rejected_token_is_reported_and_redacted(team_server):
    team_server.queue_responses(HEALTH, Reply({"error": f"{TOKEN} was revoked"}, 401))
    envelope = call_cli("kasl", "server", "status", "--verbose")
    assert (assert_success(envelope)["reachable"], assert_success(envelope)["user"]) == (True, None)
    assert "was revoked" in assert_success(envelope)["problem"]
    assert TOKEN not in json.dumps(envelope)


def test_password_in_the_url_is_redacted(team_server, data_directory):
    write_config(data_directory, kasl_server={"url": team_server.url.replace("//", "//u:hunter2@")})
    status = get_server_status()
    assert (status["url"], status["reachable"]) == (team_server.url, None)
    assert "hunter2" not in json.dumps(status)


def test_configured_ca_certificate_is_trusted(data_directory, store, certificate_authority):
    store["lacodda.kasl", "kasl_server"] = TOKEN
    with LoopbackServer(certificate_authority.create_server_context()) as tls_server:
        tls_server.queue_responses(HEALTH, WHOAMI)
        write_config(data_directory, kasl_server={"url": tls_server.url})
        assert "not trusted" in get_server_status()["problem"]

        write_config(
            data_directory,
            kasl_server={"url": tls_server.url, "ca_certificate": str(data_directory / "ca")},
        )
        assert_error(call_cli("kasl", "server", "status"), "CONFIG_INVALID")
        certificate_authority.file.rename(data_directory / "ca")
        assert get_server_status()["user"] == "U"


@pytest.fixture
def non_utc_time_zone(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("the time zone cannot be set here")
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "UTC-9")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.usefixtures("non_utc_time_zone")
@pytest.mark.parametrize("zone", [UTC, None])
@pytest.mark.parametrize(
    ("delay_seconds", "error_columns", "count"),
    [(30, {}, 0), (31, {"error": "refused", "clock_skew_seconds": -10}, 4)],
)
def test_pulse_times_are_converted_from_utc_to_local_time(
    team_server, data_directory, zone, delay_seconds, error_columns, count
):
    timestamp = NOW - timedelta(seconds=delay_seconds)
    stored = str(timestamp.astimezone(UTC).replace(tzinfo=zone))
    row = dict.fromkeys(["attempted_at", "next_at", "sent_at"], stored)
    write_records(data_directory, server_pulse=[row | {"stale_after_seconds": 30} | error_columns])
    write_config(data_directory, kasl_server={"url": team_server.url, "pulse": True})

    pulse = get_server_status()["pulse"]

    assert (pulse["sent_at"], len(pulse["warnings"])) == (timestamp.isoformat(), count)


def test_queue_is_oldest_first_and_sends_no_request(team_server, data_directory):
    queued = {"queued_at": f"{TODAY} 09:00:00.5"}
    write_records(
        data_directory, server_outbox=[{"date": f"2026-10-0{index}", **queued} for index in (2, 1)]
    )

    first, second = assert_success(call_cli("kasl", "server", "queue"))["days"]

    assert first == {
        "date": "2026-10-01",
        "queued_at": f"{TODAY}T09:00:00",
        "attempts": 0,
        "last_attempt_at": None,
        "last_error": None,
    }
    assert (second["date"], team_server.requests) == ("2026-10-02", [])


def build_reporting_api_response(request):
    if request.path == "/sso/auth/ldap":
        assert request.json == {"login": "me", "password": ENCODED_PASSWORD}
        return {"payload": {"token": "the-ldap-token"}}
    if request.path == "/api/auth/login-by-token":
        assert request.headers["authorization"] == "Bearer the-ldap-token"
        return Reply(b"", headers={"Set-Cookie": "PORTALSESSID=the-session; Path=/; HttpOnly"})
    if request.headers["cookie"] != "PORTALSESSID=the-session":
        return Reply({}, 401)
    assert b'name="year"' in request.body
    if b"\r\n2027\r\n" in request.body:
        return {"dates": ["2027-01-01", "2027-01-07"]}
    return {
        "dates": ["2026-12-31", "soon", 5],
        "v_dates": ["2026-12-28"],
        "w_dates": ["2026-12-31"],
    }


@pytest.fixture
def reporting_server(data_directory, server, store):
    store["lacodda.kasl", "si"] = PASSWORD
    urls = {"auth_url": f"{server.url}/sso", "api_url": f"{server.url}/api"}
    write_config(data_directory, si={"login": "me", **urls}, productivity={"workday_hours": 6})
    write_records(data_directory, workdays=[build_workday("2026-12-28", end="10:00")])
    server.response = build_reporting_api_response
    return server


def get_week():
    return call_cli("kasl", "week", "--date", "2026-12-30", "--verbose")


def test_rest_days_of_both_years_count_as_eight_hours_unless_worked(
    reporting_server, data_directory
):
    totals = assert_success(get_week())

    assert [tuple(day.values()) for day in totals["days"]] == [
        ("2026-12-28", 3600, 100.0, False),
        ("2026-12-31", 28800, 0.0, True),
        ("2027-01-01", 28800, 0.0, True),
    ]
    assert (totals["average_seconds"], totals["productivity"]) == (20400, 100.0)
    assert len(reporting_server.requests) == 4
    assert sorted(path.name for path in data_directory.iterdir()) == ["config.json", "kasl.db"]


@pytest.mark.parametrize(("saved", "requests"), [("the-session\n", 2), ("an-old-session", 5)])
def test_saved_session_is_tried_first(reporting_server, data_directory, saved, requests):
    (data_directory / ".si_session_id").write_text(saved)
    assert len(assert_success(get_week())["days"]) == 3
    assert len(reporting_server.requests) == requests
    assert (data_directory / ".si_session_id").read_text() == saved


@pytest.mark.parametrize(
    ("failing", "status_code", "requests"),
    [
        ("ldap", 401, 1),
        ("ldap", 200, 1),
        ("by-token", 200, 2),
        ("dates", 500, 3),
        ("dates", 401, 12),
    ],
)
def test_reporting_api_failure_is_a_warning_without_secrets(
    reporting_server, home, failing, status_code, requests
):
    def build_response(request):
        echo = Reply({"error": f"{request.headers} {request.body} {PASSWORD}"}, status_code)
        return echo if request.path.endswith(failing) else build_reporting_api_response(request)

    reporting_server.response = build_response
    envelope = get_week()

    assert (assert_success(envelope)["total_seconds"], get_warning_codes(envelope)) == (
        3600,
        ["NO_REST_DAYS"],
    )
    assert len(reporting_server.requests) == requests
    logs = [path.read_text() for path in home.rglob("*.jsonl")]
    for secret in (PASSWORD, ENCODED_PASSWORD, "the-ldap-token", "the-session"):
        assert secret not in str([envelope, logs])


def test_day_sends_no_request(reporting_server):
    assert_success(call_cli("kasl", "day"))
    assert not reporting_server.requests


@pytest.fixture
def move_data_directory(data_directory, tmp_path, monkeypatch):
    """Return a function that moves the records out of kasl's default directory."""
    return lambda: monkeypatch.setenv(
        "TOIL_KASL_DATA_DIR", str(data_directory.rename(tmp_path / "other"))
    )


def test_token_is_not_sent_for_a_non_default_directory(team_server, move_data_directory):
    move_data_directory()
    status = get_server_status()
    assert (status["token"], team_server.requests) == (None, [])
    assert "not kasl's default directory" in status["problem"]


def test_password_and_session_are_not_sent_for_a_non_default_directory(
    reporting_server, data_directory, move_data_directory
):
    (data_directory / ".si_session_id").write_text("any file that this could link to")
    move_data_directory()
    assert (get_warning_codes(get_week()), reporting_server.requests) == (["NO_REST_DAYS"], [])


def test_connection_proxy_is_not_used(team_server, monkeypatch):
    with LoopbackServer() as proxy:
        monkeypatch.setenv("TOIL_KASL_PROXY", proxy.url)
        assert (get_server_status()["user"], proxy.requests) == ("U", [])
