"""Every task. `./dev <task> [arguments]` runs one, in the environment that `dev` made."""

import hashlib
import sys
import tempfile
from pathlib import Path

import nox

nox.options.default_venv_backend = "none"

PYTHON = sys.executable
CONSTRAINTS = Path("constraints.txt")
PROJECT = nox.project.load_toml("pyproject.toml")
REQUIREMENTS = ["-e", ".[gen]", *nox.project.dependency_groups(PROJECT, "test", "lint")]


def install_project(session: nox.Session) -> None:
    """Install the project, unless nothing has changed since the last time."""
    expected_hash = hashlib.sha256(CONSTRAINTS.read_bytes() + repr(PROJECT).encode()).hexdigest()
    stamp = Path(sys.prefix, "installed")
    if not stamp.exists() or stamp.read_text() != expected_hash:
        session.run(PYTHON, "-m", "pip", "install", "-q", "-c", CONSTRAINTS, *REQUIREMENTS)
        stamp.write_text(expected_hash)


def run_tool(session: nox.Session, name: str, *arguments: str) -> None:
    program = f"{name}.exe" if sys.platform == "win32" else name
    session.run(Path(PYTHON).with_name(program), *arguments)


@nox.session
def tour(session: nox.Session) -> None:
    """Generate an area for an example service, and call it through the CLI and MCP."""
    install_project(session)
    session.run(PYTHON, "docs/tour/tour.py")


@nox.session
def test(session: nox.Session) -> None:
    """Run the tests. Arguments go to pytest."""
    install_project(session)
    run_tool(session, "pytest", *(session.posargs or ["--numprocesses=auto", "--dist=loadfile"]))


@nox.session
def lint(session: nox.Session) -> None:
    """Check style, types, layers, and that the generated code is current."""
    install_project(session)
    run_tool(session, "ruff", "check", ".", "dev")
    run_tool(session, "ruff", "format", "--check", ".", "dev")
    run_tool(session, "mypy")
    run_tool(session, "lint-imports")
    run_tool(session, "toil-gen", "build", "--check")


@nox.session
def gen(session: nox.Session) -> None:
    """Run toil-gen on this checkout."""
    install_project(session)
    run_tool(session, "toil-gen", *session.posargs)


@nox.session
def bench(session: nox.Session) -> None:
    """Run a benchmark from benchmarks/, by default peers."""
    install_project(session)
    name, *arguments = session.posargs or ["peers"]
    session.run(PYTHON, "-m", f"benchmarks.{name}", *arguments)


@nox.session
def docs(session: nox.Session) -> None:
    """Regenerate docs/areas.md from the registry."""
    install_project(session)
    session.run(PYTHON, "release/areas_page.py")


@nox.session
def pyz(session: nox.Session) -> None:
    """Build dist/toil.pyz."""
    session.run(PYTHON, "release/pyz.py", "dist/toil.pyz")


@nox.session
def dist(session: nox.Session) -> None:
    """Build a release's files in dist/: the wheel, the source archive and toil.pyz."""
    install_project(session)
    session.run(PYTHON, "-m", "build")
    session.notify("pyz")


@nox.session
def pin(session: nox.Session) -> None:
    """Rewrite constraints.txt with the newest compatible versions."""
    with tempfile.TemporaryDirectory() as directory:
        session.run(PYTHON, "-m", "venv", "--without-pip", directory)
        pip = [PYTHON, "-m", "pip", "--python", directory]
        session.run(*pip, "install", "-q", "nox", *REQUIREMENTS)
        pins = session.run(*pip, "freeze", "--exclude-editable", silent=True, stderr=None)
    CONSTRAINTS.write_text(f"# Written by `./dev pin`.\n{pins}")
