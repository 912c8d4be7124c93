"""`--repo` from a git remote, whatever its name or form."""

import shutil

import pytest

from tests.support.git import create_repository, run_git
from tests.support.interfaces import (
    assert_error,
    assert_success,
    get_warning_codes,
    run_command_line,
    write_json,
)

DRY_RUN = "gitea issue create --title T --dry-run"
SSH_URL = "git@127.0.0.1:acme/pay.git"
OTHER_URL = "https://kim:hunter2@example.com/acme/pay.git"

needs_ssh = pytest.mark.skipif(shutil.which("ssh") is None, reason="needs OpenSSH")


@pytest.fixture
def add_remotes(workspace, server, connect):
    connect("gitea", server.url)
    create_repository(workspace)

    def add_urls(**urls):
        for name, url in urls.items():
            run_git(workspace, "remote", "add", name, url)

    return add_urls


@pytest.fixture
def ssh_config(home):
    (home / ".ssh").mkdir()
    (home / ".ssh/config").write_text("Host Work-* \n  HostName 127.0.0.1\n")
    return home / ".ssh/config"


def get_context():
    envelope = run_command_line(DRY_RUN)
    assert_success(envelope)
    return envelope["meta"].get("context")


@needs_ssh
@pytest.mark.parametrize("url", ["git@Work-a:acme/pay.git", "ssh://Work-b:2222/acme/pay"])
def test_ssh_alias_is_resolved(add_remotes, ssh_config, url):
    add_remotes(origin=url)
    assert get_context() == {"remote": "origin", "repo": "acme/pay"}


@needs_ssh
def test_dossier_matches_through_an_ssh_alias(add_remotes, ssh_config, home):
    add_remotes(upstream="Work-a:acme/pay.git")
    write_json(home / ".toil/dossiers/pay.json", {"repos": ["127.0.0.1/acme/pay"]})
    assert assert_success(run_command_line("dossiers show"))["name"] == "pay"


@needs_ssh
def test_repository_cannot_run_a_command(add_remotes, ssh_config, workspace, home):
    ssh_config.write_text('Match exec "echo %h"\n  HostName example.com\n')
    run_git(workspace, "config", "core.sshCommand", f"touch {home}/marker")
    add_remotes(origin="git@a`>marker`:acme/pay.git", other="git@alias:acme/pay.git")
    assert_error(run_command_line(DRY_RUN), "INVALID_INPUT")
    assert not [*home.glob("marker"), *workspace.glob("marker")]


@pytest.mark.parametrize("other_remotes", [{}, {"origin": OTHER_URL}])
def test_remote_with_another_name_is_used(add_remotes, other_remotes):
    add_remotes(upstream=SSH_URL, **other_remotes)
    assert get_context() == {"remote": "upstream", "repo": "acme/pay"}


def test_origin_is_preferred(add_remotes):
    add_remotes(main=SSH_URL, origin="git@127.0.0.1:kim/pay.git")
    assert get_context() == {"remote": "origin", "repo": "kim/pay"}


def test_connection_default_is_preferred_to_a_remote_other_than_origin(add_remotes, monkeypatch):
    add_remotes(upstream=SSH_URL)
    monkeypatch.setenv("TOIL_GITEA_REPO", "kim/notes")
    assert "/kim/notes/" in assert_success(run_command_line(DRY_RUN))["requests"][0]["url"]


@pytest.mark.parametrize(
    ("url", "prefix", "replacement"),
    [("work:acme/pay", "work:", "git@127.0.0.1:"), (SSH_URL, "git@127.0.0.1:", "/srv/mirror/")],
)
def test_remote_matches_before_or_after_instead_of(
    add_remotes, workspace, url, prefix, replacement
):
    add_remotes(origin=url)
    run_git(workspace, "config", f"url.{replacement}.insteadOf", prefix)
    assert get_context() == {"remote": "origin", "repo": "acme/pay"}


@pytest.mark.parametrize(
    ("remotes", "reason"),
    [
        ({}, "has no remote"),
        ({"origin": OTHER_URL, "b": "../b"}, "b is a local path, origin is example.com/acme/pay."),
        ({"a": SSH_URL, "b": "git@127.0.0.1:kim/pay"}, "a is acme/pay, b is kim/pay."),
    ],
)
def test_missing_repo_error_includes_the_reason(add_remotes, remotes, reason):
    add_remotes(**remotes)
    message = assert_error(run_command_line(DRY_RUN), "INVALID_INPUT")["message"]
    assert message.startswith("Missing --repo.")
    assert reason in message
    assert "hunter2" not in message


def test_change_to_an_imported_dossier_is_a_warning(add_remotes, workspace):
    def write_dossier(repo):
        content = {"repos": [SSH_URL], "areas": {"gitea": {"inputs": {"repo": repo}}}}
        write_json(workspace / ".toil/dossiers/pay.json", content)

    add_remotes(origin=SSH_URL)
    write_dossier("acme/old")
    assert_success(run_command_line("dossiers import pay"))
    assert get_warning_codes(run_command_line(DRY_RUN)) == []
    write_dossier("acme/new")
    envelope = run_command_line(DRY_RUN)
    assert get_warning_codes(envelope) == ["DOSSIER_DIFFERS"]
    assert envelope["meta"]["context"]["repo"] == "acme/old"
