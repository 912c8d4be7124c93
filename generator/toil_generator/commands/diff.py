"""`toil-gen diff`: reports the changes between a git ref and the working tree."""

import subprocess

from toil._internal.files import decode_document
from toil_generator.api import record
from toil_generator.commands.output import print_change_report
from toil_generator.compiler.area import compile_area
from toil_generator.diagnostics import Diagnostics, GeneratorError, OverlayError
from toil_generator.overlay.documents import collect_documents
from toil_generator.overlay.loader import load_overlay
from toil_generator.project import AREA_NAME_PATTERN, OVERLAY_FILE_NAME, Project
from toil_generator.report.area import AreaState, compare_areas
from toil_generator.report.findings import AreaReport, ReportFormat


def diff_areas(
    project: Project, ref: str, *, fail_on_breaking: bool, report_format: ReportFormat
) -> int:
    """Print how the areas of `project` have changed since `ref`, and return the exit status.

    The report is printed in `report_format`. The status is 1 if an area failed, or if
    `fail_on_breaking` is true and a change is breaking.
    """
    revision = GitRevision(project, ref)
    # If neither side has an area, `project.list_areas` raises the error that explains it.
    reports = print_change_report(
        revision.list_areas() or project.list_areas(), revision.diff_area, report_format
    )
    return int(
        any(report.has_failed or (fail_on_breaking and report.is_breaking) for report in reports)
    )


class GitRevision:
    """The overlays and records of `project` at the git ref `ref`."""

    def __init__(self, project: Project, ref: str) -> None:
        self._project = project
        self._ref = ref
        self._run_git(
            ["rev-parse", "--git-dir"], error_message=f"{project.root} is not in a git repository."
        )
        self._commit = self._run_git(
            ["rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}"],
            error_message=f"The git ref `{ref}` was not found. In a shallow clone, fetch it first.",
        ).strip()
        output = self._run_git(["ls-tree", "-r", "-z", "--name-only", self._commit, "--", "specs"])
        self._paths = set(output.split("\0"))

    def list_areas(self) -> list[str]:
        """Return the areas that exist in this revision or in the working tree."""
        names = {
            path.split("/")[1]
            for path in self._paths
            if path.endswith(f"/{OVERLAY_FILE_NAME}") and path.count("/") == 2
        } | {path.parent.name for path in self._project.root.glob(f"specs/*/{OVERLAY_FILE_NAME}")}
        return sorted(filter(AREA_NAME_PATTERN.fullmatch, names))

    def diff_area(self, area: str) -> AreaReport:
        """Compare `area` in this revision with `area` in the working tree."""
        directory = self._project.get_specs_directory(area)
        old_names = [path.removeprefix(f"specs/{area}/") for path in self._paths]
        old_files = {
            name: self._run_git(["cat-file", "blob", f"{self._commit}:./specs/{area}/{name}"])
            for name in old_names
            if "/" not in name and (name == OVERLAY_FILE_NAME or name.endswith(record.SUFFIX))
        }
        new_files = {
            path.name: _decode_output(path.read_bytes())
            for path in [*directory.glob(OVERLAY_FILE_NAME), *directory.glob(f"*{record.SUFFIX}")]
        }
        if old_files == new_files:
            return AreaReport(area)
        new_state, overlay_errors = None, []
        if OVERLAY_FILE_NAME in new_files:
            overlay, diagnostics = self._project.read_overlay(area)
            apis = self._project.read_records(area, collect_documents(overlay, diagnostics))
            try:
                compile_area(overlay, apis, diagnostics)
            except OverlayError as error:
                overlay_errors = error.lines
            if (new_state := AreaState.from_overlay(overlay, apis)) is None:
                return AreaReport(area, overlay_errors=overlay_errors)
        report = compare_areas(area, self._load_state(area, old_files), new_state)
        report.overlay_errors = overlay_errors
        return report

    def _load_state(self, area: str, files: dict[str, str]) -> AreaState | None:
        """Compile `area` from `files`, which maps the names of its spec files to their text."""
        if OVERLAY_FILE_NAME not in files:
            return None
        location = f"{self._ref}:specs/{area}"
        try:
            overlay = load_overlay(
                files[OVERLAY_FILE_NAME], Diagnostics(f"{location}/{OVERLAY_FILE_NAME}")
            )
        except OverlayError as error:
            # The user cannot fix an overlay in a past commit, so report a failure instead.
            raise GeneratorError(str(error)) from None
        apis = {
            name: record.load_record(files[file_name], f"{location}/{file_name}")
            for name in collect_documents(overlay, Diagnostics(""))
            if (file_name := name + record.SUFFIX) in files
        }
        return AreaState.from_overlay(overlay, apis)

    def _run_git(self, arguments: list[str], error_message: str = "") -> str:
        try:
            result = subprocess.run(
                ["git", "-C", self._project.root, *arguments], capture_output=True
            )
        except FileNotFoundError:
            raise GeneratorError("`toil-gen diff` requires git, which is not on PATH.") from None
        if result.returncode:
            raise GeneratorError(
                error_message or f"git failed: {_decode_output(result.stderr).strip()}"
            )
        return _decode_output(result.stdout)


def _decode_output(content: bytes) -> str:
    return decode_document(content, errors="replace").replace("\r\n", "\n")
