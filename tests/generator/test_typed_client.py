"""The generated client runs the documented example, and passes mypy and ruff."""

import os
import re
import subprocess
import sys

import pytest

from tests.support.examples import ROOT


def run_python(*arguments, **env_vars):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | env_vars)


def test_documented_example_runs_and_type_checks(served_project, server, harbour_document):
    served_project.assert_success("add", "harbour", harbour_document)
    page = (ROOT / "docs" / "own-api.md").read_text(encoding="utf-8")
    (code,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    script = served_project.write_file(code, "example.py")
    server.queue_responses(
        {"items": [{"name": "Gull"}], "next_cursor": "2"},
        {"items": [{"name": "Auk"}]},
        {"id": "b3"},
    )
    process = run_python(script)
    assert process.stdout.split() == ["Gull", "Auk", "b3"], process.stderr
    assert server.requests[-1].json == {"name": "Tern"}

    invalid_script = served_project.write_file(
        code.replace('"moored"', '"sunk"').replace('["id"]', '["ib"]'), "invalid.py"
    )
    path = os.pathsep.join([str(served_project.root / "generated"), str(ROOT)])
    mypy_process = run_python(
        "-m", "mypy", "--strict", "--follow-imports=silent", script, invalid_script, MYPYPATH=path
    )
    errors = [line for line in mypy_process.stdout.splitlines() if ": error:" in line]
    assert len(errors) == 2, mypy_process.stdout
    assert all("invalid.py" in line for line in errors)


def test_generated_code_passes_the_projects_ruff(generator_project, harbour_document):
    generator_project.assert_success("add", "harbour", harbour_document)
    # pyproject.toml allows relative imports in generated code, but only in this repository's.
    for command in (["check", "--ignore=TID252"], ["format", "--check"]):
        process = run_python(
            "-m", "ruff", *command, "--config", ROOT / "pyproject.toml", generator_project.package
        )
        assert process.returncode == 0, process.stdout


def test_call_imports_only_its_resource_module(served_project, server):
    served_project.build_sample_area()
    server.response = {"items": []}
    code = (
        "import sys, toil; assert toil.run('harbour boat list')['ok'];"
        "print(*(name for name in sys.modules if name.startswith('toil_generated.harbour.')))"
    )
    assert run_python("-c", code).stdout.split() == ["toil_generated.harbour.boat"]


@pytest.mark.parametrize(
    ("rows", "expected_source"),
    [
        ("value", "value: Required[list[str]]"),
        ("data.value", "data: Required[ListNamesAnswerData]"),
        ("value || items", "-> Any:"),
    ],
)
def test_unpaged_function_returns_the_wrapper_of_a_list(generator_project, rows, expected_source):
    schema = {"type": "array", "items": {"type": "string"}}
    response = {"200": {"content": {"application/json": {"schema": schema}}}}
    paths = {"/names": {"get": {"operationId": "listNames", "responses": response}}}
    generator_project.write_file(
        generator_project.build_document(paths), "root/specs/harbour/api.json"
    )
    command = {"summary": "Get.", "operation": "listNames", "returns": "json", "examples": [{}]}
    overlay = {"version": 1, "area": "harbour", "documents": {"api": "api.json"}, "rows": rows}
    generator_project.write_file(
        overlay | {"commands": {"name get": command}}, "root/specs/harbour/overlay.yaml"
    )

    generator_project.assert_success("update")

    source = "".join(path.read_text() for path in generator_project.package.glob("*.py"))
    assert expected_source in source
    assert "-> list" not in source
