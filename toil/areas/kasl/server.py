"""`kasl server status` and `kasl server queue`."""

import re
from collections.abc import Iterator
from datetime import datetime
from sqlite3 import Row
from typing import TYPE_CHECKING, Any

from toil.areas.kasl import timestamps
from toil.areas.kasl.config import ConfigSection, read_config
from toil.areas.kasl.database import open_database
from toil.extension import Call, Inputs, Request, ToilError, read_text

if TYPE_CHECKING:
    from toil.extension import HttpClient

_STATUS_FIELDS = (
    "connected",
    "url",
    "token",
    "reachable",
    "server_version",
    "api_version",
    "user",
    "agent",
    "problem",
    "pulse",
)
_MAX_PULSE_DELAY_SECONDS = 30
_MAX_SKEW_SECONDS = 10


def list_queued_days(call: Call, inputs: Inputs) -> dict[str, Any]:
    """Return the days that kasl has not yet sent to the team's server, oldest first."""
    with open_database(call) as database:
        rows = database.fetch_rows(
            "SELECT date, queued_at, attempts, last_attempt_at, last_error"
            " FROM server_outbox ORDER BY date"
        )
    return {
        "days": [
            {
                **row,
                "queued_at": timestamps.format_timestamp(row["queued_at"]),
                "last_attempt_at": timestamps.format_timestamp(row["last_attempt_at"]),
            }
            for row in rows
        ]
    }


def get_server_status(call: Call, inputs: Inputs) -> dict[str, Any]:
    """Check the connection to the team's server. The first failure is returned in `problem`."""
    config = read_config(call)
    status: dict[str, Any] = dict.fromkeys(_STATUS_FIELDS)
    if not config.has_key("kasl_server"):
        return status | {"connected": False}
    server = config.get_section("kasl_server")
    url_without_password = re.sub(r"(?<=//)[^/]*@", "", server.get_string("url"))
    status |= {"connected": True, "url": url_without_password, "pulse": _read_pulse(call, server)}
    ca_file = _get_ca_file(server)
    try:
        for checked_fields in _run_checks(call, server.get_string("url"), ca_file):
            status |= checked_fields
    except ToilError as error:
        call.state.cancellation.raise_if_cancelled()
        status["problem"] = error.message
        if error.code == "CONFIG_INVALID":
            # No request was sent, so whether the server is reachable is unknown.
            status |= {"reachable": None, "problem": f"{error.message} {error.fix}"}
    return status


def _get_ca_file(server: ConfigSection) -> str:
    """Return the path in `ca_certificate`, or an empty string. Raise if it is unreadable."""
    if not (name := server.get_string("ca_certificate")):
        return ""
    file = server.file.parent / name
    read_text(file, "CONFIG_INVALID")
    return str(file)


def _run_checks(call: Call, url: str, ca_file: str) -> Iterator[dict[str, Any]]:
    """Yield the result fields that are known after each check."""
    from toil.areas.kasl.remote import create_client, read_stored_secret, require_default_directory

    require_default_directory(call)
    # If the store cannot be read, whether it has a token stays unknown.
    if not (token := read_stored_secret("kasl_server")):
        yield {"token": False}
        # `problem` shows only the message, so it repeats the fix.
        message = "The credential store has no token for the server. Connect again with kasl."
        raise ToilError("CREDENTIAL_STORE", message, "Connect again with kasl.")
    yield {"token": True, "reachable": False}
    health = _fetch_object(
        create_client(call, url, ca_file=ca_file), "/health", "status", "version"
    )
    yield {"reachable": True, "server_version": health["version"]}
    authenticated_client = create_client(call, url, token, ca_file=ca_file)
    identity = _fetch_object(
        authenticated_client, "/api/v1/agent/whoami", "user_name", "agent_name", "api_version"
    )
    yield {
        "user": identity["user_name"],
        "agent": identity["agent_name"],
        "api_version": identity["api_version"],
    }


def _fetch_object(client: "HttpClient", path: str, *keys: str) -> dict[str, Any]:
    response: Any = client.json(Request("GET", path, "read"))
    if not isinstance(response, dict) or not all(key in response for key in keys):
        raise ToilError(
            "HTTP",
            f"GET {path} did not return an object with the keys {', '.join(keys)}.",
            "Check the server's URL in kasl's config.",
        )
    return response


def _read_pulse(call: Call, server: ConfigSection) -> dict[str, Any]:
    """Return the state of the pulse, which is the heartbeat that kasl sends to the server."""
    pulse: dict[str, Any] = dict.fromkeys(["enabled", "sent_at", "state", "attempted_at", "error"])
    pulse |= {"enabled": server.get_boolean("pulse"), "warnings": []}
    if not pulse["enabled"]:
        return pulse
    with open_database(call) as database:
        rows = database.fetch_rows(
            "SELECT attempted_at, next_at, sent_at, state, stale_after_seconds,"
            " clock_skew_seconds, error FROM server_pulse WHERE id = 1"
        )
    for row in rows:
        pulse |= {
            "sent_at": _format_as_local_time(row["sent_at"]),
            "state": row["state"],
            "attempted_at": _format_as_local_time(row["attempted_at"]),
            "error": row["error"],
            "warnings": list(
                _describe_pulse_problems(row, timestamps.get_current_time().astimezone())
            ),
        }
    return pulse


def _format_as_local_time(utc_text: str | None) -> str | None:
    return utc_text and timestamps.format_timestamp(timestamps.parse_utc_time(utc_text).isoformat())


def _describe_pulse_problems(row: Row, now: datetime) -> Iterator[str]:
    def get_seconds_since(column: str) -> int:
        return timestamps.to_seconds(now - timestamps.parse_utc_time(row[column]))

    if row["error"]:
        yield f"The last pulse failed: {row['error']}"
    if (delay_seconds := get_seconds_since("next_at")) > _MAX_PULSE_DELAY_SECONDS:
        yield f"The next pulse is {delay_seconds}s late, so kasl's watcher may not be running."
    stale_after_seconds = row["stale_after_seconds"]
    if (
        row["sent_at"]
        and stale_after_seconds is not None
        and get_seconds_since("sent_at") > stale_after_seconds
    ):
        yield f"The server shows you as offline after {stale_after_seconds}s without a pulse."
    if (skew_seconds := abs(row["clock_skew_seconds"] or 0)) >= _MAX_SKEW_SECONDS:
        yield f"This machine's clock is {skew_seconds}s away from the server's."
