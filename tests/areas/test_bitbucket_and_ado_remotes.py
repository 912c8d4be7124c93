"""The default of `--repo`, for each remote URL format of Bitbucket and Azure DevOps."""

import re
from types import SimpleNamespace

import pytest

from tests.support.git import create_repository
from tests.support.interfaces import call_cli
from toil.config.git import parse_remote
from toil.registry.loader import AreaRegistry

CLOUD, DATA_CENTER = "https://bitbucket.org", "https://git.example.com/bitbucket"
AZURE, LEGACY_AZURE = "https://dev.azure.com/acme", "https://acme.visualstudio.com"
SERVER = "https://tfs.example.com/tfs/Main"

CASES = [
    ("bitbucket", CLOUD, "https://ana@bitbucket.org/acme/pay.git", "acme/pay"),
    ("bitbucket", CLOUD, "git@bitbucket.org:acme/pay.git", "acme/pay"),
    ("bitbucket", CLOUD, "ssh://git@altssh.bitbucket.org:443/acme/pay.git", "acme/pay"),
    ("bitbucket", CLOUD, "git@github.com:acme/pay.git", None),
    (
        "bitbucket",
        DATA_CENTER,
        "https://ana@git.example.com/bitbucket/scm/acme/pay.git",
        "acme/pay",
    ),
    ("bitbucket", DATA_CENTER, "https://git.example.com/bitbucket/scm/~ana/pay.git", "~ana/pay"),
    ("bitbucket", DATA_CENTER, "ssh://git@git.example.com:7999/acme/pay.git", "acme/pay"),
    ("bitbucket", DATA_CENTER, "ssh://git@git.example.com:7999/scm/pay.git", "scm/pay"),
    *(
        ("ado", base_url, remote, repo)
        for base_url in (AZURE, LEGACY_AZURE)
        for remote, repo in {
            "https://acme@dev.azure.com/acme/Pay/_git/api": "Pay/api",
            "https://dev.azure.com/Acme/Pay%20Team/_git/api": "Pay Team/api",
            "https://dev.azure.com/acme/_git/Pay": "Pay/Pay",
            "git@ssh.dev.azure.com:v3/acme/Pay%20Team/api": "Pay Team/api",
            "https://acme.visualstudio.com/Pay/_git/api": "Pay/api",
            "https://acme.visualstudio.com/DefaultCollection/Pay/_git/api": "Pay/api",
            "acme@vs-ssh.visualstudio.com:v3/acme/Pay/api": "Pay/api",
            "https://dev.azure.com/other/Pay/_git/api": None,
            "git@ssh.dev.azure.com:v3/other/Pay/api": None,
            "https://other.visualstudio.com/Pay/_git/api": None,
            "git@github.com:acme/api.git": None,
        }.items()
    ),
    ("ado", SERVER, "https://tfs.example.com/tfs/Main/Pay/_git/api", "Pay/api"),
    ("ado", SERVER, "ssh://tfs.example.com:22/tfs/Main/Pay/_git/api", "Pay/api"),
    ("ado", SERVER, "ssh://tfs.example.com:22/tfs/Other/Pay/_git/api", None),
]


@pytest.mark.parametrize(("name", "base_url", "remote", "repo"), CASES)
def test_repo_is_parsed_from_each_remote_url_format(name, base_url, remote, repo):
    """This calls the hook directly, so that no connection to a vendor's host is configured."""
    area = AreaRegistry(list).get_area(name)
    services = area.info.services
    service = services.get("cloud" if base_url == CLOUD else "server") or services["default"]
    path = area.hooks.remote_path(SimpleNamespace(base_url=base_url), parse_remote(remote))
    match = re.fullmatch(service.remote["repo"], path or "")
    assert (match and "/".join(filter(None, match.groups()))) == repo


@pytest.mark.parametrize(
    ("name", "remote", "expected_path"),
    [
        ("bitbucket", "scm/acme/pay.git", "rest/api/latest/projects/acme/repos/pay/branches"),
        ("ado", "Pay%20Team/_git/api", "Pay%20Team/_apis/git/repositories/api/refs"),
    ],
)
def test_repo_defaults_to_the_git_remote(server, connect, workspace, name, remote, expected_path):
    connect(name, f"{server.url}/code")
    create_repository(workspace, origin=f"{server.url}/code/{remote}")
    assert call_cli(name, "branch", "list")["meta"]["context"]["remote"] == "origin"
    assert server.requests[0].path == f"/code/{expected_path}"
