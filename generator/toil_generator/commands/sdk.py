"""`toil-gen sdk`: writes a standalone SDK of an area's operations."""

import re
import tempfile
from pathlib import Path

from toil_generator.commands.build import build_area
from toil_generator.commands.output import print_line
from toil_generator.diagnostics import GeneratorError
from toil_generator.project import Project, encode_file_text, format_path
from toil_generator.sdk.project import render_sdk

_VERSION_PATTERN = re.compile(r"\d+(\.\d+)*((a|b|rc)\d+)?(\.post\d+)?(\.dev\d+)?", re.ASCII)


def write_sdk(project: Project, area: str, output_directory: Path, version: str) -> None:
    """Write the SDK of `area` in `project`, numbered `version`, to `output_directory`.

    The directory must be absent or empty. It receives either the complete SDK or nothing.
    """
    project.list_areas(area)
    if not _VERSION_PATTERN.fullmatch(version):
        raise GeneratorError(
            f"--package-version must be a version such as 1.2.0 or 2.0rc1, not {version!r}."
        )
    destination = output_directory.expanduser().resolve()
    _validate_destination(destination)
    compiled_area = build_area(project, area).compiled_area
    if any(service.mcp for service in compiled_area.info.services.values()):
        raise GeneratorError(
            f"The area `{area}` is built from an MCP server, and an SDK needs an OpenAPI document."
        )
    sdk = render_sdk(compiled_area, version)
    _write_directory(destination, sdk.files)
    for client in sdk.clients:
        operation_keys = {operation.function.variant.entry.key for operation in client.operations}
        print_line(f"{client.module}: {len(operation_keys)} operations")
    print_line(f"Wrote {format_path(destination)}. Install that directory with pip.")


def _validate_destination(destination: Path) -> None:
    if destination == Path.cwd():
        raise GeneratorError(
            f"--output must not be the working directory, {destination}. Pass a subdirectory."
        )
    if destination.exists() and any(destination.iterdir()):
        raise GeneratorError(
            f"--output {format_path(destination)} is not empty. Remove it, or pass another "
            "directory."
        )


def _write_directory(destination: Path, files: dict[str, str]) -> None:
    """Write `files` beside `destination`, and then move them there with one rename."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".building-sdk.", dir=destination.parent) as parent:
        stage = Path(parent, "sdk")
        for name, text in files.items():
            (stage / name).parent.mkdir(parents=True, exist_ok=True)
            (stage / name).write_bytes(encode_file_text(text))
        # Both calls fail if another process has written to the destination in the meantime.
        if destination.exists():
            destination.rmdir()
        stage.rename(destination)
