"""`--format json` of `toil-gen update` and `toil-gen diff`, and reports for older records."""

import json
import shutil
from pathlib import Path

import pytest

RELEASED_FILES = Path(__file__).parents[1] / "compatibility" / "release_0_1_0"
BOAT_NAME = "name: {type: string, description: As painted on the hull.}"
BODY_FIELD = "description: {type: string}"


def run_json_report(project, *arguments, status=0):
    report = json.loads(project.run_report(*arguments, "--format", "json", status=status))
    assert list(report) == ["version", "changes"]
    assert report["version"] == 1
    return report["changes"]


def test_update_and_diff_report_the_same_changes(generator_project):
    project = generator_project.build_sample_area().commit_files()
    assert run_json_report(project, "diff", "HEAD") == []
    project.edit_spec("id: {type: string, readOnly", "id: {type: integer, readOnly", "harbour.yaml")
    project.edit_spec(BODY_FIELD, "description: {type: string, maxLength: 9}", "harbour.yaml")
    changes = run_json_report(project, "update")
    assert run_json_report(project, "diff", "HEAD", "--fail-on", "breaking", status=1) == changes
    assert {
        "area": "harbour",
        "severity": "breaking",
        "kind": "request",
        "commands": ["harbour boat update"],
        "message": "`--body` must now have at most 9 characters (`maxLength`)",
    } in changes
    response_changes = [change for change in changes if change["kind"] == "response"]
    assert [change["commands"] for change in response_changes] == [
        ["harbour boat list"],
        ["harbour boat update"],
        *[[]] * 3,
    ]
    assert response_changes[-1]["message"].startswith("the typed function `harbour.boat.")


def test_additions_do_not_fail_diff(generator_project):
    project = generator_project.build_sample_area().commit_files()
    project.edit_spec(BOAT_NAME, f"{BOAT_NAME}\n        flag: {{type: string}}", "harbour.yaml")
    project.edit_spec("[moored, away]", "[moored, away, sunk]", "harbour.yaml")
    project.edit_spec("  /me:", "  /docks: {get: {}}\n  /me:", "harbour.yaml")
    project.assert_success("update")
    changes = run_json_report(project, "diff", "HEAD", "--fail-on", "breaking")
    assert {change["severity"] for change in changes} == {"info"}
    assert {change["kind"] for change in changes} == {"operation-added", "request", "response"}


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("{header: X-Harbour-Key}", "bearer", "security"),
        ("owner.login", "owner.logn", "overlay-error"),
        ("boat list:", "ship list:", "function"),
    ],
)
def test_every_cause_of_a_failed_diff_is_breaking(generator_project, old, new, kind):
    generator_project.build_sample_area().commit_files().edit_spec(old, new)
    changes = run_json_report(generator_project, "diff", "HEAD", "--fail-on", "breaking", status=1)
    assert {change["severity"] for change in changes if change["kind"] == kind} == {"breaking"}


def test_unreadable_document_is_a_breaking_failure(generator_project):
    (generator_project.build_sample_area().specs / "harbour.yaml").unlink()
    [change] = run_json_report(generator_project, "update", status=1)
    assert (change["severity"], change["kind"]) == ("breaking", "failure")


def test_only_markdown_truncates_lists_and_names(generator_project):
    values = [f"{index:02}" + "x" * 300 for index in range(30)]
    project = generator_project.build_sample_area().commit_files()
    project.edit_spec(BODY_FIELD, f"description: {{enum: {json.dumps(values)}}}", "harbour.yaml")
    project.edit_spec('long: true, clear: ""', "type: string")
    markdown = project.run_report("update")
    assert f"`{values[7][:199]}…` and 22 more" in markdown
    messages = [change["message"] for change in run_json_report(project, "diff", "HEAD")]
    assert any(all(f"`{value}`" in message for value in values) for message in messages)


def test_first_update_of_a_released_record_reports_only_real_changes(
    generator_project, monkeypatch
):
    monkeypatch.syspath_prepend(RELEASED_FILES / "code")
    project = generator_project
    shutil.copytree(RELEASED_FILES / "root/specs/harbour", project.specs)
    project.commit_files()
    # The record would be the same if its document had always had these constraints.
    constraints = "pattern: ^a, maxLength: 9, default: a"
    project.edit_spec(BODY_FIELD, f"description: {{type: string, {constraints}}}", "harbour.yaml")
    assert run_json_report(project, "update") == []
    assert run_json_report(project, "diff", "HEAD", "--fail-on", "breaking") == []

    project.edit_spec("maxLength: 9", "maxLength: 5", "harbour.yaml")
    assert "at most 5 characters" in project.run_report("update")
    project.edit_spec("id: {type: string, readOnly", "id: {type: integer, readOnly", "harbour.yaml")
    project.assert_success("update")
    report = project.run_report("diff", "HEAD", "--fail-on", "breaking", status=1)
    assert "is now integer, and was string" in report
    assert "characters" not in report
