"""The workspace: the only directory in which a call can read and write files."""

import os
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from toil._internal.files import get_toil_home
from toil.errors import InvalidInputError, ToilError


class Workspace(NamedTuple):
    """Confines file names to `root`, an absolute path without symlinks."""

    root: Path

    def resolve_existing_file(self, name: str) -> Path:
        """Return the path of the file `name`, which must exist."""
        path = self.resolve_path(name)
        if not path.is_file():
            raise InvalidInputError(
                f"{name} is not a file in the workspace.", f"Look in {self.root}."
            )
        return path

    def resolve_new_file(self, name: str) -> Path:
        """Return the path of the file `name`, which must not exist and must be creatable."""
        path = self.resolve_path(name)
        if os.path.lexists(path) or os.path.lexists(self.root / name):
            raise InvalidInputError(
                f"{name} already exists, and toil does not overwrite files.", "Choose another name."
            )
        directory = next(parent for parent in path.parents if parent.exists())
        if not directory.is_dir() or not os.access(directory, os.W_OK):
            raise InvalidInputError(
                f"{directory} is not a writable directory.", "Choose another path."
            )
        return path

    def resolve_path(self, name: str) -> Path:
        """Return the absolute path of `name`, which must be in the workspace and not hidden."""
        unresolved_path = self.root / name
        # Windows sends the user's credentials to a network share as soon as its path is resolved.
        is_share = PureWindowsPath(name).drive.startswith("\\\\")
        if is_share and not unresolved_path.is_relative_to(self.root):
            raise self._build_outside_error(name)
        try:
            path = unresolved_path.resolve()
            path.exists()  # raises if the operating system rejects the name
        except (OSError, ValueError, RuntimeError):
            raise InvalidInputError(
                f"{name!r} is not a valid file name.", "Choose another name."
            ) from None
        if not path.is_relative_to(self.root):
            raise self._build_outside_error(name)
        parts = path.relative_to(self.root).parts
        if unresolved_path.is_relative_to(self.root):
            parts += tuple(
                part for part in unresolved_path.relative_to(self.root).parts if part != ".."
            )
        is_hidden = any(part.startswith(".") for part in parts)
        if is_hidden or path.is_relative_to(get_toil_home().resolve()):
            raise InvalidInputError(
                f"{name} is hidden or is in ~/.toil, and such files can contain secrets.",
                "Use a path with no part that starts with a dot.",
            )
        return path

    def format_relative_path(self, path: Path) -> str:
        """Return `path` relative to the workspace, with forward slashes."""
        return path.relative_to(self.root).as_posix()

    def _build_outside_error(self, name: str) -> ToilError:
        return InvalidInputError(
            f"{name} is outside the workspace.",
            f"Move it inside {self.root}, or choose another workspace.",
        )
