"""Exact, case-insensitive matching of user-supplied names."""

from collections.abc import Iterable

from toil.extension import MAX_SUGGESTED_CHOICES, ToilError


def is_name_match(name: str, *candidates: object) -> bool:
    """Return whether `name` equals one of `candidates`, ignoring case and outer whitespace."""
    expected = name.strip().casefold()
    return any(
        isinstance(candidate, str) and candidate.strip().casefold() == expected
        for candidate in candidates
    )


def build_match_error(
    noun: str, name: str, match_count: int, candidates: Iterable[str]
) -> ToilError:
    """Return the error for a `name` that matches `match_count` objects instead of one.

    `noun` is the object type, and `candidates` are the values to suggest.
    """
    choices = list(candidates)
    suggested = choices[:MAX_SUGGESTED_CHOICES]
    message = f"{'More than one' if match_count else 'No'} {noun} matches {name}."
    terminator = "; …" if choices != suggested else "."
    fix = (
        f"Use one of: {'; '.join(suggested)}{terminator}"
        if suggested
        else "Jira returned no candidates. Check the name."
    )
    return ToilError("INVALID_INPUT", message, fix)
