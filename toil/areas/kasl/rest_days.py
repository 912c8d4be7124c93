"""The company's rest days, from the reporting API that kasl's config calls `si`."""

from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import Any

from toil.areas.kasl.config import ConfigSection
from toil.areas.kasl.remote import create_client, read_stored_secret, require_default_directory
from toil.extension import MULTIPART, Auth, Call, Request, ToilError, read_text

_SESSION_COOKIE = Auth("cookie", "PORTALSESSID")
_DATE_LIST_KEYS = ("dates", "v_dates", "w_dates")
_MAX_RETRIES = 3

# Session ids by API URL and login. They are not saved, because toil never writes kasl's files.
_session_cache: dict[tuple[str, str], str] = {}


def fetch_rest_days(call: Call, config: ConfigSection, first: date, last: date) -> set[date]:
    """Return the rest days from `first` to `last`, from the API that `config` specifies.

    On any failure, add a warning to `call` and return an empty set.
    """
    try:
        require_default_directory(call)
        api = _ReportingApi(call, config)
        days = {
            day for year in range(first.year, last.year + 1) for day in api.iterate_rest_days(year)
        }
    except ToilError as error:
        call.state.cancellation.raise_if_cancelled()
        call.warn(
            "NO_REST_DAYS", f"Rest days are omitted from the totals. {_describe_error(error)}"
        )
        return set()
    return {day for day in days if first <= day <= last}


def _describe_error(error: ToilError) -> str:
    # The server's message is omitted, because it may echo the password.
    if status := error.details.get("status"):
        return f"The reporting API returned the status {status}."
    return f"{error.message} {error.fix}" if error.code == "CONFIG_INVALID" else error.message


class _ReportingApi:
    """A client that reuses kasl's saved session, and logs in again when that is rejected."""

    def __init__(self, call: Call, config: ConfigSection) -> None:
        self._call = call
        self._config = config.get_section("si")
        self._api_url = self._config.get_string("api_url")
        self._login = self._config.get_string("login")

    def iterate_rest_days(self, year: int) -> Iterator[date]:
        """Yield the rest days of `year`, skipping values that are not dates."""
        response = self._fetch_calendar(year)
        if not isinstance(response, dict) or response.keys().isdisjoint(_DATE_LIST_KEYS):
            raise _build_response_error("calendar")
        for name in _DATE_LIST_KEYS:
            values = response.get(name)
            for text in values if isinstance(values, list) else ():
                with suppress(TypeError, ValueError):
                    yield date.fromisoformat(text)

    def _fetch_calendar(self, year: int) -> Any:
        request: Request[Any] = Request(
            "POST",
            "/report-card/get-rest-dates",
            "read",
            body={"year": year},
            media_types=[MULTIPART],
        )
        cache_key = self._api_url, self._login
        session = _session_cache.get(cache_key) or self._read_saved_session()
        retry_count = 0
        while True:
            session = _session_cache[cache_key] = session or self._create_session()
            client = create_client(self._call, self._api_url, session, _SESSION_COOKIE)
            try:
                return client.json(request)
            except ToilError as error:
                _session_cache.pop(cache_key, None)
                if error.details.get("status") != 401 or retry_count == _MAX_RETRIES:
                    raise
            session, retry_count = "", retry_count + 1

    def _read_saved_session(self) -> str:
        with suppress(ToilError):
            return read_text(self._config.file.with_name(".si_session_id")).strip()
        return ""

    def _create_session(self) -> str:
        password = read_stored_secret("si")
        if not password:
            raise ToilError(
                "CREDENTIAL_STORE",
                "The credential store has no password for the reporting API.",
                "Log in with kasl.",
            )
        body = {"login": self._login, "password": b64encode(b64encode(password.encode())).decode()}
        ldap_client = create_client(self._call, self._config.get_string("auth_url"))
        response: Any = ldap_client.json(Request("POST", "/auth/ldap", "read", body=body))
        try:
            token = response["payload"]["token"].strip()
        except (LookupError, TypeError, AttributeError):
            raise _build_response_error("token") from None
        api_client = create_client(self._call, self._api_url, token)
        api_client.text(Request("POST", "/auth/login-by-token", "read"))
        cookies = api_client.response.headers.get_list("set-cookie") if api_client.response else []
        for cookie in reversed(cookies):
            name, _, value = cookie.partition(";")[0].partition("=")
            if name.strip() == _SESSION_COOKIE.name and value.strip():
                return value.strip()
        raise _build_response_error("session")


def _build_response_error(expected: str) -> ToilError:
    return ToilError(
        "HTTP", f"The reporting API returned no {expected}.", "Check kasl's `si` settings."
    )
