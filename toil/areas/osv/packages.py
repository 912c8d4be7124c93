"""`osv package check`."""

import re
from typing import Any, NamedTuple
from urllib.parse import unquote

from toil.areas.osv import coverage
from toil.areas.osv.batches import find_vulnerability_ids
from toil.extension import Call, Inputs, InvalidInputError

_PURL = re.compile(r"pkg:/*(?P<path>[^?#]*?)(@(?P<version>[^/?#@]*))?(?P<suffix>[?#].*)?", re.S)
# The types and namespaces that OSV maps to an ecosystem. It returns no match for any other.
_SUPPORTED_PATH = re.compile(
    r"(bitnami|cargo|composer|conan|cran|dhi|gem|generic|golang|gradle|hackage|hex|julia|maven|npm"
    r"|nuget|opam|pub|pypi|swift|deb/(debian|dhi|echo|ubuntu)"
    r"|apk/(alpaquita|alpine|bellsoft-hardened-containers|chainguard|dhi|minimos|wolfi)"
    r"|rpm/(almalinux|azure-linux|mageia|openeuler|opensuse|redhat|rocky-linux|suse))/",
    re.IGNORECASE,
)
_UNORDERED_PREFIXES = tuple(filter(None, coverage.UNORDERED_ECOSYSTEMS.values()))


class _PackageUrl(NamedTuple):
    """`path` is the type, namespace and name. `suffix` is the qualifiers and subpath."""

    path: str
    version: str
    suffix: str

    @property
    def without_version(self) -> str:
        """The package URL that matches every version."""
        return f"pkg:{self.path}{self.suffix}"


def _parse_purl(text: str) -> _PackageUrl:
    match = _PURL.fullmatch(text)
    assert match, "the input's pattern requires the scheme"
    return _PackageUrl(match["path"], unquote(match["version"] or ""), match["suffix"] or "")


def check_packages(call: Call, inputs: Inputs) -> list[dict[str, Any]]:
    """Return the vulnerability ids of each of the input `purls` that has any.

    Warn of the packages for which an empty result does not prove that they are safe.
    """
    all_purls = {text: _parse_purl(text) for text in inputs["purls"]}
    purls = {
        text: purl
        for text, purl in all_purls.items()
        if not purl.version or coverage.is_exact_version(purl.version)
    }
    queries = [{"package": {"purl": text}} for text in purls]
    ids = dict(zip(purls, find_vulnerability_ids(call, queries), strict=True))
    unknown = _find_unknown_purls(call, {text: purls[text] for text in purls if not ids[text]})
    # Only a package without any advisory counts, so a type that OSV adds later still works.
    unsupported = [text for text in unknown if not _SUPPORTED_PATH.match(purls[text].path)]
    inexact = [text for text in all_purls if text not in purls]
    _report_unchecked(call, inexact, unsupported, len(all_purls))
    coverage.warn_unknown_packages(
        call, [text for text in unknown if _SUPPORTED_PATH.match(purls[text].path)]
    )
    coverage.warn_unordered_versions(
        call, [text for text, purl in purls.items() if _has_unordered_version(purl)]
    )
    return [{"package": text, "vulns": ids[text]} for text in purls if ids[text]]


def _has_unordered_version(purl: _PackageUrl) -> bool:
    return bool(purl.version) and purl.path.lower().startswith(_UNORDERED_PREFIXES)


def _find_unknown_purls(call: Call, unmatched_purls: dict[str, _PackageUrl]) -> list[str]:
    packages = {
        purl.without_version: {"purl": purl.without_version}
        for purl in unmatched_purls.values()
        if purl.version
    }
    unknown_packages = set(coverage.find_unknown_packages(call, packages))
    return [
        text
        for text, purl in unmatched_purls.items()
        if not purl.version or purl.without_version in unknown_packages
    ]


def _report_unchecked(
    call: Call, inexact: list[str], unsupported: list[str], total_count: int
) -> None:
    """Warn of the package URLs that OSV cannot evaluate, or raise if that is all of them."""
    reasons = {"the version is not exact": inexact, "OSV does not support the type": unsupported}
    message = " ".join(
        f"Not checked, because {reason}: {coverage.format_names(texts)}."
        for reason, texts in reasons.items()
        if texts
    )
    if len(inexact) + len(unsupported) == total_count:
        fix = (
            "Pass an exact version and a type such as npm, pypi, maven, golang, cargo, gem, nuget, "
            "composer or deb/debian."
        )
        raise InvalidInputError(message, fix)
    if message:
        call.warn("INCOMPLETE", message)
