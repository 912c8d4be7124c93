"""`osv vuln list` for a package."""

from typing import Any

from toil.areas.osv import coverage
from toil.extension import Call, Inputs, InvalidInputError, Rows, format_input_name, verify_if_empty
from toil_generated.osv.vuln import osv_query_affected


def list_package_vulnerabilities(call: Call, inputs: Inputs) -> Rows[Any]:
    """Return the vulnerabilities of the input `package`, and verify an empty result."""
    name, ecosystem, version = inputs["package"], inputs["ecosystem"], inputs.get("version")
    query: Any = {"package": {"name": name, "ecosystem": ecosystem}}
    label = f"{name} ({ecosystem})"
    if version is not None:
        # The version of a GIT package is a tag, which may be any text.
        if ecosystem != "GIT" and not coverage.is_exact_version(version):
            message = f"{format_input_name('version')} must be one exact version, not {version!r}."
            raise InvalidInputError(
                message, "Pass the installed version, which a lock file records."
            )
        if ecosystem in coverage.UNORDERED_ECOSYSTEMS:
            coverage.warn_unordered_versions(call, [label])
        query["version"] = version

    def verify_package() -> None:
        if version is None or coverage.find_unknown_packages(call, {label: query["package"]}):
            coverage.warn_unknown_packages(call, [label])
        elif ecosystem == "GIT":
            message = f"No advisory lists the tag {version}."
            call.warn(
                "UNVERIFIED", f"{message} OSV returns the same for one that it has not indexed."
            )

    return verify_if_empty(osv_query_affected(call.client, body=query), verify_package)
