"""Find and load the areas that are installed as packages, which `toil-gen package` builds.

The distribution `toil-area-<name>` installs the Python package `toil_area_<name>`, which has the
layout of a generated area.
"""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from toil._internal.naming import to_tool_name
from toil.errors import ToilError
from toil.registry.area import GeneratedArea
from toil.registry.hooks import Hooks

_PACKAGE_PREFIX = "toil_area_"


def format_package_name(area_name: str) -> str:
    """Return the name of the Python package that contains the area `area_name`."""
    return _PACKAGE_PREFIX + to_tool_name(area_name)


def format_distribution_name(area_name: str) -> str:
    """Return the name by which pip knows the package of the area `area_name`."""
    return format_package_name(area_name).replace("_", "-")


def find_area_packages() -> dict[str, list[Path]]:
    """Return the directories of the installed packages of each area, by the area's name.

    This lists file names only. `importlib.metadata` would read a file of every distribution.
    """
    packages: dict[str, list[Path]] = {}
    # An empty entry is the working directory, and a repository must not be able to add an area.
    for site_directory in dict.fromkeys(map(os.path.realpath, filter(None, sys.path))):
        try:
            file_names = os.listdir(site_directory)  # noqa: PTH208 (a Path for each name is slow)
        except OSError:
            continue
        for file_name in file_names:
            if file_name.startswith(_PACKAGE_PREFIX) and (
                match := re.fullmatch(rf"({_PACKAGE_PREFIX}(\w+))-.+\.dist-info", file_name)
            ):
                directories = packages.setdefault(match[2].replace("_", "-"), [])
                if (directory := Path(site_directory, match[1])) not in directories:
                    directories.append(directory)
    return packages


def build_clash_error(
    area_name: str, package_directories: list[Path], root_directory: Path | None
) -> ToilError:
    """Return the error for an `area_name` that several sources define.

    They are `package_directories`, and the area's `root_directory` in a generator root, if any.
    """
    sources = [f"the package {directory}" for directory in package_directories]
    fix = f"Uninstall {'' if root_directory else 'one copy of '}"
    fix += format_distribution_name(area_name)
    if root_directory:
        sources.append(f"the root {root_directory.parents[2]}")
        fix += ", or remove the area from that root, or the root from areaPaths"
    message = f"The area {area_name} is defined more than once: by {' and by '.join(sources)}."
    return ToilError("CONFIG_INVALID", message, f"{fix}.")


def build_reserved_name_error(area_name: str, directory: Path) -> ToilError:
    """Return the error for the package in `directory`, whose `area_name` is one of toil's own."""
    return ToilError(
        "CONFIG_INVALID",
        f"The package {directory} is ignored, because toil has its own area {area_name}.",
        f"Uninstall {format_distribution_name(area_name)}, and package it under another name.",
    )


class InstalledArea(GeneratedArea):
    """The area `name`, whose package is installed in `directory`."""

    def __init__(self, name: str, directory: Path) -> None:
        self._expected_name = name
        super().__init__(directory)
        if self.name != name:
            raise self._build_rebuild_error(f"contains the area {self.name}")

    def validate_files(self) -> None:
        self.list_commands()
        for deployment in self.info.services:
            with self._report_malformed_file("catalogue"):
                self.get_catalogue(deployment)

    def import_client_function(self, reference: str) -> Callable[..., Any]:
        with self._report_import_error(reference):
            return super().import_client_function(reference)

    def import_handler(self, reference: str) -> Callable[..., Any]:
        with self._report_import_error(reference):
            return super().import_handler(reference)

    def _import_hooks(self, module_name: str) -> Hooks:
        with self._report_import_error(module_name):
            return super()._import_hooks(module_name)

    @contextmanager
    def _report_import_error(self, reference: str) -> Iterator[None]:
        try:
            yield
        except (AttributeError, ImportError, SyntaxError) as error:
            raise self._build_rebuild_error(f"cannot import {reference} ({error})") from None

    def _build_rebuild_error(self, cause: str) -> ToilError:
        name = self._expected_name
        return ToilError(
            "CONFIG_INVALID",
            f"The package of the area {name}, {self.directory}, {cause}.",
            f"Reinstall or uninstall {format_distribution_name(name)}. If it is for another "
            f"version of toil, build it again with `toil-gen package {name}`.",
        )
