"""OSV returns the same empty result for a safe release and for a query that it cannot evaluate."""

import re
from typing import Any

from toil.areas.osv.batches import find_vulnerability_ids
from toil.extension import Call

# OSV compares these ecosystems' versions with the lists in advisories, and not with their ranges.
# Each maps to the start of its package URLs, if OSV accepts any.
UNORDERED_ECOSYSTEMS = {"GitHub Actions": None, "ConanCenter": "conan/", "Alpine": "apk/alpine/"}

_VERSION_RANGE = re.compile(r"^[~\[(]|[\^<>=*,|\s]|\.[xX]$")
_MAX_LISTED_NAMES = 20


def is_exact_version(version: str) -> bool:
    """Return False if `version` is a range such as `^4.17.0` or a tag such as `latest`."""
    return bool(re.search(r"\d", version)) and not _VERSION_RANGE.search(version)


def find_unknown_packages(call: Call, packages: dict[str, Any]) -> list[str]:
    """Return the keys of the `packages` for which OSV has no advisory in any version."""
    queries = [{"package": package} for package in packages.values()]
    ids = find_vulnerability_ids(call, queries, stop_at_first_match=True)
    return [name for name, package_ids in zip(packages, ids, strict=True) if not package_ids]


def format_names(names: list[str]) -> str:
    """Join the first of `names`, and count the rest."""
    omitted_count = len(names) - _MAX_LISTED_NAMES
    suffix = f" and {omitted_count} more" if omitted_count > 0 else ""
    return ", ".join(names[:_MAX_LISTED_NAMES]) + suffix


def warn_unknown_packages(call: Call, names: list[str]) -> None:
    """Add a warning to `call` that OSV has no advisory for the packages `names`, if any."""
    if names:
        call.warn(
            "UNVERIFIED",
            f"OSV has no advisory for any version of {format_names(names)}. It returns the same "
            "for a misspelt package or distribution release, so check the spelling and case.",
        )


def warn_unordered_versions(call: Call, names: list[str]) -> None:
    """Add a warning to `call` that OSV ignores version ranges for the packages `names`, if any."""
    if names:
        call.warn(
            "INCOMPLETE",
            f"OSV does not evaluate version ranges for {format_names(names)}, so advisories may "
            "be missing. Query without the version, and compare it with each advisory's ranges.",
        )
