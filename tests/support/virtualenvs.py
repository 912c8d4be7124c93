"""Installs packages into new virtual environments, and runs their programs."""

import json
import os
import subprocess
import sys

from tests.support import requirements
from tests.support.examples import ROOT


def run_installer(*arguments):
    """Run Python in the original environment, because pip may need its index or proxy settings."""
    subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=requirements.get_installer_environment(),
        check=True,
    )


def create_virtualenv(directory, *packages):
    run_installer("-m", "venv", "--without-pip", directory)
    if packages:
        constraints = ["-c", ROOT / "constraints.txt"]
        run_installer("-m", "pip", "--python", directory, "install", "-q", *constraints, *packages)
    return directory / ("Scripts" if os.name == "nt" else "bin")


def run_for_envelope(*command, **options):
    process = subprocess.run(command, capture_output=True, **options)
    return json.loads(process.stdout or process.stderr)
