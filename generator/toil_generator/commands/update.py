"""`toil-gen update`: records the current documents, rebuilds the areas and reports the changes."""

from collections.abc import Sequence

from toil.errors import ToilError
from toil.registry.area import GeneratedArea
from toil_generator.commands.build import AreaBuild
from toil_generator.commands.output import print_change_report
from toil_generator.commands.recording import RefreshedArea, read_area_documents, record_documents
from toil_generator.commands.redraft import rewrite_overlay
from toil_generator.diagnostics import OverlayError, YamlMapping
from toil_generator.project import Project
from toil_generator.redraft.overlay_merge import OverlayMerger
from toil_generator.report.area import AreaState, compare_areas
from toil_generator.report.commands import compare_commands
from toil_generator.report.findings import AreaReport, Finding, FindingKind, ReportFormat


def update_areas(
    project: Project,
    selected_area: str | None,
    document_options: Sequence[str],
    report_format: ReportFormat,
    connection_name: str | None = None,
    *,
    redraft: bool = False,
) -> int:
    """Update `selected_area`, or every area of `project`, and return the exit status.

    `document_options` contains the values of `--document`. A recorded document without a URL is
    an error in `selected_area`, but is skipped when every area is updated. The report is printed
    in `report_format`. Documents are downloaded with the credentials of `connection_name`, if any.
    With `redraft`, the overlays are updated too.
    """

    def update_area(area: str) -> AreaReport:
        documents = read_area_documents(
            project, area, document_options, connection_name, skip_missing_sources=not selected_area
        )
        if redraft:
            refreshed = rewrite_overlay(project, documents, OverlayMerger.redraft_overlay)
        else:
            refreshed = record_documents(
                project, documents.overlay, documents.apis, documents.diagnostics
            )
        report = compare_refreshed_area(documents.overlay, refreshed)
        report.skipped_documents = documents.skipped_documents
        try:
            build = refreshed.build_area()
            report.findings += _find_unbuilt_edits(build, report, refreshed.has_changed)
            build.write_files(summary_to_stderr=True)
        except OverlayError as error:
            report.overlay_errors, report.tokens = error.lines, None
        return report

    reports = print_change_report(project.list_areas(selected_area), update_area, report_format)
    return int(any(report.has_failed for report in reports))


def compare_refreshed_area(previous_overlay: YamlMapping, refreshed: RefreshedArea) -> AreaReport:
    """Compare `previous_overlay` and the previous records with those in `refreshed`."""
    area = previous_overlay["area"]
    if not refreshed.has_changed and previous_overlay == refreshed.overlay:
        return AreaReport(area)
    return compare_areas(
        area,
        AreaState.from_overlay(previous_overlay, refreshed.previous_apis),
        AreaState.from_overlay(refreshed.overlay, refreshed.apis),
    )


def _find_unbuilt_edits(
    build: AreaBuild, report: AreaReport, has_new_records: bool
) -> list[Finding]:
    """Return how `build` changes the commands of the existing package, if `report` omits them.

    Both sides of `report` have the user's current overlay, so it lacks edits that were not built.
    With `has_new_records`, only names are compared, because other differences may be the vendor's.
    """
    try:
        package = GeneratedArea(build.project.get_package_directory(build.area))
        names = [f"{build.area} {name}" for name in package.info.commands]
        old_commands = {name: package.get_command(name) for name in names}
    except ToilError:
        return []  # The area has never been built, or its package is about to be repaired.
    new_commands = {command.name: command for command in build.compiled_area.commands}
    reported_names = {finding.command for finding in report.findings}
    findings = []
    for name in sorted((old_commands.keys() | new_commands.keys()) - reported_names):
        if name not in new_commands:
            findings.append(Finding(FindingKind.BREAKING, "was removed from the overlay", name))
        elif name not in old_commands:
            text = f"is a new {new_commands[name].effect} command in the overlay"
            findings.append(Finding(FindingKind.NEW, text, name))
        elif not has_new_records and old_commands[name] != new_commands[name]:
            findings += compare_commands(old_commands[name], new_commands[name])
    return findings
