"""Formats generated Python with ruff, ignoring the ruff settings of the user's project."""

import subprocess
import tempfile
from pathlib import Path

from ruff import find_ruff_bin  # type: ignore[import-untyped]

from toil_generator.diagnostics import GeneratorError

_RUFF_OPTIONS = (
    "--isolated",
    "--no-cache",
    "--no-respect-gitignore",
    "--quiet",
    "--line-length=100",
    "--target-version=py311",
)
_FIX_IMPORTS_COMMAND = (
    "check",
    "--fix-only",
    "--select=F401,I",
    "--config=lint.isort.known-first-party=['toil']",
)


def format_python_files(sources: dict[str, str]) -> dict[str, str]:
    """Return `sources`, a map of paths to code, formatted and without unused imports."""
    with tempfile.TemporaryDirectory() as directory:
        # The files are numbered, so that ruff cannot mistake one for a module that it imports.
        paths = {name: Path(directory, f"m{index}.py") for index, name in enumerate(sources)}
        for name, path in paths.items():
            path.write_bytes(sources[name].encode())
        for command in (_FIX_IMPORTS_COMMAND, ("format",)):
            arguments = [find_ruff_bin(), *command, *_RUFF_OPTIONS, "."]
            process = subprocess.run(
                arguments, cwd=directory, capture_output=True, text=True, check=False
            )
            if process.returncode:
                raise GeneratorError(
                    f"`ruff {command[0]}` failed on the generated code:\n{process.stderr.strip()}"
                )
        return {name: path.read_bytes().decode() for name, path in paths.items()}
