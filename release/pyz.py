"""Build toil.pyz: the CLI and what it needs, as one file of pure Python.

python release/pyz.py dist/toil.pyz
"""

import compileall
import py_compile
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipapp
from importlib.metadata import distributions
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

MCP_DEPENDENCIES = ("mcp", "httpx2")
# These are native, or serve only what is native. toil uses them where they are installed.
EXCLUDED_PACKAGES = {"anyio", "cffi", "cryptography", "jeepney", "pycparser", "secretstorage"}
# pip would install these only on Windows, or only on Python 3.11.
CONDITIONAL_DEPENDENCIES = [
    "backports.tarfile",
    "colorama",
    "importlib-metadata",
    "lazy-importer",
    "pywin32-ctypes",
]


def install_packages(directory: Path) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    requirements = [
        requirement
        for requirement in project["dependencies"]
        if not requirement.startswith(MCP_DEPENDENCIES)
    ]
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-compile", "--target", str(directory)]
    pip += ["-c", str(ROOT / "constraints.txt")]
    subprocess.run([*pip, *requirements, *CONDITIONAL_DEPENDENCIES], check=True)
    subprocess.run([*pip, "--no-deps", "--upgrade", str(ROOT)], check=True)


def remove_excluded_files(directory: Path) -> None:
    excluded_names = {"bin", "toil_generator", "_yaml"}
    for distribution in distributions(path=[str(directory)]):
        if distribution.name.lower() in EXCLUDED_PACKAGES:
            excluded_names |= {
                path.parts[0] for path in distribution.files or () if path.parts[0] != ".."
            }
    for path in (directory / name for name in excluded_names if (directory / name).exists()):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    # PyYAML's extension module is optional.
    for path in directory.glob("yaml/_yaml.*"):
        path.unlink()
    # Licences are retained. These files contain the build directory's path.
    for name in ("direct_url.json", "RECORD"):
        for path in directory.glob(f"*.dist-info/{name}"):
            path.unlink()


def build_archive(target: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        install_packages(directory)
        remove_excluded_files(directory)
        # Python caches no bytecode for an archive. Another Python version ignores these files.
        unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
        compileall.compile_dir(
            directory, quiet=1, legacy=True, stripdir=name, invalidation_mode=unchecked
        )
        target.parent.mkdir(parents=True, exist_ok=True)
        zipapp.create_archive(
            directory, target, "/usr/bin/env python3", "toil.cli:main", compressed=True
        )


if __name__ == "__main__":
    build_archive(Path(sys.argv[1]))
