"""Measure how many operations `toil-gen add` turns into commands, and its time and memory.

    python benchmarks/generator.py DIRECTORY [--stock FILE] [--scale FILE]

DIRECTORY contains OpenAPI documents, which may be gzipped. `--stock` also passes FILE to the
unmodified openapi-python-client, with its formatting. `--scale` builds FILE, and a document ten
times its size. Times are the CPU seconds of the process and its children, including ruff.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from toil_generator.documents.loader import read_document
from toil_generator.documents.normalize import HTTP_METHODS

SCRIPTS_DIRECTORY = Path(sys.executable).parent
AREA = "bench"


@dataclass
class Measurement:
    seconds: float
    megabytes: float
    lines: int
    commands: int = 0


def measure_process(command: list[Any], output: Path) -> Measurement:
    environment = os.environ | {"PATH": f"{SCRIPTS_DIRECTORY}{os.pathsep}{os.environ['PATH']}"}
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, stdout=log, stderr=log, env=environment)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{command} failed:\n{log.read().decode()[-2000:]}")
    files = [path for path in output.rglob("*") if path.suffix in (".py", ".json")]
    lines = sum(path.read_bytes().count(b"\n") for path in files)
    return Measurement(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, lines)


def measure_add(document: Path) -> Measurement:
    with tempfile.TemporaryDirectory() as root:
        areas = Path(root, "generated", "toil_generated")
        run = measure_process(
            [SCRIPTS_DIRECTORY / "toil-gen", "add", AREA, document, "--root", root], areas
        )
        run.commands = len(json.loads((areas / AREA / "area.json").read_bytes())["commands"])
        modules = [f"{AREA}.{path.stem}" for path in (areas / AREA).glob("[!_]*.py")]
        subprocess.run(
            [sys.executable, "-c", f"import {', '.join(modules)}"], cwd=areas, check=True
        )
        return run


def count_operations(document: dict[str, Any]) -> int:
    """Count the operations of `document` independently of the generator."""
    items = [*document["paths"].values(), *document.get("x-ms-paths", {}).values()]
    return sum(key in HTTP_METHODS for item in items for key in item)


def report_documents(directory: Path) -> None:
    print("| Document | Operations | Commands | CPU s | Generated lines |")
    print("| --- | ---: | ---: | ---: | ---: |")
    totals = [0.0] * 4
    for path in sorted(directory.iterdir()):
        document = read_document(str(path))
        if isinstance(document, dict) and "paths" in document:
            run = measure_add(path)
            figures = [count_operations(document), run.commands, run.seconds, run.lines]
            totals = [total + figure for total, figure in zip(totals, figures, strict=True)]
            print(format_row(path.name.partition(".")[0], figures), flush=True)
    print(format_row("all", totals))


def format_row(name: str, figures: list[float]) -> str:
    return "| {} | {:,.0f} | {:,.0f} | {:.1f} | {:,.0f} |".format(name, *figures)


def compare_with_stock(path: Path, temporary_directory: Path) -> None:
    document_path = temporary_directory / "stock.json"
    write_json_in_subprocess(path, document_path)
    settings = temporary_directory / "settings.json"
    # Its default formatting steps, with errors ignored because it writes unparsable files.
    hooks = ["ruff check . --fix-only --extend-select=I || true", "ruff format . || true"]
    settings.write_text(json.dumps({"literal_enums": True, "post_hooks": hooks}))
    options = ["--path", document_path, "--config", settings, "--meta", "none"]
    command = [SCRIPTS_DIRECTORY / "openapi-python-client", "generate", *options]
    stock = measure_process(
        [*command, "--output-path", temporary_directory / "stock"], temporary_directory / "stock"
    )
    report_comparison(
        f"{path.name}: openapi-python-client", stock, "toil-gen", measure_add(document_path)
    )


def compare_sizes(path: Path, temporary_directory: Path) -> None:
    runs = []
    for copies in (1, 10):
        target = temporary_directory / f"{copies}.json"
        write_json_in_subprocess(path, target, copies)
        runs.append(measure_add(target))
    report_comparison(f"{path.name}: once", runs[0], "ten times", runs[1])


def write_json_in_subprocess(source: Path, target: Path, copies: int = 0) -> None:
    """Keep this process small, since on Linux a child's peak memory starts at its parent's."""
    with ProcessPoolExecutor(1) as pool:
        pool.submit(write_json, source, target, copies).result()


def write_json(source: Path, target: Path, copies: int) -> None:
    document = read_document(str(source))
    target.write_text(json.dumps(replicate_document(document, copies) if copies else document))


def replicate_document(document: dict[str, Any], copies: int) -> dict[str, Any]:
    """Return `copies` of an OpenAPI 3 `document` as one, with distinct paths and schemas."""
    result = {**document, "paths": {}, "components": {**document["components"], "schemas": {}}}
    parts = json.dumps([document["paths"], document["components"]["schemas"]])
    for letter in "ABCDEFGHIJ"[:copies]:
        paths, schemas = json.loads(parts.replace("/schemas/", f"/schemas/{letter}"))
        result["paths"] |= {f"/part{letter.lower()}{key}": item for key, item in paths.items()}
        result["components"]["schemas"] |= {letter + key: item for key, item in schemas.items()}
    return result


def report_comparison(
    first_name: str, first: Measurement, second_name: str, second: Measurement
) -> None:
    print()
    for name, run in ((first_name, first), (second_name, second)):
        print(f"{name}: {run.seconds:.1f} s, {run.megabytes:.0f} MB, {run.lines:,} lines")
    print(
        f"ratios: time {second.seconds / first.seconds:.2f}, "
        f"memory {second.megabytes / first.megabytes:.2f}, lines {second.lines / first.lines:.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, nargs="?")
    parser.add_argument("--stock", type=Path)
    parser.add_argument("--scale", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary_directory:
        if arguments.scale:
            compare_sizes(arguments.scale, Path(temporary_directory))
        if arguments.stock:
            compare_with_stock(arguments.stock, Path(temporary_directory))
    if arguments.directory:
        report_documents(arguments.directory)


if __name__ == "__main__":
    main()
