"""Decides whether a request is retried, and after what delay."""

import math
import random
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx

from toil._internal.call_state import CallState, Progress
from toil.errors import ToilError
from toil.registry.model import Service

MAX_RETRIES = 4
MAX_WAIT_SECONDS = 60
FIRST_BACKOFF_SECONDS = 0.25
FIRST_RATE_LIMIT_WAIT_SECONDS = 1

# A reset header is an epoch time above this, and a number of seconds below it.
_EPOCH_THRESHOLD = 1e9
_RATE_LIMIT_MESSAGE = re.compile(
    r"rate.?limit\w* (\w+ ){0,2}(exceeded|reached)|(exceeded|reached) (\w+ ){0,3}rate.?limit"
    r"|too many requests",
    re.IGNORECASE,
)


def parse_retry_after(headers: Mapping[str, str]) -> float | None:
    """Return the seconds that `Retry-After` in `headers` specifies, or None."""
    return _parse_wait_seconds(headers.get("retry-after"))


def get_announced_wait(response: httpx.Response, service: Service) -> float | None:
    """Return the seconds that a rate-limit `response` from `service` specifies, or None."""
    status = response.status_code
    if status not in (403, 429, 503):
        return None
    # Atlassian's Data Center sends `Retry-After: 0` with every response, limited or not.
    if retry_after := parse_retry_after(response.headers):
        return retry_after
    remaining, reset = (
        _get_rate_limit_header(response, service, name) for name in ("remaining", "reset")
    )
    if (status == 429 and remaining in ("0", None)) or (status == 403 and remaining == "0"):
        return _parse_wait_seconds(reset) or None
    return None


def is_rate_limit(response: httpx.Response, service: Service) -> bool:
    """Return whether the status and headers of `response` from `service` indicate a rate limit."""
    status = response.status_code
    return status == 429 or (
        status == 403 and _get_rate_limit_header(response, service, "remaining") == "0"
    )


def has_rate_limit_message(response: httpx.Response, message: str) -> bool:
    """Return whether `response` is a 403 whose `message` reports a rate limit."""
    return response.status_code == 403 and bool(_RATE_LIMIT_MESSAGE.search(message))


def build_rate_limit_error(seconds: float, error_text: str) -> ToilError:
    """Return a `RATE_LIMITED` error that quotes `error_text` and says to wait for `seconds`."""
    rounded_seconds = math.ceil(seconds)
    return ToilError(
        "RATE_LIMITED",
        f"The service is limiting requests. {error_text}".strip(),
        f"Try again in {rounded_seconds}s.",
        {"retryAfterSeconds": rounded_seconds},
        transient=True,
    )


def _get_rate_limit_header(response: httpx.Response, service: Service, name: str) -> str | None:
    headers = (service.rate_limit.get(name, ""), f"x-ratelimit-{name}", f"ratelimit-{name}")
    return next(
        (response.headers[header] for header in headers if header in response.headers), None
    )


def _parse_wait_seconds(text: str | None) -> float | None:
    """Parse `text` as seconds, an epoch time, an ISO time or an HTTP date."""
    if text is None:
        return None
    with suppress(ValueError):
        if math.isfinite(number := float(text)):
            while number > 1000 * _EPOCH_THRESHOLD:  # milliseconds or microseconds
                number /= 1000
            return max(0.0, number - time.time() if number > _EPOCH_THRESHOLD else number)
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError):
            timestamp = parse(text)
            return max(
                0.0, timestamp.replace(tzinfo=timestamp.tzinfo or UTC).timestamp() - time.time()
            )
    return None


class RetryBudget:
    """Limits one request's retries and total delay. `call_state` can cancel a delay."""

    def __init__(self, call_state: CallState) -> None:
        self.retry_count = 0
        self._waited_seconds = 0.0
        self._call_state = call_state

    def get_default_wait(self) -> float:
        """Return the seconds to wait after a rate limit that announces no time."""
        return FIRST_RATE_LIMIT_WAIT_SECONDS * 2.0**self.retry_count

    def wait_for_rate_limit(self, seconds: float, error_text: str) -> None:
        """Sleep for `seconds`, or raise `RATE_LIMITED` with `error_text` if over the budget."""
        if not self._can_retry(seconds):
            raise build_rate_limit_error(seconds, error_text)
        message = f"Rate limited; trying again in {math.ceil(seconds)}s."
        self._call_state.report_progress(Progress("waiting", message))
        self._sleep_before_retry(seconds)

    def wait_with_backoff(self, error: ToilError) -> None:
        """Sleep with exponential backoff and jitter, or raise `error` if over the budget."""
        seconds = FIRST_BACKOFF_SECONDS * 2**self.retry_count * random.uniform(0.5, 1)
        if not self._can_retry(seconds):
            raise error
        self._sleep_before_retry(seconds)

    def _can_retry(self, seconds: float) -> bool:
        return self.retry_count < MAX_RETRIES and self._waited_seconds + seconds <= MAX_WAIT_SECONDS

    def _sleep_before_retry(self, seconds: float) -> None:
        self.retry_count += 1
        self._waited_seconds += seconds
        self._call_state.cancellation.sleep(seconds)
