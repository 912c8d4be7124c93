"""Functions for the view of a vulnerability."""

import re
from typing import Any
from urllib.parse import urlsplit

AffectedEntry = dict[str, Any]

_UBUNTU_VARIANT = re.compile(r":(Pro|LTS)(?=:|$)")
# The separators that a registry treats as equal in a package name.
_NAME_SEPARATORS = {"PyPI": r"[-_.]+", "crates.io": r"[-_]"}


def select_affected(
    affected: list[AffectedEntry], name: str | None, ecosystem: str | None
) -> list[AffectedEntry]:
    """Return the entries of `affected` for the package `name` in `ecosystem`.

    One advisory may cover several packages.
    """
    if name is None or ecosystem is None:
        return affected
    return [entry for entry in affected if _is_for_package(entry, name, ecosystem)]


def get_fixed_versions(
    affected: list[AffectedEntry], name: str | None, ecosystem: str | None
) -> list[str]:
    """Return the versions in `affected` that fix the package `name` in `ecosystem`.

    For a commit or git tag query, return commit hashes instead.
    """
    is_git_query = name is None or ecosystem == "GIT"
    versions = (
        event["fixed"]
        for entry in select_affected(affected, name, ecosystem)
        for version_range in entry.get("ranges", [])
        if (version_range.get("type") == "GIT") == is_git_query
        for event in version_range.get("events", [])
        if "fixed" in event
    )
    return list(dict.fromkeys(versions))


def _is_for_package(entry: AffectedEntry, name: str, ecosystem: str) -> bool:
    if ecosystem == "GIT":
        urls = (version_range.get("repo", "") for version_range in entry.get("ranges", []))
        return _normalize_repository(name) in map(_normalize_repository, urls)
    package = entry.get("package", {})
    entry_ecosystem = package.get("ecosystem", "")
    # Debian stands for all its releases, and Ubuntu:22.04 for Ubuntu:Pro:22.04:LTS.
    aliases = (entry_ecosystem, _UBUNTU_VARIANT.sub("", entry_ecosystem))
    if not any(f"{alias}:".startswith(f"{ecosystem}:") for alias in aliases):
        return False
    return _normalize_name(package.get("name", ""), ecosystem) == _normalize_name(name, ecosystem)


def _normalize_repository(url: str) -> str:
    parts = urlsplit(url)
    return (parts.netloc + parts.path).rstrip("/").removesuffix(".git")


def _normalize_name(name: str, ecosystem: str) -> str:
    separators = _NAME_SEPARATORS.get(ecosystem)
    return (re.sub(separators, "-", name) if separators else name).lower()


FUNCTIONS = {"select_affected": select_affected, "get_fixed_versions": get_fixed_versions}
