"""Each installation method, used outside the checkout against a real Gitea."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from mcp import StdioServerParameters

from tests.support.examples import ROOT
from tests.support.interfaces import assert_error, assert_success, call_cli, open_mcp_session
from tests.support.secret_service import start_secret_service
from tests.support.virtualenvs import create_virtualenv, run_for_envelope, run_installer

pytestmark = pytest.mark.real

PYZ_PACKAGES = set(
    "toil toil_generated __main__ backports certifi click colorama fastjsonschema "
    "filelock h11 httpcore httpx idna importlib_metadata jaraco jmespath keyring "
    "markdown_it mdurl more_itertools lazy_importer toon_format "
    "truststore typing_extensions win32ctypes yaml zipp ".split()
)


def assert_cli_and_mcp_work(*toil_command):
    for cli_arguments in (["commands"], ["skill", "show", "core"], ["gitea", "repo", "list"]):
        expected = assert_success(call_cli(*cli_arguments))
        assert assert_success(run_for_envelope(*toil_command, *cli_arguments)) == expected
    command, *arguments = map(str, toil_command)
    server = StdioServerParameters(command=command, args=[*arguments, "mcp"], env=dict(os.environ))
    with open_mcp_session(server) as session:
        assert session.call_tool("gitea_repo_list") == call_cli("gitea", "repo", "list")


def assert_generator_works(scripts_directory, gitea):
    subprocess.run(
        [scripts_directory / "toil-gen", "add", "forge", f"{gitea.url}/swagger.v1.json"], check=True
    )
    variables = {"TOIL_FORGE_BASE_URL": f"{gitea.url}/api/v1", "TOIL_FORGE_TOKEN": gitea.token}
    envelope = run_for_envelope(
        scripts_directory / "toil", "forge", "api", "read", "/user", env=os.environ | variables
    )
    assert assert_success(envelope)["login"] == gitea.user


def test_wheel_runs_cli_and_mcp_and_gen_extra_adds_generator(gitea, tmp_path):
    run_installer("-m", "build", "--outdir", tmp_path, ROOT)
    [wheel] = tmp_path.glob("toil_mcp-*-py3-none-any.whl")
    scripts_directory = create_virtualenv(tmp_path / "venv", wheel)
    assert_cli_and_mcp_work(scripts_directory / "toil")
    without_extra = subprocess.run(
        [scripts_directory / "toil-gen", "build"], capture_output=True, text=True
    )
    assert "[gen]" in without_extra.stderr

    assert_generator_works(create_virtualenv(tmp_path / "venv", f"{wheel}[gen]"), gitea)
    # The environment has no test dependencies.
    document = ROOT / "tests/generator/documents/harbour.yaml"
    for arguments in (
        ["add", "harbour", document],
        ["test", "harbour", "--update-snapshots"],
        ["package", "harbour", "--output", "dist"],
    ):
        subprocess.run([scripts_directory / "toil-gen", *arguments], check=True)


def test_install_from_git_url_runs_cli_mcp_and_generator(gitea, tmp_path):
    # Older versions of pip reject a URL without a host.
    url = ROOT.as_uri().replace("file://", "git+file://localhost")
    scripts_directory = create_virtualenv(tmp_path / "venv", f"toil-mcp[gen] @ {url}")
    assert_cli_and_mcp_work(scripts_directory / "toil")
    assert_generator_works(scripts_directory, gitea)


@pytest.fixture(scope="module")
def pyz(tmp_path_factory):
    target = tmp_path_factory.mktemp("pyz") / "toil.pyz"
    run_installer(ROOT / "release" / "pyz.py", target)
    return target


def test_pyz_contains_only_expected_pure_python_packages(pyz):
    with zipfile.ZipFile(pyz) as archive:
        names = [Path(member.filename) for member in archive.infolist() if not member.is_dir()]
        magic_numbers = {archive.read(name.as_posix())[:4] for name in names}
    code_paths = [name for name in names if not name.parts[0].endswith(".dist-info")]
    assert {name.parts[0].partition(".")[0] for name in code_paths} == PYZ_PACKAGES
    assert not {name.suffix for name in names} & {".so", ".pyd", ".dll", ".dylib", ".exe"}
    assert not magic_numbers & {b"\x7fELF", b"MZ\x90\x00", b"\xcf\xfa\xed\xfe"}


def test_pyz_runs_without_packages_and_reports_missing_ones(
    pyz, gitea, dock, tmp_path, monkeypatch
):
    toil_command = [create_virtualenv(tmp_path / "bare") / "python", pyz]
    list_arguments = ["gitea", "repo", "list", "--output-format", "toon"]
    assert run_for_envelope(*toil_command, *list_arguments) == call_cli(*list_arguments)
    assert_success(run_for_envelope(*toil_command, "dock", "boat", "get", "b1"))
    assert assert_success(run_for_envelope(*toil_command, "find", "close", "a", "ticket"))
    error = assert_error(run_for_envelope(*toil_command, "mcp"), "UNSUPPORTED")
    assert "pip install 'mcp" in error["fix"]
    if sys.platform == "linux":
        monkeypatch.delenv("PYTHON_KEYRING_BACKEND")
        add_arguments = ["connections", "add", "work", "--area", "gitea", "--base-url", gitea.url]
        envelope = run_for_envelope(
            *toil_command, *add_arguments, "--token-stdin", input=gitea.token.encode()
        )
        assert "pip install secretstorage" in assert_error(envelope, "CREDENTIAL_STORE")["message"]


def test_pyz_serves_mcp_and_stores_tokens_with_optional_packages(pyz, gitea, tmp_path, monkeypatch):
    toil_command = [create_virtualenv(tmp_path / "venv", "mcp", "secretstorage") / "python", pyz]
    assert_cli_and_mcp_work(*toil_command)
    monkeypatch.delenv("PYTHON_KEYRING_BACKEND")
    with start_secret_service() as bus_variables:
        add_arguments = ["connections", "add", "work", "--area", "gitea", "--base-url", gitea.url]
        options = {"input": gitea.token.encode(), "env": os.environ | bus_variables}
        assert_success(run_for_envelope(*toil_command, *add_arguments, "--token-stdin", **options))
