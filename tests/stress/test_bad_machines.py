"""Closed streams, a full disk, a read-only home, a deleted directory and concurrent processes."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support import requirements
from tests.support.interfaces import (
    TOIL_COMMAND,
    TOIL_GEN_COMMAND,
    CliResult,
    assert_error,
    assert_success,
    call_cli,
    get_warning_codes,
    list_files,
    run_process,
    write_json,
)
from tests.support.loopback import Reply

pytestmark = requirements.requires_posix
requires_dev_full = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")

WRITE_COMMAND = "dock boat create --title T --allow-write"


def limit_file_size():
    """Simulate a full disk: RLIMIT_FSIZE makes a write fail after 512 bytes."""
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (512, 512))


def run_shell(script, program=TOIL_COMMAND, *, full_disk=False):
    """Run `script` in sh, where `"$@"` expands to `program`."""
    process = subprocess.run(
        ["sh", "-c", script, "sh", *program],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=limit_file_size if full_disk else None,
    )
    assert "Traceback" not in process.stderr, process.stderr
    return CliResult(process.returncode, process.stdout, process.stderr)


@pytest.fixture
def config_path(dock_area, server, home):
    connections = {f"c{index}": {"area": "dock", "baseUrl": server.url} for index in range(20)}
    return write_json(home / ".toil" / "config.json", {"version": 1, "connections": connections})


@pytest.mark.parametrize(
    "redirection", ["2>&-", pytest.param("2>/dev/full", marks=requires_dev_full)]
)
def test_call_succeeds_when_stderr_is_unwritable(dock, redirection):
    dock.queue_responses(Reply({}, 429, {"Retry-After": 0}), {"id": 1})
    assert assert_success(run_shell(f'"$@" {WRITE_COMMAND} {redirection}').envelope) == {"id": 1}


def test_closed_stdin_is_treated_as_empty(dock):
    assert_success(run_shell('"$@" version <&-').envelope)
    assert_error(run_shell('"$@" version --input-file - <&-').envelope, "INVALID_INPUT")
    result = run_shell('"$@" mcp <&-')
    assert (result.status, result.stdout, result.stderr) == (0, "", "")


def test_closed_stdout_prints_no_traceback(dock):
    assert run_shell('"$@" version >&-').stderr == ""


@requires_dev_full
@pytest.mark.parametrize(
    "arguments", ["version", "--help", "commands --output-format table", "nothing"]
)
def test_stdout_write_error_is_reported_once_on_stderr(arguments):
    result = run_shell(f'"$@" {arguments} >/dev/full')
    assert result.status == 1
    assert result.stderr.startswith("toil: cannot write the result: No space left on device.")
    assert result.stderr.count("\n") == 1


@requires_dev_full
def test_stdout_write_error_reports_that_the_write_request_succeeded(dock):
    dock.response = {"id": 1}
    assert "succeeded" in run_shell(f'"$@" {WRITE_COMMAND} >/dev/full').stderr


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_partially_written_result_exits_with_status_1(unbuffered):
    result = run_shell(f'PYTHONUNBUFFERED={unbuffered} "$@" commands >result.json', full_disk=True)
    assert result.status == 1
    assert "cannot write the result" in result.stderr


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_non_blocking_pipe_receives_complete_result(dock, unbuffered):
    """Node.js sets O_NONBLOCK on the pipes that it shares with child processes."""
    dock.response = {"id": 1, "title": "long " * 200_000}
    read_fd, write_fd = os.pipe()
    os.set_blocking(write_fd, False)
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    with subprocess.Popen(
        [*TOIL_COMMAND, "dock", "boat", "get", "b1"], stdout=write_fd, env=environment
    ):
        os.close(write_fd)
        with os.fdopen(read_fd, "rb") as pipe:
            assert assert_success(json.load(pipe))["title"] == dock.response["title"]


@pytest.mark.parametrize("command", ["download b1", "get b1 --summary-file all.json"])
def test_full_disk_leaves_no_partial_file(dock, workspace, command):
    dock.response = {"id": 1, "title": "long " * 10_000}
    error = run_shell(f'"$@" dock boat {command}', full_disk=True).envelope["error"]
    assert "Cannot write" in error["message"]
    assert "free space" in error["fix"]
    assert list_files(workspace) == []
    assert len(dock.requests) == 1


def test_full_disk_leaves_config_unchanged(config_path):
    original_content = config_path.read_bytes()
    error = run_shell('"$@" connections writes c1 on', full_disk=True).envelope["error"]
    assert f"Cannot write {config_path}" in error["message"]
    assert config_path.read_bytes() == original_content
    assert not list(config_path.parent.glob("*.part"))


def test_truncated_audit_line_warns_and_does_not_corrupt_later_lines(home):
    call_cli("version")
    [log_path] = (home / ".toil" / "audit").iterdir()
    log_path.write_bytes(log_path.read_bytes().rjust(500))
    assert get_warning_codes(run_shell('"$@" version', full_disk=True).envelope) == ["AUDIT"]
    call_cli("connections", "list")
    assert [row["command"] for row in assert_success(call_cli("audit", "list"))] == [
        "connections list",
        "version",
    ]


@pytest.fixture
def unprivileged_command():
    """The toil command, without CAP_DAC_OVERRIDE so that file permissions also apply to root."""
    if os.geteuid() != 0:
        return TOIL_COMMAND
    return [
        requirements.find_program("setpriv"),
        "--bounding-set=-dac_override",
        "--inh-caps=-all",
        *TOIL_COMMAND,
    ]


def test_read_only_home_fails_only_commands_that_write_to_it(
    config_path, home, unprivileged_command
):
    original_content = config_path.read_bytes()
    for directory in (config_path.parent, home):
        directory.chmod(0o500)
    envelope = run_shell('"$@" connections list', unprivileged_command).envelope
    assert (len(assert_success(envelope)), get_warning_codes(envelope)) == (20, ["AUDIT"])
    for command in ("connections writes c1 on", "dossiers init pay", "skill install"):
        error = run_shell(f'"$@" {command}', unprivileged_command).envelope["error"]
        assert error["message"].startswith("Cannot write"), error
    assert config_path.read_bytes() == original_content


def test_deleted_working_directory_fails_unless_workspace_is_passed(dock, workspace):
    script = f'mkdir gone; cd gone; rmdir ../gone; "$@" {WRITE_COMMAND}'
    assert (
        "working directory" in assert_error(run_shell(script).envelope, "NOT_CONFIGURED")["message"]
    )
    assert dock.requests == []
    dock.response = {"id": 1}
    assert assert_success(run_shell(f"{script} --workspace {workspace}").envelope) == {"id": 1}


def test_concurrent_downloads_with_same_name_use_separate_files(dock, workspace):
    def stream_body():
        yield b"first half, "
        requirements.wait_until(
            lambda: len(list(workspace.glob("downloads/*"))) >= 2, "both downloads to start"
        )
        yield b"second half"

    dock.response = lambda request: Reply(stream_body())
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda _: run_process("dock", "boat", "download", "b1"), range(2)))
    saved_paths = {assert_success(result.envelope)["file"] for result in results}
    assert [Path(path).read_bytes() for path in saved_paths] == [b"first half, second half"] * 2


def test_build_on_full_disk_leaves_area_unchanged(dock_root):
    result = run_shell(f'"$@" build --root {dock_root}', TOIL_GEN_COMMAND, full_disk=True)
    assert (result.status, result.stderr.count("\n")) == (1, 1)
    assert run_shell(f'"$@" build --check --root {dock_root}', TOIL_GEN_COMMAND).status == 0
