"""`toil-gen package`, and how toil finds the wheel's area once it is installed."""

import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support.examples import ROOT
from tests.support.interfaces import (
    assert_error,
    assert_success,
    get_warning_codes,
    run_command_line,
    serve_mcp,
)
from toil_generator.cli import run

HANDLERS = """
import importlib.resources
import os, team.labels
from team import (
    labels,
)
from toil_generated.harbour import boat
import jmespath
try:
    import an_optional_module
except ImportError:
    pass

def copy_boat(call, inputs):
    from .lazy.words import WORD
    text = importlib.resources.files("team").joinpath("data/note.txt").read_text()
    name = boat.get_boat(call.client, inputs["id"])["name"]
    return [name, team.labels.LABEL, labels.LABEL, WORD, text]
"""
HOOKS = """
from toil_generated.harbour import boat

def redact(request, response):
    return response | {"name": "hooked"}
"""
SUPPORT_FILES = {
    "team/__init__.py": "",
    "team/labels.py": "from shared_labels import LABEL",
    "team/lazy/words.py": "# coding: latin-1\r\nWORD = 'wörd'".encode("latin-1"),
    "team/data/note.txt": "note",
    "team/.env": "SECRET=1",
    "team/test_unused.py": "import pytest",
    "shared_labels.py": "LABEL = 'label'",
    "team_hooks.py": HOOKS,
}


@pytest.fixture(autouse=True)
def unload_modules():
    yield
    for name in list(sys.modules):
        if name.startswith(("toil_area_", "team", "toil_generated.harbour")):
            del sys.modules[name]


@pytest.fixture
def site_directory(tmp_path, monkeypatch):
    """A directory on `sys.path`, into which wheels are extracted."""
    monkeypatch.syspath_prepend(tmp_path / "site")
    return tmp_path / "site"


def build_wheel(project, *options, area="harbour"):
    output_directory = project.directory / "dist"
    shutil.rmtree(output_directory, ignore_errors=True)
    project.assert_success("package", area, "--output", output_directory, *options)
    [wheel] = output_directory.iterdir()
    return wheel


def install_wheel(wheel, site_directory):
    shutil.unpack_archive(wheel, site_directory, "zip")
    sys.path_importer_cache.pop(str(site_directory), None)


@pytest.fixture
def handler_project(generator_project, monkeypatch):
    """The sample area, with a handler and hooks that import other modules."""
    project = generator_project.build_sample_area()
    for name, text in SUPPORT_FILES.items():
        project.write_file(text, f"code/{name}")
    project.edit_spec("prose: false", "prose: false\nhooks: team_hooks")
    project.add_handler(HANDLERS, "team.handlers", monkeypatch)
    return project


@pytest.fixture
def package(generator_project, site_directory, server, connect):
    """The directory of the installed sample area. `gitea` is connected too."""
    generator_project.build_sample_area()
    install_wheel(build_wheel(generator_project), site_directory)
    for area in ("harbour", "gitea"):
        connect(area, server.url)
    server.response = {"items": [{"id": "b1"}], "number": 1}
    return site_directory / "toil_area_harbour"


def assert_other_areas_work():
    for line in ("gitea issue get 1 --repo a/b", "commands", "find list boats", "connections list"):
        assert_success(run_command_line(line))
    with serve_mcp() as session:
        assert not any(name.startswith("harbour") for name in session.list_tools())
        assert_success(session.call_tool("gitea_issue_get", number=1, repo="a/b"))


def test_installed_handlers_and_hooks_work_without_their_sources(
    handler_project, site_directory, server, connect
):
    install_wheel(build_wheel(handler_project), site_directory)
    shutil.rmtree(handler_project.directory)
    sys.modules.pop("team")
    connect("harbour", server.url)
    server.response = {"id": "b1", "name": "Tern"}
    expected = ["hooked", "label", "label", "wörd", "note"]
    assert assert_success(run_command_line("harbour boat copy b1")) == expected
    with serve_mcp() as session:
        assert assert_success(session.call_tool("harbour_boat_copy", id="b1")) == expected


def test_wheel_has_only_the_imported_modules_inside_its_own_package(handler_project):
    with zipfile.ZipFile(build_wheel(handler_project, "--version", "1.2")) as archive:
        names = archive.namelist()
        metadata = archive.read("toil_area_harbour-1.2.dist-info/METADATA").decode()
        handlers = archive.read("toil_area_harbour/_extensions/team/handlers.py").decode()
    assert {name.split("/")[0] for name in names} == {
        "toil_area_harbour",
        "toil_area_harbour-1.2.dist-info",
        "toil_generated-stubs",
    }
    assert "toil_area_harbour/py.typed" in names
    assert not [name for name in names if name.endswith((".env", "test_unused.py", ".pyc"))]
    assert metadata.count("Requires-Dist") == metadata.count("Requires-Dist: jmespath>=") == 1
    assert handlers.count("\n") == HANDLERS.count("\n")


def test_default_version_changes_only_with_the_content(generator_project):
    first_name = build_wheel(generator_project.build_sample_area()).name
    assert build_wheel(generator_project).name == first_name
    generator_project.edit_spec("List boats.", "List the boats.")
    assert build_wheel(generator_project).name != first_name


def test_missing_import_and_invalid_arguments_write_no_wheel(handler_project, tmp_path, capsys):
    arguments = ["package", "harbour", "--output", tmp_path / "dist"]
    assert "not 'one'" in handler_project.assert_failure(*arguments, "--version", "one")
    handler_project.write_file("\nimport not_installed", "code/shared_labels.py")
    output = handler_project.assert_failure(*arguments)
    assert "shared_labels.py:2: There is no module `not_installed`" in output
    assert run(["package", "osv", "--output", str(tmp_path / "dist"), "--root", str(ROOT)]) == 1
    assert "`osv` is distributed with toil" in capsys.readouterr().err
    assert not (tmp_path / "dist").exists()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("area.json", "{"),
        ("area.json", "[]"),
        ("area.json", '{"format": 1, "a_later_key": 1}'),
        ("commands/boat.json", "[]"),
    ],
)
def test_broken_package_is_reported_and_affects_no_other_area(package, name, content):
    (package / name).write_text(content)
    error = assert_error(run_command_line("harbour boat list"), "CONFIG_INVALID")
    assert str(package) in error["message"]
    assert "uninstall toil-area-harbour" in error["fix"]
    assert_other_areas_work()
    assert get_warning_codes(run_command_line("connections list")) == ["BROKEN_AREA"]
    assert str(package) in assert_error(run_command_line("doctor"), "CONFIG_INVALID")["message"]


def test_package_with_a_missing_module_names_it(package):
    (package / "boat.py").unlink()
    error = assert_error(run_command_line("harbour boat list"), "CONFIG_INVALID")
    assert "cannot import boat:list_boats" in error["message"]


def test_clash_with_a_root_names_both(package, generator_project, monkeypatch):
    monkeypatch.setenv("TOIL_AREA_PATHS", str(generator_project.root))
    message = assert_error(run_command_line("harbour boat list"), "CONFIG_INVALID")["message"]
    assert str(package) in message
    assert str(generator_project.root) in message
    assert_other_areas_work()
    # The area's author can still test the root.
    generator_project.assert_success("test", "--update-snapshots")


def test_clash_with_another_package_names_both(package, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(package.parent)
    assert_success(run_command_line("harbour boat list"))
    monkeypatch.syspath_prepend(shutil.copytree(package.parent, tmp_path / "other"))
    message = assert_error(run_command_line("harbour boat list"), "CONFIG_INVALID")["message"]
    assert str(package) in message
    assert str(tmp_path / "other") in message


def test_package_cannot_replace_or_hide_a_bundled_area(package):
    for name in ("gitea", "sonatype"):
        (package.parent / f"toil_area_{name}-1.dist-info").mkdir()
    assert_success(run_command_line("gitea issue get 1 --repo a/b"))
    assert_success(run_command_line("describe sonatype_iq_api_read"))
    assert_success(run_command_line("harbour boat list"))
    message = assert_error(run_command_line("doctor"), "CONFIG_INVALID")["message"]
    assert "toil_area_gitea is ignored, because toil has its own area gitea" in message


def test_call_of_a_bundled_area_does_not_search_for_packages(package, monkeypatch):
    monkeypatch.delattr("toil.registry.packages.find_area_packages")
    assert_success(run_command_line("gitea issue get 1 --repo a/b"))


def test_output_directory_can_start_with_a_tilde(generator_project, tmp_path, monkeypatch):
    project = generator_project.build_sample_area()
    monkeypatch.chdir(tmp_path)
    project.assert_success("package", "harbour", "--output=~/wheels")
    assert len(list((Path.home() / "wheels").glob("*.whl"))) == 1
    assert not (tmp_path / "~").exists()
