"""Compares two versions of an area: its servers, authentication, commands and operations."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from toil.registry.area import Area
from toil.registry.builtin import build_api_commands
from toil.registry.model import DEFAULT_DEPLOYMENT
from toil_generator.api.downgrade import remove_constraints
from toil_generator.api.matching import match_operations
from toil_generator.api.model import Api
from toil_generator.compiler.area import CompiledArea, compile_partial_area
from toil_generator.diagnostics import Diagnostics, YamlMapping
from toil_generator.overlay.documents import collect_documents, get_services
from toil_generator.report.commands import compare_commands
from toil_generator.report.findings import (
    WHOAMI_COMMAND,
    AreaReport,
    Finding,
    FindingKind,
    format_code,
    format_code_list,
)
from toil_generator.report.operations import compare_operations
from toil_generator.report.tokens import count_area_tokens

# The overlay keys that determine where a token is sent, and how.
_ACCESS_KEYS = (
    "baseUrl",
    "hosts",
    "apiPrefix",
    "apiUrls",
    "auth",
    "tokenParameters",
    "origins",
    "mcp",
)


class _UnformattedDiagnostics(Diagnostics):
    """Diagnostics whose messages are never displayed."""

    def add_unknown_name(
        self, mapping: YamlMapping, key: str, kind: str, name: str, valid_names: Iterable[str]
    ) -> None:
        """Record an error at `key` in `mapping`, without the slow search for a similar name."""
        self.add_error(mapping, key, "")


@dataclass
class AreaState:
    """One version of an area: its `overlay`, compiled against the recorded `apis`.

    `broken_commands` names the commands that failed to compile.
    """

    overlay: YamlMapping
    apis: Mapping[str, Api]
    compiled_area: CompiledArea
    broken_commands: set[str]

    @classmethod
    def from_overlay(cls, overlay: YamlMapping, apis: Mapping[str, Api]) -> "AreaState | None":
        """Compile `overlay` despite errors. Return None if `apis` lacks one of its documents."""
        diagnostics = _UnformattedDiagnostics("")
        if collect_documents(overlay, diagnostics).keys() - apis.keys():
            return None
        compiled_area = compile_partial_area(overlay, apis, diagnostics)
        # A label is `command` or `command, deployment`, and is empty outside any command.
        names = {error.command_label.partition(",")[0] for error in diagnostics.errors}
        broken_commands = {
            f"{compiled_area.info.name} {name}" if name else WHOAMI_COMMAND for name in names
        }
        return cls(overlay, apis, compiled_area, broken_commands)

    def count_tokens(self) -> int:
        """Return the total that `toil-gen tokens` prints once this version is written."""
        info = self.compiled_area.info
        area = Area(info, [*self.compiled_area.commands, *build_api_commands(info)])
        return sum(count_area_tokens(area).values())


def compare_areas(area: str, old: AreaState | None, new: AreaState | None) -> AreaReport:
    """Report how `area` changed from `old` to `new`. Either is None if the area does not exist."""
    report = AreaReport(area)
    if old and new:
        report.findings = [
            *_compare_access(old, new),
            *_compare_contents(_align_formats(old, new), _align_formats(new, old)),
        ]
    elif new:
        operation_count = sum(len(api.operations) for api in new.apis.values())
        text = (
            f"is recorded, with {len(new.compiled_area.commands)} commands "
            f"of {operation_count} operations"
        )
        report.findings = [Finding(FindingKind.NEW, text)]
    elif old:
        text = f"was removed, with its {len(old.compiled_area.commands)} commands"
        report.findings = [Finding(FindingKind.BREAKING, text)]
    if not any(state.broken_commands for state in (old, new) if state):
        report.tokens = (
            old.count_tokens() if old else 0,
            new.count_tokens() if new else 0,
            new.compiled_area.info.token_budget if new else None,
        )
    return report


def _align_formats(state: AreaState, other: AreaState) -> AreaState:
    """Return `state` without the constraints that the older records of `other` do not store."""
    reduced_apis = {
        name: remove_constraints(api)
        for name, api in state.apis.items()
        if name in other.apis and api.types.has_constraints
        if not other.apis[name].types.has_constraints
    }
    if not reduced_apis:
        return state
    return AreaState.from_overlay(state.overlay, {**state.apis, **reduced_apis}) or state


def _compare_access(old: AreaState, new: AreaState) -> Iterator[Finding]:
    """Compare the servers and authentication methods in the documents and in the overlay."""
    for name in sorted(old.apis.keys() & new.apis.keys()):
        old_api, new_api = old.apis[name], new.apis[name]
        for subject, old_value, new_value, overlay_key in (
            ("server", old_api.servers, new_api.servers, "baseUrl"),
            ("authentication", old_api.auth, new_api.auth, "auth"),
        ):
            if old_value != new_value:
                yield Finding(
                    FindingKind.SECURITY,
                    f"the {subject} in the document {format_code(name)} "
                    f"{_describe_change(old_value, new_value)}. "
                    f"This is not applied: toil uses the overlay's `{overlay_key}`",
                )
        for old_operation, operation in match_operations(
            old_api.operations, new_api.operations
        ).items():
            if old_operation.server != operation.server:
                yield Finding(
                    FindingKind.SECURITY,
                    f"the server of {format_code(operation.key)} "
                    f"{_describe_change(old_operation.server, operation.server)}. "
                    "Another origin is called only if the overlay's `origins` lists it",
                )
        if old_api.url != new_api.url:
            yield Finding(
                FindingKind.OTHER,
                f"the URL of the document {format_code(name)} "
                f"{_describe_change(old_api.url, new_api.url)}",
            )
    new_services = get_services(new.overlay)
    for deployment, old_service in get_services(old.overlay).items():
        # A removed deployment is compared with itself here; its commands report the removal.
        new_service = new_services.get(deployment, old_service)
        for key in _ACCESS_KEYS:
            if old_service.get(key) != new_service.get(key):
                change = _describe_change(old_service.get(key), new_service.get(key))
                yield _add_deployment_prefix(
                    deployment, Finding(FindingKind.SECURITY, f"the overlay's `{key}` {change}")
                )


def _describe_change(old_value: Any, new_value: Any) -> str:
    return f"is now {_format_setting(new_value)}, and was {_format_setting(old_value)}"


def _format_setting(value: Any) -> str:
    if not value:
        return "unset"
    return format_code_list(value) if isinstance(value, list) else format_code(value)


def _add_deployment_prefix(deployment: str, finding: Finding) -> Finding:
    if deployment == DEFAULT_DEPLOYMENT:
        return finding
    return replace(finding, text=f"on {deployment}, {finding.text}")


def _compare_contents(old: AreaState, new: AreaState) -> list[Finding]:
    """Compare the commands, then add the operation changes that are not yet reported."""
    findings = list(_compare_command_sets(old, new))
    reported = set(findings)
    extended_commands = {finding.command for finding in findings if finding.kind == FindingKind.NEW}
    deployments = [name for name in old.compiled_area.entries if name in new.compiled_area.entries]
    # Deployments that share a document produce identical findings, which are reported once.
    deployments_by_finding: dict[Finding, list[str]] = {}
    for deployment in deployments:
        for finding in dict.fromkeys(
            compare_operations(
                old.compiled_area, new.compiled_area, deployment, new.broken_commands
            )
        ):
            is_redundant = (
                finding in reported
                or finding.command in old.broken_commands
                or (finding.kind == FindingKind.NEW and finding.command in extended_commands)
            )
            if not is_redundant:
                deployments_by_finding.setdefault(finding, []).append(deployment)
    findings += [
        finding if affected == deployments else _add_deployment_prefix(affected[0], finding)
        for finding, affected in deployments_by_finding.items()
    ]
    explained = {finding.command for finding in findings if finding.kind == FindingKind.BREAKING}
    unexplained = new.broken_commands - old.broken_commands - explained - {WHOAMI_COMMAND}
    return findings + [
        Finding(FindingKind.BREAKING, "no longer builds", name) for name in sorted(unexplained)
    ]


def _compare_command_sets(old: AreaState, new: AreaState) -> Iterator[Finding]:
    old_commands = {command.name: command for command in old.compiled_area.commands}
    new_commands = {command.name: command for command in new.compiled_area.commands}
    # A vendor's changes are found in its schemas, of which an input's schema is only an excerpt.
    is_edited = old.overlay != new.overlay
    for name in old_commands | new_commands:
        if name in old.broken_commands or name in new.broken_commands:
            continue
        if name not in new_commands:
            yield Finding(FindingKind.BREAKING, "was removed", name)
        elif name not in old_commands:
            yield Finding(FindingKind.NEW, f"is a new {new_commands[name].effect} command", name)
        elif old_commands[name] != new_commands[name]:
            yield from compare_commands(
                old_commands[name], new_commands[name], include_schemas=is_edited
            )
