"""Collects the modules that an area's handlers and hooks need, without running them.

The modules move into the area's own package, so that two areas can both have a module named
`handlers`, and so that installing an area never overwrites another distribution's files.
"""

import ast
import sys
from collections.abc import Iterable
from functools import cached_property
from importlib import metadata
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import decode_source, find_spec
from io import BytesIO
from pathlib import Path
from tokenize import detect_encoding

from toil_generator.diagnostics import GeneratorError
from toil_generator.distribution.imports import Import, iter_imports, relocate_imports
from toil_generator.project import format_path

_PROVIDED_PACKAGES = {*sys.stdlib_module_names, "toil", "toil_generated"}
_CODE_SUFFIXES = (".py", ".pyc", ".pyi", ".so", ".pyd")


class ExtensionModules:
    """The `entry_modules` that an overlay names, and all that they import.

    `requirements` has the installed distributions that they import. All other modules are copied.
    """

    def __init__(self, entry_modules: Iterable[str]) -> None:
        self.requirements: set[str] = set()
        self._specs: dict[str, ModuleSpec] = {}
        entry_modules = sorted(entry_modules)
        self._copied_packages = set(map(_get_top_level, entry_modules)) - _PROVIDED_PACKAGES
        for module in filter(self.is_copied, entry_modules):
            self._add_module(module)

    def is_copied(self, module: str) -> bool:
        """Return whether `module` belongs to a top-level package that moves into the wheel."""
        return _get_top_level(module) in self._copied_packages

    def read_files(self, parent: str) -> dict[str, bytes]:
        """Return the content of each file by relative path, for use in the package `parent`."""
        files: dict[str, bytes] = {}
        for module, spec in self._specs.items():
            stem = module.replace(".", "/")
            source = relocate_imports(_read_source(spec), parent, self.is_copied)
            is_package = spec.submodule_search_locations is not None
            # The module's encoding declaration, if it has one, still applies to the copy.
            encoding, _ = detect_encoding(BytesIO(source.encode()).readline)
            files[f"{stem}/__init__.py" if is_package else f"{stem}.py"] = source.encode(encoding)
            # A namespace package can be any directory, such as a repository's root.
            if is_package and spec.origin:
                files |= _read_data_files(Path(spec.origin).parent, stem)
        return files

    def _add_module(self, module: str) -> ModuleSpec | None:
        """Add `module` with its parents and imports, and return its spec if it exists."""
        if module in self._specs:
            return self._specs[module]
        parent, _, name = module.rpartition(".")
        if parent:
            parent_spec = self._add_module(parent)
            locations = list(parent_spec.submodule_search_locations or []) if parent_spec else []
            # The unqualified name is searched for, because the parent is not imported.
            spec = PathFinder.find_spec(name, locations)
            if spec and not spec.origin:
                spec.submodule_search_locations = [str(Path(path, name)) for path in locations]
        else:
            spec = find_spec(module)
        if spec is None:
            return None
        self._specs[module] = spec
        package = parent if spec.submodule_search_locations is None else module
        path = format_path(Path(spec.origin or module))
        try:
            imports = list(iter_imports(ast.parse(_read_source(spec), path), package))
        except ImportError as error:
            raise GeneratorError(f"{path}: {error}.") from None
        for module_import in imports:
            if not self._add_import(module_import) and not module_import.is_optional:
                raise GeneratorError(
                    f"{path}:{module_import.line}: There is no module `{module_import.module}`. "
                    "Install it, or add its directory to PYTHONPATH."
                )
        return spec

    def _add_import(self, module_import: Import) -> bool:
        """Add the module or distribution that `module_import` needs. Return whether it exists."""
        top_level = _get_top_level(module_import.module)
        if top_level in _PROVIDED_PACKAGES:
            return True
        if top_level not in self._copied_packages:
            if not (spec := find_spec(top_level)):
                return False
            if names := self._find_distributions(spec):
                self.requirements.update(names)
                return True
            self._copied_packages.add(top_level)
        for name in module_import.attribute_names:
            self._add_module(f"{module_import.module}.{name}")
        return self._add_module(module_import.module) is not None

    def _find_distributions(self, spec: ModuleSpec) -> list[str]:
        """Return the distributions that installed the module of `spec`, except editable ones."""
        paths = [Path(path) for path in spec.submodule_search_locations or [spec.origin or ""]]
        return [
            name
            for name in self._distributions_by_package.get(spec.name, [])
            if _is_installed_beside(metadata.distribution(name), paths)
        ]

    @cached_property
    def _distributions_by_package(self) -> dict[str, list[str]]:
        return dict(metadata.packages_distributions())


def _is_installed_beside(distribution: metadata.Distribution, paths: list[Path]) -> bool:
    # A source tree's egg-info directory has no WHEEL file.
    site_directory = Path(str(distribution.locate_file("")))
    is_installed = distribution.read_text("WHEEL") is not None
    return is_installed and any(path.parent == site_directory for path in paths)


def _get_top_level(module: str) -> str:
    return module.partition(".")[0]


def _read_source(spec: ModuleSpec) -> str:
    if spec.origin is None:
        return ""
    if not spec.origin.endswith(".py"):
        raise GeneratorError(
            f"{spec.origin} is not Python source, so it cannot be packaged. "
            "Install it as a distribution of its own."
        )
    return decode_source(Path(spec.origin).read_bytes())


def _read_data_files(directory: Path, stem: str) -> dict[str, bytes]:
    """Return the data files in a package's `directory`, by their path under `stem`."""
    files: dict[str, bytes] = {}
    for path in directory.iterdir():
        # A hidden file, such as .env, can contain secrets, and a link can lead to any file.
        if path.name.startswith(".") or path.is_symlink():
            continue
        if path.is_dir() and not (path / "__init__.py").exists():
            files |= _read_data_files(path, f"{stem}/{path.name}")
        elif path.is_file() and path.suffix not in _CODE_SUFFIXES:
            files[f"{stem}/{path.name}"] = path.read_bytes()
    return files
