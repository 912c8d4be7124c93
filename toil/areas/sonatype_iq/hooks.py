"""IQ reports a component that it does not know as one with no findings."""

from typing import Any

from toil.extension import ToilError, UnexpectedResponseError


def require_known_component(response: dict[str, Any], purl: str) -> dict[str, Any]:
    """Return `response`, the details of `purl`, unless Sonatype has no data on it."""
    if not (details := response.get("componentDetails")):
        raise UnexpectedResponseError("one entry in componentDetails", response)
    if details[0].get("matchState") == "unknown":
        raise ToilError(
            "NOT_FOUND",
            f"Sonatype does not know {purl}, so it has no data on its vulnerabilities.",
            "Check the name and version. "
            "Maven needs a qualifier such as ?type=jar, and PyPI one such as ?extension=tar.gz.",
        )
    return response


FUNCTIONS = {"require_known_component": require_known_component}
