"""A deterministic measure of work, for tests of algorithmic complexity."""

import sys
from itertools import count


def count_function_calls(action):
    """Count the Python and C calls and returns that `action` makes on this thread."""
    counter = count()
    sys.setprofile(lambda frame, event, argument: next(counter))
    try:
        action()
    finally:
        sys.setprofile(None)
    return next(counter)
