"""Placeholders for a write's response, which fail only if a handler reads them."""

from collections.abc import Callable
from typing import Any, NoReturn


class ResponseNeededError(Exception):
    """A handler read the response to a write that a dry run did not send."""


class UnusableResponse:
    """Raises the result of `build_error` on any use, instead of an error that looks like a bug."""

    def __init__(self, build_error: Callable[[], Exception]) -> None:
        self._build_error = build_error

    def raise_error(self, *arguments: Any) -> NoReturn:
        """Raise the placeholder's error, ignoring the `arguments` of the attempted operation."""
        raise self._build_error()

    __getattr__ = __getitem__ = __iter__ = __len__ = __contains__ = raise_error
    __or__ = __ror__ = raise_error


class UnsentResponse(UnusableResponse):
    """The response to a write in a dry run.

    It is truthy, so a later write that depends only on this one's success is reported too.
    """

    def __init__(self) -> None:
        super().__init__(ResponseNeededError)

    def __bool__(self) -> bool:
        return True


def raise_if_unusable(result: Any) -> None:
    """Raise the error of a placeholder that a handler returned, at any depth of `result`."""
    if isinstance(result, UnusableResponse):
        result.raise_error()
    if isinstance(result, dict | list):
        for item in result.values() if isinstance(result, dict) else result:
            raise_if_unusable(item)
