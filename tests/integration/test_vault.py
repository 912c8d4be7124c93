"""A third-party service as a team's own area: added, tested, packaged, installed and used."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import StdioServerParameters

from tests.support import requirements
from tests.support.examples import ROOT
from tests.support.interfaces import TOKEN, assert_error, assert_success, open_mcp_session
from tests.support.virtualenvs import create_virtualenv, run_for_envelope
from toil.extension import REDACTION_MASK
from toil_generator.cli import run as toil_gen

pytestmark = pytest.mark.real

CURATED_FILES = Path(__file__).parent / "vault"
TYPED_PROGRAM = """
import toil
from toil_generated.vault import note

note.kv_v2_read(toil.connect("vault"), 1)
"""


@pytest.fixture
def vault_url(tmp_path):
    """The URL of an in-memory Vault on the loopback interface, whose root token is `TOKEN`."""
    address = f"127.0.0.1:{requirements.find_free_port()}"
    config_path = tmp_path / "vault.hcl"
    # Without a `telemetry` block, Vault exports no metrics.
    config_path.write_text(
        f'cluster_addr = "https://127.0.0.1:{requirements.find_free_port()}"\n'
        "disable_clustering = true\n"
    )
    command = [
        *(requirements.find_program("vault"), "server", "-dev", "-dev-no-store-token"),
        *(f"-config={config_path}", f"-dev-listen-address={address}"),
        f"-dev-root-token-id={TOKEN}",
    ]
    variables = {"HOME": str(tmp_path), "CHECKPOINT_DISABLE": "1", "OPTOUT_LICENSE_REPORTING": "1"}
    with requirements.run_in_background(command, tmp_path / "vault.log", env=variables):
        url = f"http://{address}"
        headers = {"X-Vault-Token": TOKEN}
        requirements.wait_until(
            lambda: requirements.is_healthy(f"{url}/v1/secret/config", headers=headers), "Vault"
        )
        yield url


def build_wheel(vault_url, root, output_directory, monkeypatch):
    """Draft the area in `root`, curate it, test it, and return its wheel in `output_directory`."""

    def run_generator(*arguments):
        return toil_gen([*arguments, "--root", str(root)])

    # Vault lists only the paths that the token may use, so an anonymous document has none.
    document_url = f"{vault_url}/v1/sys/internal/specs/openapi"
    add_arguments = ["add", "vault", document_url, "--include", "/secret/data"]
    assert run_generator(*add_arguments) == 1
    monkeypatch.setenv("TOIL_VAULT_BASE_URL", vault_url)
    monkeypatch.setenv("TOIL_VAULT_TOKEN", TOKEN)
    assert run_generator(*add_arguments) == 0
    assert run_generator("test", "--update-snapshots") == 0

    monkeypatch.syspath_prepend(shutil.copytree(CURATED_FILES, root / "code"))
    overlay_text = (CURATED_FILES / "overlay.yaml").read_text(encoding="utf-8")
    (root / "specs/vault/overlay.yaml").write_text(
        overlay_text.replace("DOCUMENT_URL", document_url)
    )
    assert run_generator("update", "--connection", "vault") == 0
    assert run_generator("test") == 1
    assert run_generator("test", "--update-snapshots") == 0
    assert run_generator("test") == 0
    assert run_generator("package", "vault", "--output", str(output_directory)) == 0
    [wheel] = output_directory.iterdir()
    return wheel


def test_packaged_area_works_in_a_clean_environment(vault_url, tmp_path, monkeypatch):
    requirements.get_installer_environment()
    wheel = build_wheel(vault_url, tmp_path / "root", tmp_path / "dist", monkeypatch)
    shutil.rmtree(tmp_path / "root")
    scripts_directory = create_virtualenv(tmp_path / "venv", "--no-compile", ROOT, wheel)
    toil_program = scripts_directory / "toil"

    def run_note_command(*arguments):
        return run_for_envelope(toil_program, "vault", "note", *arguments)

    set_arguments = ["set", "team/rota", "--data", '{"day": "Monday"}', "--allow-write"]
    assert_error(run_note_command(*set_arguments), "WRITE_DISABLED")
    monkeypatch.setenv("TOIL_VAULT_WRITES", "true")
    assert assert_success(run_note_command(*set_arguments)) == {"version": 1}
    assert_error(run_note_command("get", "team/absent"), "NOT_FOUND")

    server = StdioServerParameters(command=str(toil_program), args=["mcp"], env=dict(os.environ))
    with open_mcp_session(server) as session:
        assert "vault_note_copy" in session.list_tools()
        for tool, inputs in [
            ("vault_note_copy", {"path": "team/rota", "destination": "team/backup"}),
            ("vault_note_set", {"path": "team/door", "data": {"pin": "1234"}}),
        ]:
            assert assert_success(session.call_tool(tool, allowWrite=True, **inputs))
        door_envelope = session.call_tool("vault_note_get", path="team/door")
    assert assert_success(door_envelope) == {"pin": REDACTION_MASK}
    assert assert_success(run_note_command("get", "team/backup")) == {"day": "Monday"}
    assert assert_success(run_note_command("list", "team")) == ["backup", "door", "rota"]

    python_option = f"--python-executable={scripts_directory / 'python'}"
    mypy_command = [sys.executable, "-m", "mypy", python_option, "-c", TYPED_PROGRAM]
    mypy_output = subprocess.run(mypy_command, capture_output=True, text=True).stdout
    assert 'Argument 2 to "kv_v2_read" has incompatible type "int"' in mypy_output
    assert "Found 1 error" in mypy_output
