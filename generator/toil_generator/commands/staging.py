"""Replaces an area's files atomically, so that a killed run leaves no partial file or package."""

import ctypes
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from toil._internal.files import replace_file
from toil_generator.project import OVERLAY_FILE_NAME, Project, encode_file_text

_AT_FDCWD = -100
_RENAME_EXCHANGE = 2  # RENAME_SWAP on macOS has the same value.


def write_area(
    project: Project, area: str, package_files: dict[str, str], spec_files: dict[str, str | bytes]
) -> None:
    """Write the `spec_files` of `area` in order, then replace its package with `package_files`.

    Both map relative paths to content. If any step fails, `project` is restored.
    """
    specs_directory = project.get_specs_directory(area)
    # Stage files inside their destination, because a rename cannot cross file systems or mounts.
    with ExitStack() as stack:
        package_stage = stack.enter_context(
            _create_staging_directory(project.generated_directory, area)
        )
        specs_stage = (
            stack.enter_context(_create_staging_directory(specs_directory, area))
            if spec_files
            else package_stage
        )
        staged_files = {
            specs_stage / "specs" / name: content for name, content in spec_files.items()
        }
        # If the overlay is a symbolic link, replace its target.
        destinations = {OVERLAY_FILE_NAME: project.get_overlay_path(area).resolve()}
        moves = [
            (path, destinations.get(path.name, specs_directory / path.name))
            for path in staged_files
        ]
        if project.find_stale_files(area, package_files):
            staged_files |= {
                package_stage / "package" / name: text for name, text in package_files.items()
            }
            moves.append((package_stage / "package", project.get_package_directory(area)))
        # Create all directories first. If a concurrent run then removes the staging directory,
        # the next write fails instead of recreating it with only the remaining files.
        for directory in {path.parent for path in staged_files}:
            directory.mkdir(parents=True, exist_ok=True)
        for path, content in staged_files.items():
            path.write_bytes(content if isinstance(content, bytes) else encode_file_text(content))
        for path, destination in moves:
            if path.name == OVERLAY_FILE_NAME and destination.is_file():
                shutil.copymode(destination, path)
        _replace_paths(moves)


def remove_package(package: Path) -> None:
    """Delete the generated directory `package` atomically, by moving it away first."""
    with _create_staging_directory(package.parent, package.name.replace("_", "-")) as stage:
        replace_file(package, stage / "package")


@contextmanager
def _create_staging_directory(parent: Path, area: str) -> Iterator[Path]:
    """Yield a temporary directory in `parent`, and delete those of earlier runs along with it."""
    prefix = f".building-{area}."
    parent.mkdir(parents=True, exist_ok=True)
    earlier_stages = list(parent.glob(f"{prefix}*"))
    stage = Path(tempfile.mkdtemp(prefix=prefix, dir=parent))
    try:
        for earlier_stage in earlier_stages:
            # Rename before deleting, so that a run still using it cannot install partial output.
            with suppress(OSError):
                earlier_stage.rename(stage / earlier_stage.name)
        yield stage
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _replace_paths(moves: list[tuple[Path, Path]]) -> None:
    """Perform the (source, destination) `moves` in order, and roll all back if one fails.

    A directory must be the last move, because an exchange is not rolled back.
    """
    with ExitStack() as rollback:
        for source, destination in moves:
            backup = source.with_name(f"{source.name}.old")
            if not destination.exists():
                replace_file(source, destination)
                rollback.callback(replace_file, destination, source)
            elif destination.is_file() or not _exchange_directories(source, destination):
                # A file is copied, so that it exists until it is replaced. A directory must move.
                create_backup = shutil.copy2 if destination.is_file() else replace_file
                create_backup(destination, backup)
                rollback.callback(replace_file, backup, destination)
                replace_file(source, destination)
        rollback.pop_all()


def _exchange_directories(first: Path, second: Path) -> bool:
    """Swap two directories atomically, which Python has no API for. Return whether it succeeded."""
    if sys.platform == "win32":
        return False
    libc, first_path, second_path = ctypes.CDLL(None), os.fsencode(first), os.fsencode(second)
    if hasattr(libc, "renameat2"):
        return not libc.renameat2(_AT_FDCWD, first_path, _AT_FDCWD, second_path, _RENAME_EXCHANGE)
    return hasattr(libc, "renamex_np") and not libc.renamex_np(
        first_path, second_path, _RENAME_EXCHANGE
    )
