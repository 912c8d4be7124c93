"""The GitHub Actions workflows. The update workflow's scripts run with a stub `gh`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.examples import ROOT
from tests.support.git import create_repository, run_git
from tests.support.requirements import find_program

WORKFLOWS = ROOT / ".github" / "workflows"


def run_actionlint(*paths):
    return subprocess.run([find_program("actionlint"), *paths], capture_output=True, text=True)


@pytest.mark.real
def test_workflows_pass_actionlint(tmp_path):
    update_workflow = WORKFLOWS / "update.yml"
    process = run_actionlint(*WORKFLOWS.glob("*.yml"))
    assert process.returncode == 0, process.stdout
    invalid_workflow = tmp_path / "invalid.yml"
    invalid_workflow.write_text(
        update_workflow.read_text().replace("steps.update.", "steps.updat.")
    )
    assert "updat" in run_actionlint(invalid_workflow).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="the workflow runs on Linux")
def test_update_opens_issue_for_failed_area_and_pull_request_for_updated_area(
    generator_project, tmp_path
):
    root = generator_project.build_sample_area().root
    marina_specs = shutil.copytree(generator_project.specs, root / "specs" / "marina")
    overlay = (marina_specs / "overlay.yaml").read_text()
    (marina_specs / "overlay.yaml").write_text(overlay.replace("area: harbour", "area: marina"))
    generator_project.assert_success("build")
    stub_scripts = {
        root / "dev": f'shift; exec "{Path(sys.executable).with_name("toil-gen")}" "$@"',
        tmp_path / "gh": f'echo "$1 $2" >>"{tmp_path}/gh_calls"',
        root / "tests" / "contract" / "snapshot": "",
    }
    for stub_path, script in stub_scripts.items():
        stub_path.parent.mkdir(parents=True, exist_ok=True)
        stub_path.write_text(f"#!/bin/sh\n{script}\n")
        stub_path.chmod(0o755)
    run_git(tmp_path, "init", "--bare", "remote")
    create_repository(root, tmp_path / "remote")
    generator_project.edit_spec(
        "  /boats/purge:", "  /new: {get: {}}\n  /boats/purge:", "harbour.yaml"
    )
    marina_document = marina_specs / "harbour.yaml"
    marina_document.write_text(marina_document.read_text().replace("name: state", "name: renamed"))

    workflow = yaml.safe_load((WORKFLOWS / "update.yml").read_text())
    environment = os.environ | workflow["env"] | {"RUNNER_TEMP": str(tmp_path), "FAILED": "true"}
    environment |= {name: str(tmp_path / name) for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
    environment["PATH"] = f"{tmp_path}{os.pathsep}{environment['PATH']}"
    for step in workflow["jobs"]["update"]["steps"]:
        if "name" in step and not step.get("continue-on-error"):
            command = ["bash", "-eo", "pipefail", "-c", step["run"]]
            subprocess.run(command, cwd=root, env=environment, check=True)

    assert (tmp_path / "GITHUB_OUTPUT").read_text().split() == ["failed=true", "changed=true"]
    gh_calls = (tmp_path / "gh_calls").read_text().splitlines()
    assert {"pr create", "issue create"} <= set(gh_calls)
    pushed_commit = subprocess.check_output(
        ["git", "show", "--name-only", "update-vendors-apis"], cwd=tmp_path / "remote", text=True
    )
    assert "specs/harbour/api.api.json" in pushed_commit
    assert "marina/api.api.json" not in pushed_commit
    report = (tmp_path / "report.md").read_text(encoding="utf-8")
    assert "`harbour`: `GET /new`" in report
    assert "specs/marina/overlay.yaml:" in report
