"""Converts error responses and network failures to a `ToilError` with a code and a fix."""

import json
import re
import ssl
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from toil._internal.json_codec import dump_json
from toil.config.connection import Connection
from toil.errors import ErrorCode, ToilError

MAX_ERROR_TEXT_CHARS = 800

_ERROR_TEXT_KEYS = (
    "message",
    "errorMessage",
    "errorMessages",
    "error_description",
    "error",
    "err",
    "errors",
    "detail",
    "title",
)
_LOGIN_KEYWORDS = r"log[_-]?(in|on)|sign[_-]?in|sso|saml2?|oauth2?|auth|authorize|commenceLogin"
_ERRORS_BY_STATUS: dict[int, tuple[ErrorCode, str]] = {
    403: ("AUTH", "Ask for the permission, or use a token that has it."),
    404: ("NOT_FOUND", "Check the names and ids, and that the token may access the resource."),
    407: ("NETWORK", "The proxy requires authentication. Put the user and password in its URL."),
    409: ("CONFLICT", "Read its current state, then try again."),
    412: ("CONFLICT", "Read its current state, then try again."),
    501: ("UNSUPPORTED", "This server's version or edition does not implement it."),
}


def is_web_page(headers: Mapping[str, str]) -> bool:
    """Return whether a response's `headers` declare an HTML body."""
    content_type = headers.get("content-type", "")
    return "text/html" in content_type or "application/xhtml" in content_type


def is_login_url(url: str, request_url: str) -> bool:
    """Return whether the path of `url` looks like that of a login page.

    A segment that `request_url` has too, such as a project named `auth`, is ignored.
    """
    segments = set(urlsplit(url).path.split("/")) - set(urlsplit(request_url).path.split("/"))
    return any(
        re.search(f"(?i)(^|[._-])({_LOGIN_KEYWORDS})([._-]|$)", segment) for segment in segments
    )


def strip_query(url: str) -> str:
    """Return `url` without its query, fragment and user information, which may be secret."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def parse_error_body(headers: Mapping[str, str], content: bytes) -> Any:
    """Return `content` as JSON, else as text. Return None if it or `headers` indicate markup."""
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        text = content.decode(errors="replace").strip()
        return None if is_web_page(headers) or text.startswith("<") else text


def extract_error_text(body: Any) -> str:
    """Return the service's message from the parsed error `body`, on one line of limited length."""
    text = " ".join(_collect_error_text(body).split())
    return text if len(text) <= MAX_ERROR_TEXT_CHARS else text[:MAX_ERROR_TEXT_CHARS] + "…"


def _collect_error_text(body: Any) -> str:
    if isinstance(body, list):
        return " ".join(map(_collect_error_text, body))
    if isinstance(body, dict):
        values = (body.get(key) for key in _ERROR_TEXT_KEYS)
        # A flag such as `error: true` is not a message.
        parts = [_format_error_detail(value) for value in values if value and value is not True]
        return " ".join(dict.fromkeys(parts)) or (dump_json(body) if body else "")
    return "" if body is None else str(body)


def _format_error_detail(value: Any) -> str:
    if isinstance(value, str):
        return value
    # An error with `root_cause` repeats its reasons, and the useful one is often the deepest.
    if isinstance(value, dict) and "root_cause" in value and (reasons := _collect_reasons(value)):
        return "; ".join(dict.fromkeys(reasons))
    # A nested object stays JSON, because its keys name the rejected fields.
    is_string_list = isinstance(value, list) and all(isinstance(item, str) for item in value)
    return " ".join(value) if is_string_list else dump_json(value)


def _collect_reasons(value: Any) -> list[str]:
    if isinstance(value, list):
        return [reason for item in value for reason in _collect_reasons(item)]
    if not isinstance(value, dict):
        return []
    reasons = [value["reason"]] if isinstance(value.get("reason"), str) else []
    return reasons + _collect_reasons(list(value.values()))


def build_auth_error(connection: Connection, message: str, status: int) -> ToilError:
    """Return an `AUTH` error with `message` and `status`, whose fix logs in to `connection`."""
    return ToilError(
        "AUTH",
        message,
        f"Check the baseUrl. For a new token, {connection.login_hint}.",
        {"status": status},
    )


def build_status_error(
    connection: Connection,
    request_label: str,
    status: int,
    headers: Mapping[str, str],
    error_text: str,
) -> ToilError:
    """Return the error for a response on `connection` with this `status` and these `headers`.

    `request_label` is a method and path, or a tool name. `error_text` is the service's message.
    """
    message = f"{request_label} returned {status}" + (f": {error_text}" if error_text else ".")
    if status == 401:
        return build_auth_error(connection, message, status)
    default_fix = "Correct the inputs as the service's message says."
    if status >= 500:
        default_fix = "The service failed. Try again later."
    code, fix = _ERRORS_BY_STATUS.get(status, ("HTTP", default_fix))
    details: dict[str, Any] = {"status": status}
    if status == 403:
        details["reason"] = "forbidden"
        if "insufficient_scope" in headers.get("www-authenticate", ""):
            details["reason"] = "missing scope"
            fix = "The token lacks a scope. Create one that has it, and log in again."
        elif is_web_page(headers):
            details["reason"] = "web page"
            message = (
                f"{request_label} returned 403 with a web page, so it may not have reached the API."
            )
            fix = (
                "If a firewall or gateway is in front of the service, pass what it needs in the "
                "connection's headers. Otherwise use a token that has the permission."
            )
    return ToilError(code, message, fix, details, transient=status >= 500 and status != 501)


def build_network_error(error: Exception, origin: str) -> ToilError:
    """Return the `NETWORK` error for a request to `origin` that raised `error`."""
    cause = _find_root_cause(error)
    if isinstance(cause, ssl.SSLCertVerificationError):
        reason = str(getattr(cause, "verify_message", None) or cause).rstrip(".")
        fix = "If it uses a private certificate authority, set caFile on the connection."
        if "mismatch" in reason:
            fix = "In the baseUrl, use the host name that the certificate was issued for."
        elif "expired" in reason or "not yet valid" in reason:
            fix = "Check this machine's clock, or have the certificate renewed."
        return ToilError("NETWORK", f"The certificate of {origin} is not trusted: {reason}.", fix)
    if isinstance(cause, ssl.SSLError) and not isinstance(cause, ssl.SSLEOFError):
        return ToilError(
            "NETWORK",
            f"TLS with {origin} failed: {cause.reason}.",
            "Check that the server supports https, and whether it needs a clientCert.",
        )
    reason = (str(cause) or type(error).__name__).rstrip(".")
    return ToilError(
        "NETWORK",
        f"The request to {origin} failed: {reason}.",
        "Check the network, the baseUrl and the proxy: `toil doctor` tests them.",
        transient=True,
    )


def _find_root_cause(error: BaseException) -> BaseException:
    """Return the TLS or operating system error that httpx and httpcore wrapped in `error`."""
    while not isinstance(error, ssl.SSLError) and (cause := error.__cause__ or error.__context__):
        error = cause
    return error


def build_unknown_outcome_error(error: ToilError) -> ToilError:
    """Return a copy of `error` that says that the service may have applied the write."""
    unknown_error = ToilError(
        error.code,
        f"{error.message.rstrip('.')}. The write may have been made: its outcome is unknown.",
        "Read or list what it would have changed, and repeat it only if the change is missing.",
        error.details,
    )
    unknown_error.is_outcome_unknown = True
    return unknown_error
