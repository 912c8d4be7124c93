"""`toil-gen diff`: the report between a git ref and the working tree."""

import shutil

import pytest

from tests.support.git import create_repository

DIFF_FAIL_ON_BREAKING = ("diff", "HEAD", "--fail-on", "breaking")


@pytest.fixture
def committed_project(generator_project):
    return generator_project.build_sample_area().commit_files()


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("boat update:", "boat change:", "`harbour boat update`: was removed"),
        ("      body: {to", "      text: {to", "`--body` was removed"),
        ("      name: {}", "      name: {required: true}", "`--name` is now required"),
        ("      name: {}", "      name: {pattern: ^T}", "`--name` must now match `^T`"),
        ("      name: {}", "      name: {enum: [Tern]}", "`--name` now accepts only `Tern`"),
        ("{positional: true}", "{required: true}", "`<id>` is now passed as `--id`"),
        ("out: away, ", "", "`--state` no longer accepts `out`"),
        (", owner: owner.login", "", "its result no longer has `owner`"),
        ("purgeBoats: delete", "purgeBoats: delete, listBoats: write", "is now a write"),
        ("    lookups:", "    exclusive: [[name, body]]\n    lookups:", "accepts at most one of"),
    ],
)
def test_breaking_change_fails_only_with_fail_on_breaking(committed_project, old, new, expected):
    committed_project.edit_spec(old, new)
    committed_project.assert_success("build")
    report = committed_project.run_report("diff", "HEAD")
    assert expected in "\n".join(report.sections["Breaking"])
    assert committed_project.run_report(*DIFF_FAIL_ON_BREAKING, status=1) == report


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("purgeBoats: delete", "purgeBoats: write", "a write; it was a delete"),
        ("apiPrefix:", "baseUrl: https://else.example\napiPrefix:", "`https://else.example`"),
        ("{header: X-Harbour-Key}", "bearer", "`auth` is now `bearer`"),
    ],
)
def test_security_relevant_change_is_first_section(committed_project, old, new, expected):
    committed_project.edit_spec(old, new)
    report = committed_project.run_report(*DIFF_FAIL_ON_BREAKING, status=1)
    heading, lines = next(iter(report.sections.items()))
    assert heading == "Servers, authentication and effects"
    assert expected in lines[0]


def test_added_input_or_field_is_not_breaking(committed_project):
    report = committed_project.run_report(*DIFF_FAIL_ON_BREAKING)
    assert report == "No change to any command or operation.\n"
    committed_project.edit_spec("      state: {values", "      ids: {}\n      state: {values")
    committed_project.edit_spec("owner: owner.login", "owner: owner.login, state: state")
    report = committed_project.run_report(*DIFF_FAIL_ON_BREAKING)
    assert report.sections["New inputs and commands"] == [
        "`harbour boat list`: its result now has `state`; now accepts `--ids`",
        "`harbour boat update`: its result now has `state`",
    ]


def test_diff_report_equals_update_report(committed_project):
    committed_project.edit_spec("[moored, away]", "[moored, adrift]", "harbour.yaml")
    committed_project.edit_spec("  /me:", "  /docks: {get: {}}\n  /me:", "harbour.yaml")
    report = committed_project.run_report("update")
    assert "Breaking" in report.sections
    assert committed_project.run_report(*DIFF_FAIL_ON_BREAKING, status=1) == report


def test_added_and_removed_areas_are_reported(committed_project, harbour_document):
    committed_project.assert_success("add", "marina", harbour_document)
    shutil.rmtree(committed_project.specs)
    sections = committed_project.run_report(*DIFF_FAIL_ON_BREAKING, status=1).sections
    assert sections["Breaking"] == ["`harbour`: was removed, with its 2 commands"]
    assert "`marina`: is recorded, with 7 commands" in sections["New inputs and commands"][0]


def test_diff_fails_on_invalid_overlay(committed_project):
    committed_project.edit_spec("owner.login", "owner.logn")
    report = committed_project.run_report("diff", "HEAD", status=1)
    assert "Did you mean login?" in report.sections["Overlay errors"][0]


def test_root_can_be_subdirectory_of_repository(generator_project):
    create_repository(generator_project.build_sample_area().directory)
    generator_project.edit_spec("boat update:", "boat change:")
    assert "`harbour boat update`: was removed" in generator_project.run_report("diff", "HEAD")


def test_missing_repository_or_unknown_ref_is_reported(generator_project):
    generator_project.build_sample_area()
    assert "is not in a git repository" in generator_project.assert_failure("diff", "HEAD")
    generator_project.commit_files()
    assert "git ref `mian` was not found" in generator_project.assert_failure("diff", "mian")
