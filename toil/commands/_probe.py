"""Tests a connection with one authenticated read, for `connections` and `doctor`."""

import re
from typing import Any
from urllib.parse import urlsplit

from toil.clients.error_mapping import extract_error_text
from toil.config.connection import Connection
from toil.core.call import Call
from toil.core.resource_checks import validate_resource
from toil.core.routing import call_operation, extract_result
from toil.core.target import ResolvedTarget
from toil.errors import ToilError

_GATEWAY_MESSAGE_PATTERN = re.compile(
    r"(?i)^(\W|403|error|forbidden|access|denied|request|unauthorized|not allowed)*$"
    r"|\b(IP|WAF|VPN|firewall|gateway|proxy|blocked|missing authentication)\b"
)


def create_probe_call(call: Call, connection: Connection) -> Call:
    """Return a read-only call on `connection` that shares the state of `call`."""
    command = call.command._replace(effect="read")
    return Call(
        connection.area, command, call.context, call.state, target=ResolvedTarget(connection)
    )


def probe_connection(call: Call, connection: Connection) -> dict[str, Any]:
    """Send the `whoami` request of `connection` as part of `call`, and return a status row."""
    row: dict[str, Any] = {"name": connection.name, "area": connection.area.name}
    for code, message in connection.validate_keys():
        call.warn(code, message)
    service, whoami = connection.service, connection.service.whoami
    if whoami is None and (service.mcp is None or service.is_stdio_server):
        call.warn("UNTESTED", f"The overlay of {connection.area.name} has no whoami to test with.")
        return row | {"status": "untested"}
    probe_call = create_probe_call(call, connection)
    try:
        if whoami is None:
            from toil.clients.mcp.client import LIST_TOOLS

            probe_call.client.json(LIST_TOOLS)
            return row | {"status": "valid"}
        probe_call.client.inspector.validation_mode = "code"
        response = call_operation(probe_call, whoami)
        if service.mcp is None:
            validate_resource(probe_call, whoami.result_expression, response)
        return row | {"status": "valid", "user": extract_result(probe_call, whoami, response)}
    except ToilError as error:
        # A service that denies permission has recognized the token.
        if error.details.get("reason") == "forbidden" and (service.mcp or _is_from_service(error)):
            return row | {"status": "valid", "refusal": error.message}
        if error.details.get("reason") in ("forbidden", "web page"):
            error.message += " The token was not verified: the service may not have been reached."
        if error.code == "NOT_FOUND":
            error.fix = f"Check the baseUrl: {_describe_base_url(service.base_url)}"
        raise


def _is_from_service(error: ToilError) -> bool:
    """Return whether the 403 `error` has a JSON body that is not a typical gateway message."""
    message = extract_error_text(error.response_body)
    return isinstance(error.response_body, dict | list) and not _GATEWAY_MESSAGE_PATTERN.search(
        message
    )


def _describe_base_url(default_url: str | None) -> str:
    if path := urlsplit(default_url or "").path.rstrip("/"):
        return f"for this area it includes the API's path, by default {path}."
    return "it is the service's home page in your browser, context path included."
