"""Parses the `toil-gen` command line and dispatches to `toil_generator.commands`.

Each command's module is imported when it runs, so that `--help` does not load the whole generator.
"""

import signal
import sys
from pathlib import Path

import click

from toil import __version__
from toil_generator.commands.output import describe_exception, print_line
from toil_generator.project import get_default_root, resolve_project
from toil_generator.report.findings import ReportFormat

_area_argument = click.argument("area", required=False)
_root_option = click.option(
    "--root",
    type=click.Path(file_okay=False, path_type=Path),
    help="The directory that contains specs/ and generated/.",
)
_connection_option = click.option(
    "--connection",
    metavar="NAME",
    help="Download documents with this connection's credentials, which go only to its origin.",
)
_report_format_option = click.option(
    "--format",
    "report_format",
    type=click.Choice(["markdown", "json"]),
    default="markdown",
    show_default=True,
    help="The format of the report. Only JSON is never truncated.",
)


def run(arguments: list[str]) -> int:
    """Run `toil-gen` with the command-line `arguments`, and return its exit status."""
    # Handle SIGTERM like Ctrl-C, so that partial writes are rolled back.
    previous_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return int(toil_gen.main(arguments, "toil-gen", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        return 130
    except Exception as error:
        print_line(describe_exception(error), to_stderr=True)
        return 1
    finally:
        signal.signal(signal.SIGTERM, previous_handler)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def toil_gen() -> None:
    """Generate toil's commands, tools and typed clients from OpenAPI documents and an overlay.

    --root defaults to the working directory if it contains specs/, and otherwise to ~/.toil.
    """


@toil_gen.command("add")
@click.argument("area")
@click.argument("documents", nargs=-1, metavar="[DOCUMENT]...")
@click.option("--include", multiple=True, metavar="PATTERN", help="Only these tags or /paths.")
@click.option("--exclude", multiple=True, metavar="PATTERN", help="Skip these tags or /paths.")
@click.option("--mcp", metavar="URL|COMMAND", help="Use an MCP server instead of documents.")
@click.option(
    "--token-variable",
    metavar="NAME",
    help="The environment variable from which COMMAND reads its token.",
)
@click.option(
    "--base-url-variable",
    metavar="NAME",
    help="The environment variable from which COMMAND reads the baseUrl.",
)
@click.option(
    "--env",
    multiple=True,
    metavar="NAME=VALUE",
    help="An environment variable for COMMAND. It is stored in the overlay, so pass no secret.",
)
@click.option("--token-stdin", is_flag=True, help="Read a token for listing tools from stdin.")
@_connection_option
@_root_option
def run_add(
    area: str,
    documents: tuple[str, ...],
    include: tuple[str, ...],
    exclude: tuple[str, ...],
    mcp: str | None,
    token_variable: str | None,
    base_url_variable: str | None,
    env: tuple[str, ...],
    token_stdin: bool,
    connection: str | None,
    root: Path | None,
) -> None:
    """Draft an overlay from OpenAPI documents (files or URLs) or an MCP server, and build it.

    If AREA exists, append commands for the operations that --include selects. To download a new
    area's document with a token, set TOIL_<AREA>_BASE_URL and TOIL_<AREA>_TOKEN.

    With DOCUMENT or --mcp, --root defaults to ~/.toil.
    """
    from toil_generator.commands.add import add_mcp_area, add_openapi_area, extend_area
    from toil_generator.scaffold.filters import OperationFilter

    # Without a source the area must exist, so its root is found as it is for `update`.
    project = resolve_project(root or (get_default_root() if documents or mcp else None))
    operation_filter = OperationFilter(include, exclude)
    is_extension = bool(include) and project.get_overlay_path(area).is_file()
    if not is_extension and bool(documents) == (mcp is not None):
        raise click.UsageError(
            "Pass either DOCUMENT or --mcp, or --include for an existing area. "
            "Put an --mcp command in quotes."
        )
    if mcp is not None:
        from toil.config.credential_store import normalize_token
        from toil_generator.mcp_source.server import build_server_config

        server_config = build_server_config(mcp, token_variable, base_url_variable, env)
        token = normalize_token(sys.stdin.read()) if token_stdin else None
        add_mcp_area(project, area, server_config, token, operation_filter, connection)
    elif token_variable or base_url_variable or env or token_stdin:
        raise click.UsageError(
            "--token-variable, --base-url-variable, --env and --token-stdin require --mcp."
        )
    elif is_extension:
        extend_area(project, area, documents, operation_filter, connection)
    else:
        add_openapi_area(project, area, documents, operation_filter, connection)


@toil_gen.command("build")
@_area_argument
@click.option("--check", is_flag=True, help="Write nothing, and fail if the output is stale.")
@_root_option
def run_build(area: str | None, check: bool, root: Path | None) -> int:
    """Build the generated package from the overlay and the recorded API, offline."""
    from toil_generator.commands.build import build_areas

    return build_areas(resolve_project(root), area, check_only=check)


@toil_gen.command("update")
@_area_argument
@click.option(
    "--document",
    "document_options",
    multiple=True,
    metavar="[NAME=]FILE",
    help="Read the document NAME from FILE. The records of other documents are not updated.",
)
@click.option(
    "--redraft",
    is_flag=True,
    help="Also update the overlay: redraft what you have not edited, and draft what is new.",
)
@_connection_option
@_report_format_option
@_root_option
def run_update(
    area: str | None,
    document_options: tuple[str, ...],
    redraft: bool,
    connection: str | None,
    report_format: ReportFormat,
    root: Path | None,
) -> int:
    """Read the vendor's current documents, record them, build, and report what changed.

    An area whose overlay is no longer valid is not changed.
    """
    from toil_generator.commands.update import update_areas

    project = resolve_project(root)
    for option, value in (("--document", document_options), ("--connection", connection)):
        if value and len(project.list_areas(area)) > 1:
            raise click.UsageError(f"{option} requires AREA when the root has several areas.")
    return update_areas(project, area, document_options, report_format, connection, redraft=redraft)


@toil_gen.command("diff")
@click.argument("ref", metavar="GIT_REF")
@click.option(
    "--fail-on",
    type=click.Choice(["breaking"]),
    help="Exit 1 if a change is breaking, or concerns a server, authentication or an effect.",
)
@_report_format_option
@_root_option
def run_diff(ref: str, fail_on: str | None, report_format: ReportFormat, root: Path | None) -> int:
    """Report what changed between a git ref and the working tree."""
    from toil_generator.commands.diff import diff_areas

    return diff_areas(
        resolve_project(root),
        ref,
        fail_on_breaking=fail_on == "breaking",
        report_format=report_format,
    )


@toil_gen.command("sdk")
@click.argument("area")
@click.option(
    "--output",
    "output_directory",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The directory to create. If it exists, it must be empty.",
)
@click.option("--package-version", default="0.1.0", show_default=True, help="The SDK's version.")
@_root_option
def run_sdk(area: str, output_directory: Path, package_version: str, root: Path | None) -> None:
    """Generate a standalone Python SDK of the overlay's operations, sync and async, offline."""
    from toil_generator.commands.sdk import write_sdk

    write_sdk(resolve_project(root), area, output_directory, package_version)


@toil_gen.command("tokens")
@_area_argument
@_root_option
def run_tokens(area: str | None, root: Path | None) -> int:
    """Show each tool's cost in tokens, the total and the budget."""
    from toil_generator.commands.tokens import print_token_costs

    return print_token_costs(resolve_project(root), area)


@toil_gen.command("test")
@_area_argument
@click.option("--update-snapshots", is_flag=True, help="Accept the differences as new snapshots.")
@_root_option
def run_test(area: str | None, update_snapshots: bool, root: Path | None) -> int:
    """Run each example through the CLI and MCP against a recording server, offline.

    Exits with status 1 if an example fails, or if the requests, commands, tools or token cost
    differ from the snapshots in specs/AREA/snapshots/.
    """
    from toil_generator.commands.test import check_areas

    return check_areas(resolve_project(root), area, update_snapshots=update_snapshots)


@toil_gen.command("package")
@click.argument("area")
@click.option(
    "--output",
    "output_directory",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The directory for the wheel.",
)
@click.option("--version", help="The wheel's version. The default is derived from its content.")
@_root_option
def run_package(area: str, output_directory: Path, version: str | None, root: Path | None) -> None:
    """Build a wheel of an area with its handlers and hooks, to install beside toil."""
    from toil_generator.commands.package import package_area

    package_area(resolve_project(root), area, output_directory, version)
