"""The SDK of each bundled area has all of its overlay's operations, and imports without toil."""

from functools import partial

import jinja2

from tests.support.examples import ROOT
from tests.support.sdk import run_sdk_program
from toil_generator.commands.sdk import write_sdk
from toil_generator.compiler.catalogue import DeploymentCatalogue
from toil_generator.overlay.documents import (
    collect_called_operations,
    collect_documents,
    get_service_documents,
    get_services,
)
from toil_generator.project import Project

PROGRAM = """
import gc, importlib, inspect, json, pathlib

gc.disable()
labels = {}
for directory in map(pathlib.Path, sys.argv[1:]):
    for path in directory.glob("**/api/*/[!_]*.py"):
        parts = path.relative_to(directory).with_suffix("").parts
        module = importlib.import_module(".".join(parts))
        assert inspect.iscoroutinefunction(module.asyncio)
        # The docstring starts with the method and path, which can be wrapped.
        label = "".join(module.sync.__doc__.split("Args:")[0].split("Raises:")[0].split())
        labels.setdefault(directory.name, []).append(label)
print(json.dumps(labels))
"""


def collect_overlay_labels(project, area):
    overlay, diagnostics = project.read_overlay(area)
    apis = project.read_records(area, collect_documents(overlay, diagnostics))
    labels = set()
    for deployment, service in get_services(overlay).items():
        catalogue = DeploymentCatalogue(get_service_documents(service, diagnostics), apis)
        for name in collect_called_operations(overlay, deployment):
            labels |= {entry.label for entry in catalogue.entries_by_name.get(name, [])}
    return {label.replace(" ", "") for label in labels}


def test_sdk_of_every_area_is_complete_and_imports(tmp_path, monkeypatch):
    # Formatting is a large part of the run time, and the other SDK tests cover it.
    monkeypatch.setattr("toil_generator.sdk.project.format_python_files", dict)
    # Compile the library's templates once, instead of once for each area.
    cache = jinja2.FileSystemBytecodeCache(str(tmp_path))
    monkeypatch.setattr(
        "openapi_python_client.Environment", partial(jinja2.Environment, bytecode_cache=cache)
    )
    project = Project(ROOT)
    areas = project.list_areas()
    directories = [tmp_path / area for area in areas]
    for area, directory in zip(areas, directories, strict=True):
        write_sdk(project, area, directory, "1.0")

    labels = run_sdk_program(PROGRAM, directories, *directories)

    assert {
        area: {label.removesuffix("(deprecated)") for label in labels[area]} for area in areas
    } == {area: collect_overlay_labels(project, area) for area in areas}
