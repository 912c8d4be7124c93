"""Finds and runs external test dependencies. A test that lacks one is skipped with a reason."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

NOBODY_UID = 65534
_ORIGINAL_ENVIRONMENT = dict(os.environ)

requires_posix = pytest.mark.skipif(
    os.name != "posix", reason="needs signals, terminals or a POSIX shell"
)


def _require_directory(variable, description):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set to a directory of {description}")
    return Path(os.environ[variable])


def get_vendor_document(name):
    return _require_directory("TOIL_TEST_SPECS", "vendors' documents") / name


def get_node_modules():
    return _require_directory("TOIL_TEST_NODE_MODULES", "npm packages")


def get_installer_environment():
    if not os.environ.get("TOIL_TEST_INSTALLS"):
        pytest.skip("TOIL_TEST_INSTALLS is not set, and this test installs packages")
    return _ORIGINAL_ENVIRONMENT


def find_program(name):
    extra_directories = os.environ.get("TOIL_TEST_PROGRAMS", "").split(os.pathsep)
    path = shutil.which(
        name, path=os.pathsep.join(filter(None, [*extra_directories, os.environ["PATH"]]))
    )
    if path is None:
        pytest.skip(f"{name} is not on PATH or in TOIL_TEST_PROGRAMS")
    return path


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def drop_privileges(directory):
    """Return subprocess options for a server that cannot run as root.

    Under root, the options select the user nobody, who becomes the owner of `directory`.
    """
    if not hasattr(os, "geteuid") or os.geteuid() != 0:
        return {}
    for path in [directory, *directory.rglob("*")]:
        os.chown(path, NOBODY_UID, NOBODY_UID)
    return {"user": NOBODY_UID, "group": NOBODY_UID, "extra_groups": []}


@contextmanager
def run_in_background(command, log_path, **options):
    """Run `command` with its output in `log_path`, and kill it when the block exits."""
    with log_path.open("wb") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, **options)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def wait_until(condition, description, timeout_seconds=60):
    """Poll `condition` until it is true. `description` names it in the timeout message."""
    deadline = time.monotonic() + timeout_seconds
    while not condition():
        assert time.monotonic() < deadline, (
            f"Timed out after {timeout_seconds}s waiting for {description}."
        )
        time.sleep(0.02)


def is_healthy(url, **options):
    try:
        return httpx.get(url, trust_env=False, **options).is_success
    except httpx.TransportError:
        return False
