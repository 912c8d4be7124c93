"""Gitea's generated SDK, installed in an environment without toil, against a real Gitea."""

import subprocess

import pytest

from tests.integration.gitea_setup import Repo
from tests.integration.test_shipping import create_virtualenv
from tests.support.examples import ROOT
from toil_generator.cli import run

pytestmark = pytest.mark.real

PROGRAM = """
import asyncio, importlib.util, sys
from gitea_sdk import AuthenticatedClient
from gitea_sdk.api.issue import issue_create_issue, issue_list_issues
from gitea_sdk.models import CreateIssueOption

assert importlib.util.find_spec("toil") is None
url, token, owner, repo = sys.argv[1:]
client = AuthenticatedClient(base_url=f"{url}/api/v1", token=token)
for title in ("First", "Second"):
    issue_create_issue.sync(owner, repo, client=client, body=CreateIssueOption(title=title))
issues = issue_list_issues.sync(owner, repo, client=client, state="open")
page = asyncio.run(issue_list_issues.asyncio(owner, repo, client=client, limit=1, page=2))
print(*(f"{issue.number}:{issue.title}:{issue.user.login}" for issue in issues + page))
"""


def test_sdk_lists_issues_without_toil(gitea, tmp_path):
    assert run(["sdk", "gitea", "--output", str(tmp_path / "sdk"), "--root", str(ROOT)]) == 0
    scripts_directory = create_virtualenv(tmp_path / "venv", tmp_path / "sdk")
    owner, repo = Repo("sdk").name.split("/")

    process = subprocess.run(
        [scripts_directory / "python", "-I", "-c", PROGRAM, gitea.url, gitea.token, owner, repo],
        capture_output=True,
        text=True,
    )

    expected = [f"2:Second:{gitea.user}", f"1:First:{gitea.user}", f"1:First:{gitea.user}"]
    assert process.stdout.split() == expected, process.stderr
