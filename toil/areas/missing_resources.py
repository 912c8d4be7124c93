"""Handles reads of resources that may not exist."""

from collections.abc import Iterator
from contextlib import contextmanager

from toil.extension import ToilError


@contextmanager
def suppress_not_found() -> Iterator[None]:
    """Suppress a NOT_FOUND error inside the `with` block."""
    try:
        yield
    except ToilError as error:
        if error.code != "NOT_FOUND":
            raise
