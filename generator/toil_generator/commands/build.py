"""`toil-gen build`: compiles overlays against their records, and writes or checks the output."""

from dataclasses import dataclass, field
from pathlib import Path

from toil_generator.api import record
from toil_generator.api.model import Api
from toil_generator.commands.output import print_line, run_for_each_area
from toil_generator.commands.staging import remove_package, write_area
from toil_generator.compiler.area import CompiledArea, compile_area
from toil_generator.diagnostics import GeneratorError
from toil_generator.overlay.documents import collect_documents
from toil_generator.project import Project, format_path
from toil_generator.render.area import render_area

_MAX_WARNINGS = 10


@dataclass
class AreaBuild:
    """An area of `project` that is compiled but not yet written.

    `apis` contains the recorded APIs by document name. `spec_files` maps the names of new files
    for the area's specs directory to their content. `expected_files` maps files that the build
    replaces to the content that it read, so that an edit made since then is not overwritten.
    """

    project: Project
    compiled_area: CompiledArea
    apis: dict[str, Api]
    spec_files: dict[str, str | bytes] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    expected_files: dict[Path, bytes] = field(default_factory=dict)

    @property
    def area(self) -> str:
        """The area's name."""
        return self.compiled_area.info.name

    def check_files(self) -> None:
        """Print that the files on disk are up to date, or raise `GeneratorError`."""
        self.require_current_files()
        print_line(f"{self.area}: up to date")

    def require_current_files(self) -> None:
        """Raise `GeneratorError` if the files on disk differ from this build."""
        stale_files = [
            *self.project.find_stale_files(self.area, render_area(self.compiled_area)),
            *(f"leftover: {format_path(path)}" for path in self._find_leftover_records()),
        ]
        if stale_files:
            raise GeneratorError("\n".join([*stale_files, f"Run `toil-gen build {self.area}`."]))

    def write_files(self, *, summary_to_stderr: bool = False) -> None:
        """Write the files, delete unused records, and print the warnings and a summary.

        `summary_to_stderr` leaves stdout free for a change report.
        """
        package_files = render_area(self.compiled_area)
        for path, content in self.expected_files.items():
            if path.read_bytes() != content:
                raise GeneratorError(
                    f"{format_path(path)} changed during the run. Run the command again."
                )
        write_area(self.project, self.area, package_files, self.spec_files)
        for path in self._find_leftover_records():
            path.unlink()
        for warning in self.warnings[:_MAX_WARNINGS]:
            print_line(f"warning: {warning}", to_stderr=True)
        if len(self.warnings) > _MAX_WARNINGS:
            print_line(f"warning: {len(self.warnings) - _MAX_WARNINGS} more.", to_stderr=True)
        operation_count = sum(len(api.operations) for api in self.apis.values())
        print_line(
            f"{self.area}: {len(self.compiled_area.commands)} commands, "
            f"of {operation_count} operations",
            to_stderr=summary_to_stderr,
        )

    def _find_leftover_records(self) -> list[Path]:
        """Return the records of documents that the overlay no longer lists."""
        return sorted(
            path
            for path in self.project.get_specs_directory(self.area).glob(f"*{record.SUFFIX}")
            if path.name.removesuffix(record.SUFFIX) not in self.apis
            and record.is_record(path.read_bytes())
        )


def build_area(project: Project, area: str) -> AreaBuild:
    """Compile the overlay of `area` in `project` against its existing records."""
    overlay, diagnostics = project.read_overlay(area)
    apis = project.read_records(area, collect_documents(overlay, diagnostics))
    return AreaBuild(project, compile_area(overlay, apis, diagnostics), apis)


def build_areas(project: Project, selected_area: str | None, *, check_only: bool) -> int:
    """Build `selected_area`, or every area of `project`, and return the exit status.

    Building every area also removes the packages that have no overlay. With `check_only`,
    nothing is written or removed, and stale output is an error.
    """
    finish_build = AreaBuild.check_files if check_only else AreaBuild.write_files
    exit_status = run_for_each_area(
        project.list_areas(selected_area), lambda area: finish_build(build_area(project, area))
    )
    for package in project.find_leftover_packages() if selected_area is None else ():
        if check_only:
            print_line(f"leftover: {format_path(package)}\nRun `toil-gen build`.", to_stderr=True)
            exit_status = 1
        else:
            remove_package(package)
            print_line(f"Removed {format_path(package)}, which has no overlay.")
    return exit_status
