"""`toil-gen package`: builds a wheel of an area, which toil serves once it is installed."""

import hashlib
from dataclasses import replace
from importlib import metadata
from pathlib import Path

from packaging.version import InvalidVersion, Version

from toil._internal.naming import to_tool_name
from toil.registry.loader import list_bundled_area_names
from toil.registry.model import Route
from toil.registry.packages import format_distribution_name, format_package_name
from toil_generator.commands.build import build_area
from toil_generator.commands.output import print_line
from toil_generator.compiler.area import CompiledArea
from toil_generator.diagnostics import GeneratorError
from toil_generator.distribution.extensions import ExtensionModules
from toil_generator.distribution.wheel import write_wheel
from toil_generator.project import Project, encode_file_text, format_path
from toil_generator.render.area import render_area

# No generated module has this name, because none starts with an underscore.
_EXTENSIONS_PACKAGE = "_extensions"


def package_area(project: Project, area: str, output_directory: Path, version: str | None) -> None:
    """Write a wheel of `area` in `project` to `output_directory`.

    Without `version`, the version contains a digest of the files, so that pip installs a change.
    """
    project.list_areas(area)
    if area in list_bundled_area_names():
        raise GeneratorError(f"`{area}` is distributed with toil, so it cannot be packaged.")
    if "" in area.split("-"):
        raise GeneratorError(
            f"`{area}` has a trailing or repeated hyphen, which a package's name cannot contain."
        )
    version = None if version is None else _normalize_version(version)
    compiled_area = build_area(project, area).compiled_area
    extensions = ExtensionModules(_list_extension_modules(compiled_area))
    files = _build_files(compiled_area, extensions)
    # toil is not a requirement: pip would search an index for it wherever it is not installed.
    requirements = [
        f"{name}>={Version(metadata.version(name)).public}"
        for name in sorted(extensions.requirements)
    ]
    metadata_fields = [
        ("Summary", f"The {area} area for toil."),
        ("Requires-Python", ">=3.11"),
        *(("Requires-Dist", requirement) for requirement in requirements),
    ]
    digest = hashlib.sha256(repr((sorted(files.items()), requirements)).encode()).hexdigest()
    wheel_path = write_wheel(
        output_directory.expanduser(),
        format_distribution_name(area),
        version or f"0+h{digest[:12]}",
        files,
        metadata_fields,
    )
    for path in sorted(files):
        if extension_path := path.partition(f"/{_EXTENSIONS_PACKAGE}/")[2]:
            print_line(f"includes {extension_path}")
    for requirement in requirements:
        print_line(f"requires {requirement}")
    label = format_path(wheel_path.absolute())
    print_line(f"Wrote {label}\nInstall it beside toil: pipx inject --force toil-mcp {label}")


def _normalize_version(version: str) -> str:
    try:
        return str(Version(version))
    except InvalidVersion:
        message = f"--version must be a Python package version such as 1.2.0, not {version!r}."
        raise GeneratorError(message) from None


def _list_extension_modules(area: CompiledArea) -> set[str]:
    references = [route.handler for command in area.commands for route in command.routes]
    return {
        reference.partition(":")[0] for reference in [*references, area.info.hooks] if reference
    }


def _build_files(area: CompiledArea, extensions: ExtensionModules) -> dict[str, bytes]:
    """Return the content of each file of the wheel, by its path."""
    package_name = format_package_name(area.info.name)
    parent = f"{package_name}.{_EXTENSIONS_PACKAGE}"
    area_files = render_area(_relocate_references(area, extensions, parent))
    files = {f"{package_name}/{path}": encode_file_text(text) for path, text in area_files.items()}
    files[f"{package_name}/py.typed"] = b""
    for path, content in extensions.read_files(parent).items():
        files[f"{package_name}/{_EXTENSIONS_PACKAGE}/{path}"] = content
    # toil imports the client as toil_generated.<area>. These stubs tell type checkers so.
    stub_directory = f"toil_generated-stubs/{to_tool_name(area.info.name)}"
    for stem in (path.removesuffix(".py") for path in area_files if path.endswith(".py")):
        module = f"{package_name}/{stem}".removesuffix("/__init__").replace("/", ".")
        files[f"{stub_directory}/{stem}.pyi"] = f"from {module} import *\n".encode()
    return files


def _relocate_references(
    area: CompiledArea, extensions: ExtensionModules, parent: str
) -> CompiledArea:
    """Return `area`, with the handlers and hooks that `extensions` copies located in `parent`."""

    def relocate_reference(reference: str | None) -> str | None:
        is_copied = reference and extensions.is_copied(reference.partition(":")[0])
        return f"{parent}.{reference}" if is_copied else reference

    def relocate_routes(routes: list[Route]) -> list[Route]:
        return [route._replace(handler=relocate_reference(route.handler)) for route in routes]

    return replace(
        area,
        info=area.info._replace(hooks=relocate_reference(area.info.hooks)),
        commands=[
            command._replace(routes=relocate_routes(command.routes)) for command in area.commands
        ],
    )
