"""Fixtures that run toil-gen on a temporary root."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.git import create_repository
from toil_generator.cli import run

DOCUMENTS = Path(__file__).parent / "documents"
HANDLER_COMMAND = """commands:
  boat copy:
    summary: Copy a boat.
    handler: {module}:copy_boat
    uses: [getBoat]
    flags: {{id: {{type: string, positional: true}}}}
    examples: [{{id: b1}}]
"""


class ChangeReport(str):
    """The Markdown that `update` or `diff` prints."""

    @property
    def sections(self):
        """The list items of each section, keyed by its title without the count."""
        sections = [text.splitlines() for text in f"\n{self}".split("\n## ")[1:]]
        return {
            heading.partition(" (")[0]: [line[2:] for line in lines if line.startswith("- ")]
            for heading, *lines in sections
        }


class GeneratorProject:
    """A generator root inside `directory`, with helpers for its area `harbour`."""

    def __init__(self, directory, capsys):
        self.directory = directory
        self.root = directory / "root"
        self.specs = self.root / "specs" / "harbour"
        self.package = self.root / "generated" / "toil_generated" / "harbour"
        self._capsys = capsys

    def run_generator(self, *arguments):
        """Run toil-gen, and return its exit status and its combined stdout and stderr."""
        status = run([*map(str, arguments), "--root", str(self.root)])
        captured = self._capsys.readouterr()
        return status, captured.out + captured.err

    def assert_success(self, *arguments):
        status, output = self.run_generator(*arguments)
        assert status == 0, output
        return output

    def assert_failure(self, *arguments):
        status, output = self.run_generator(*arguments)
        assert status == 1, output
        return output

    def write_file(self, content, name="api.json"):
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            content = json.dumps(content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def build_document(self, paths, **components):
        info = {"title": "Harbour", "version": "1"}
        return {"openapi": "3.1.0", "info": info, "paths": paths, "components": components}

    def add_area(self, paths, **components):
        """Draft the area from a document with `paths` and `components`; return its commands."""
        self.assert_success(
            "add", "harbour", self.write_file(self.build_document(paths, **components))
        )
        return self.read_commands()

    def build_sample_area(self):
        """Build the area from the hand-written overlay and document in `DOCUMENTS`."""
        shutil.copytree(DOCUMENTS, self.specs)
        self.assert_success("update")
        return self

    def edit_spec(self, old, new, name="overlay.yaml"):
        path = self.specs / name
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new, 1), encoding="utf-8")

    def add_handler(self, source, module, monkeypatch):
        """Add the command `boat copy`, whose handler is `copy_boat` in `source`, as `module`."""
        self.write_file(source, f"code/{module.replace('.', '/')}.py")
        monkeypatch.syspath_prepend(self.directory / "code")
        self.edit_spec("commands:\n", HANDLER_COMMAND.format(module=module))
        self.assert_success("build")

    def read_commands(self):
        files = sorted(self.package.glob("commands/*.json"))
        entries = [entry for path in files for entry in json.loads(path.read_bytes())]
        return {entry["name"].removeprefix("harbour "): entry for entry in entries}

    def read_output(self):
        """Return the content of each record and generated file, by relative path."""
        paths = [*self.root.glob("generated/**/*"), *self.root.glob("specs/*/*.api.json")]
        return {
            path.relative_to(self.root).as_posix(): path.read_bytes()
            for path in sorted(paths)
            if path.is_file() and path.suffix != ".pyc"
        }

    def commit_files(self):
        create_repository(self.root)
        return self

    def run_report(self, *arguments, status=0):
        """Run `update` or `diff`, assert that it exits with `status`, and return its report."""
        self._capsys.readouterr()
        actual_status = run([*map(str, arguments), "--root", str(self.root)])
        captured = self._capsys.readouterr()
        assert actual_status == status, captured
        return ChangeReport(captured.out)

    def remove_root(self):
        shutil.rmtree(self.root)


@pytest.fixture
def generator_project(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("TOIL_GEN_TRACE", "1")
    return GeneratorProject(tmp_path / "project", capsys)


@pytest.fixture
def harbour_document():
    return DOCUMENTS / "harbour.yaml"


@pytest.fixture
def served_project(generator_project, server, connect, monkeypatch):
    """The project, with its area loaded by toil and connected to the loopback server."""
    monkeypatch.setenv("TOIL_AREA_PATHS", str(generator_project.root))
    connect("harbour", server.url)
    server.response = {}
    return generator_project
