"""Prints the messages, errors and change reports of the `toil-gen` commands."""

import gc
import os
from collections.abc import Callable

import click

from toil._internal.terminal import escape_control_characters
from toil.errors import ToilError
from toil_generator.diagnostics import GeneratorError, OverlayError
from toil_generator.report.findings import AreaReport, ReportFormat
from toil_generator.report.json_report import render_json_report
from toil_generator.report.markdown import render_report


def print_line(text: str, *, to_stderr: bool = False) -> None:
    """Print `text` to stdout, or to stderr if `to_stderr` is true."""
    # Messages quote vendors' documents, whose text must not control the terminal.
    click.echo(escape_control_characters(text), err=to_stderr)


def describe_exception(error: Exception) -> str:
    """Return the message for `error`. With `TOIL_GEN_TRACE` set, re-raise an unexpected one."""
    if isinstance(error, GeneratorError | ToilError | OSError | SyntaxError):
        return str(error)
    if isinstance(error, RecursionError):
        return "A schema or an expression is nested too deeply to process."
    if os.environ.get("TOIL_GEN_TRACE"):
        raise error
    return (
        f"Internal error in toil-gen: {error!r}\n"
        "Set TOIL_GEN_TRACE=1 to see the traceback, and report it as a bug."
    )


def run_for_each_area(areas: list[str], action: Callable[[str], None]) -> int:
    """Call `action` for each of `areas`, continuing after errors, and return the exit status."""
    exit_status = 0
    for area in areas:
        try:
            action(area)
        except GeneratorError as error:
            print_line(str(error), to_stderr=True)
            exit_status = 1
    return exit_status


def print_change_report(
    areas: list[str], build_report: Callable[[str], AreaReport], report_format: ReportFormat
) -> list[AreaReport]:
    """Call `build_report` for each of `areas`, print one combined report, and return its parts.

    The report is printed in `report_format`. An exception in one area becomes part of the report,
    and does not stop the other areas.
    """
    reports = []
    for area in areas:
        try:
            reports.append(build_report(area))
        except OverlayError as error:
            reports.append(AreaReport(area, overlay_errors=error.lines))
        except Exception as error:
            reports.append(AreaReport(area, failure=describe_exception(error)))
        if reports[-1].has_failed:
            print_line(f"{area}: failed. See the report for the reason.", to_stderr=True)
        gc.collect(0)  # Automatic collection is disabled, so free this area's documents now.
    text = render_json_report(reports) if report_format == "json" else render_report(reports)
    click.echo(escape_control_characters(text).encode(), nl=False)
    return reports
