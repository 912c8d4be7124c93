"""`ToilError` and its subclasses, and helpers that build their `fix` texts."""

import os
import sys
from collections.abc import Iterable
from typing import Any, Literal

ErrorCode = Literal[
    "INVALID_INPUT",
    "NOT_CONFIGURED",
    "CONFIG_INVALID",
    "CREDENTIAL_STORE",
    "WRITE_DISABLED",
    "UNSUPPORTED",
    "AUTH",
    "NOT_FOUND",
    "CONFLICT",
    "RATE_LIMITED",
    "HTTP",
    "NETWORK",
    "TIMEOUT",
    "PARTIAL_WRITE",
    "CANCELLED",
    "INTERNAL",
]

MAX_SUGGESTED_CHOICES = 30


class ToilError(Exception):
    """A failure that is reported to the caller.

    `code` is stable, `message` says what happened, and `fix` says what to do next. `details` is
    included in the envelope. `transient` means that a later attempt may succeed.
    """

    def __init__(
        self,
        code: ErrorCode,
        message: str,
        fix: str,
        details: dict[str, Any] | None = None,
        *,
        transient: bool = False,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.fix = fix
        self.details = details or {}
        self.transient = transient
        # The parsed body of an error response, for handlers. It is never included in the envelope.
        self.response_body: Any = None
        # True for a write that the service may have applied despite the error.
        self.is_outcome_unknown = False

    def __str__(self) -> str:
        return f"{self.code}: {self.message} {self.fix}"


class InvalidInputError(ToilError):
    """An unknown, missing or invalid input. `message` names it, and `fix` says what to pass."""

    def __init__(self, message: str, fix: str) -> None:
        super().__init__("INVALID_INPUT", message, fix)


class CancellationError(ToilError):
    """The caller cancelled the call."""

    def __init__(self) -> None:
        super().__init__(
            "CANCELLED", "The call was cancelled.", "Run it again if it is still needed."
        )


class InternalError(ToilError):
    """A bug in toil, a handler or an overlay."""


def to_toil_error(error: BaseException) -> ToilError:
    """Return `error` if it is a `ToilError`, else a `CancellationError` or an `InternalError`."""
    if isinstance(error, ToilError):
        return error
    # Python 3.11 wraps a KeyboardInterrupt that is raised while a class is being created.
    if isinstance(error, KeyboardInterrupt) or isinstance(error.__cause__, KeyboardInterrupt):
        return CancellationError()
    return build_internal_error(error)


def build_internal_error(error: BaseException, location: str | None = None) -> InternalError:
    """Describe the unexpected `error`. `location` defaults to the source line that raised it."""
    if os.environ.get("TOIL_DEBUG") == "1":
        import traceback

        print("".join(traceback.format_exception(error)), end="", file=sys.stderr, flush=True)
    location = location or _find_source_line(error)
    return InternalError(
        "INTERNAL",
        f"{type(error).__name__} in {location}: {str(error)[:300]}",
        "This is a bug in toil or in the area, not in the call. Report it with the traceback "
        "that TOIL_DEBUG=1 writes to stderr.",
    )


def _find_source_line(error: BaseException) -> str:
    """Return the innermost frame in toil or a handler, as `module/path.py:line`."""
    import sysconfig
    import traceback

    library_paths = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
    location = "toil"
    for frame, line_number in traceback.walk_tb(error.__traceback__):
        module = frame.f_globals.get("__name__", "")
        is_library = frame.f_code.co_filename.startswith((*library_paths, "<frozen"))
        if module.startswith("toil") or not is_library:
            location = f"{module.replace('.', '/')}.py:{line_number}"
    return location


def find_closest_match(
    name: str, choices: Iterable[str], min_similarity: float = 0.6
) -> str | None:
    """Return the one of `choices` that `name` is most likely a typo for, ignoring case.

    Return None if no choice has a similarity ratio of at least `min_similarity`.
    """
    import difflib

    by_folded_name = {choice.casefold(): choice for choice in choices}
    matches = difflib.get_close_matches(name.casefold()[:200], by_folded_name, 1, min_similarity)
    return by_folded_name[matches[0]] if matches else None


def format_suggestion(name: str, choices: Iterable[str]) -> str:
    """Return a `fix` for the unknown `name`: the closest of `choices`, else a list of them."""
    choices = list(choices)
    if match := find_closest_match(name, choices):
        return f"Did you mean {match}?"
    if not choices:
        return "Omit it."
    ending = ", …" if len(choices) > MAX_SUGGESTED_CHOICES else "."
    return f"Use one of: {', '.join(choices[:MAX_SUGGESTED_CHOICES])}{ending}"
