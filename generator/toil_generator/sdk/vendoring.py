"""Copies the modules of toil that an SDK needs into it, so that it does not depend on toil."""

import ast
import re
from collections.abc import Iterator
from importlib.resources import files
from pathlib import PurePosixPath

_PACKAGE_NAME = "_runtime"
_IMPORT_PATTERN = re.compile(r"^(\s*from )toil\b(?=[\w.]* import )", re.MULTILINE)


def copy_runtime(package_name: str) -> dict[str, str]:
    """Return the modules of the subpackage `_runtime` of the SDK `package_name`, keyed by path.

    They are `sdk/runtime.py` and all that it imports from toil, without toil's `__init__` files.
    """
    sources = {"requests.py": (files("toil_generator.sdk") / "runtime.py").read_text("utf-8")}
    pending_names = list(sources)
    while pending_names:
        for name in _iter_imported_files(sources[pending_names.pop()]):
            if name not in sources:
                sources[name] = (files("toil") / name).read_text("utf-8")
                pending_names.append(name)
    directories = {parent for name in sources for parent in PurePosixPath(name).parents}
    sources |= {str(directory / "__init__.py"): "" for directory in sorted(directories)}
    replacement = rf"\g<1>{package_name}.{_PACKAGE_NAME}"
    return {
        f"{_PACKAGE_NAME}/{name}": _IMPORT_PATTERN.sub(replacement, source)
        for name, source in sources.items()
    }


def _iter_imported_files(source: str) -> Iterator[str]:
    """Yield the path, within `toil`, of each module that `source` imports with `from`."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and f"{node.module}.".startswith("toil."):
            parts = str(node.module).split(".")[1:]
            for candidate in (parts, *([*parts, alias.name] for alias in node.names)):
                if (files("toil") / (name := "/".join(candidate) + ".py")).is_file():
                    yield name
