"""`toil.extension` and its page, docs/extending.md."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.examples import ROOT
from tests.support.interfaces import assert_error, assert_success, run_process
from toil import extension
from toil.registry.hooks import Hooks
from toil_generator.cli import run as run_generator

PAGE_TEXT = (ROOT / "docs/extending.md").read_text(encoding="utf-8")


def find_code_block(text, language):
    return re.search(rf"^```{language}\n(.*?)^```", text, re.M | re.S)[1]


def test_page_lists_exactly_the_exported_names():
    table = PAGE_TEXT.partition("Names in `toil.extension`")[2]
    documented_names = re.findall(r"`(\w+)`(?![^|\n]*\|[^\n]*\|)", table)
    assert sorted(documented_names) == sorted(extension.__all__)


def test_page_lists_every_hook():
    table = PAGE_TEXT.partition("## Hooks")[2]
    assert [name.lower() for name in re.findall(r"^\| `(\w+)", table, re.M)] == list(Hooks._fields)


def test_type_checker_and_interpreter_see_the_same_objects():
    tree = ast.parse(Path(extension.__file__).read_bytes())
    type_checking_block = next(node for node in tree.body if isinstance(node, ast.If))
    imported = {}
    exec(compile(ast.Module(type_checking_block.body, []), "imports", "exec"), {}, imported)
    assert imported == {name: getattr(extension, name) for name in extension.__all__}


def test_unknown_name_is_an_import_error():
    with pytest.raises(ImportError):
        from toil.extension import Cal  # noqa: F401


def test_registry_classes_do_not_import_httpx():
    program = "import sys; from toil.extension import Command; print('httpx' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"


def test_example_handler_runs(server, connect, home, tmp_path, monkeypatch):
    (tmp_path / "harbour_handlers.py").write_text(find_code_block(PAGE_TEXT, "python"))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    base_overlay = find_code_block((ROOT / "docs/overlay.md").read_text(encoding="utf-8"), "yaml")
    overlay_path = home / ".toil/specs/harbour/overlay.yaml"
    overlay_path.parent.mkdir(parents=True)
    overlay_path.write_text(base_overlay + find_code_block(PAGE_TEXT, "yaml"))
    document = ROOT / "tests/generator/documents/harbour.yaml"
    assert run_generator(["update", "harbour", "--document", str(document)]) == 0
    connect("harbour", server.url)
    server.queue_responses(
        {"id": "b1", "name": "Tern", "description": "Blue"}, {"id": "b2", "name": "Puffin"}
    )
    arguments = ["harbour", "boat", "copy", "b1", "--name", "Puffin", "--allow-write"]

    assert assert_success(run_process(*arguments).envelope) == {"id": "b2", "name": "Puffin"}
    assert server.requests[1].json == {"name": "Puffin", "description": "Blue"}
    assert_error(run_process(*arguments).envelope, "INVALID_INPUT")
