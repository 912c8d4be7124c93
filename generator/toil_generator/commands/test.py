"""`toil-gen test`: runs an area's examples, and compares the area with its snapshots."""

import runpy
import sys
from pathlib import Path
from typing import Any
from unittest import mock

import toil_generated
from toil._internal.naming import to_tool_name
from toil.registry.loader import list_bundled_area_names
from toil_generator.commands.build import build_area
from toil_generator.commands.output import print_line, run_for_each_area
from toil_generator.diagnostics import GeneratorError
from toil_generator.project import Project, encode_file_text, format_path
from toil_generator.testing.parity import format_diff
from toil_generator.testing.runner import run_area_tests

_TEST_DATA_NAMES = ("RESPONSES", "CONNECTION", "FILES")


def check_areas(project: Project, selected_area: str | None, *, update_snapshots: bool) -> int:
    """Test `selected_area`, or every area of `project`, and return the exit status.

    With `update_snapshots`, the snapshots of an area whose examples pass are rewritten.
    """
    return run_for_each_area(
        project.list_areas(selected_area), lambda area: _check_area(project, area, update_snapshots)
    )


def _check_area(project: Project, area: str, update_snapshots: bool) -> None:
    build = build_area(project, area)
    build.require_current_files()
    if area in list_bundled_area_names() and not project.generated_directory.samefile(
        toil_generated.__path__[0]
    ):
        raise GeneratorError(
            f"`{area}` is distributed with toil, so use the toil-gen of {project.root}."
        )
    test_data_path = project.root / "tests" / "vendors" / f"{to_tool_name(area)}.py"
    result = run_area_tests(build, _load_test_data(project, test_data_path))
    for command_name in result.untested_commands:
        print_line(f"warning: `{command_name}` has no example to run.", to_stderr=True)
    for failure in result.example_failures + result.tool_failures:
        print_line(f"FAILED {failure}")
    if result.example_failures:
        raise GeneratorError(
            f"{area}: {len(result.example_failures)} of {result.example_count} examples failed. "
            "Correct the overlay or, if a command needs a particular response, add it to "
            f"RESPONSES in {format_path(test_data_path)}."
        )
    has_differences = False
    for name, path in _get_snapshot_paths(project, area).items():
        has_differences |= _check_snapshot(path, result.snapshots[name], update_snapshots)
    if has_differences:
        raise GeneratorError(
            f"{area}: the snapshots do not match. If the changes are intended, run "
            f"`toil-gen test {area} --update-snapshots`."
        )
    if result.tool_failures:
        raise GeneratorError(f"{area}: its tools failed a check.")
    print_line(f"{area}: {result.example_count} examples passed, {result.token_count} tokens")


def _load_test_data(project: Project, path: Path) -> dict[str, Any]:
    """Run the test data module at `path`, if it exists, and return its definitions."""
    if not path.is_file():
        return {}
    try:
        with mock.patch("sys.path", [str(project.root), *sys.path]):
            definitions = runpy.run_path(str(path))
    except Exception as error:
        raise GeneratorError(f"{format_path(path)} cannot be loaded: {error!r}") from None
    for name in _TEST_DATA_NAMES:
        if not isinstance(value := definitions.get(name, {}), dict):
            raise GeneratorError(f"{format_path(path)}: {name} must be a dict, not {value!r}.")
    for key in definitions.get("RESPONSES", {}):
        method, _, pattern = str(key).partition(" ")
        if not (method.isupper() and pattern):
            raise GeneratorError(
                f"{format_path(path)}: a key of RESPONSES must be `METHOD regex`, not {key!r}."
            )
    return definitions


def _get_snapshot_paths(project: Project, area: str) -> dict[str, Path]:
    if area in list_bundled_area_names():
        # toil's own checkout shares these files with its contract tests.
        directory = project.root / "tests" / "contract" / "__snapshots__" / "test_snapshots"
        return {
            "commands": directory / f"test_command_tree[{area}].txt",
            "tools": directory / f"test_tools[{area}].txt",
        }
    directory = project.get_specs_directory(area) / "snapshots"
    return {name: directory / f"{name}.txt" for name in ("commands", "tools", "requests")}


def _check_snapshot(path: Path, text: str, update_snapshot: bool) -> bool:
    """Compare the snapshot at `path` with `text`, or update it. Return whether it still differs."""
    content, label = encode_file_text(text), format_path(path)
    # Git may check out text files with CRLF line endings.
    old_content = path.read_bytes().replace(b"\r\n", b"\n") if path.is_file() else None
    if content == old_content:
        return False
    if update_snapshot:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        print_line(f"Wrote {label}")
    elif old_content is None:
        print_line(f"missing: {label}")
    else:
        old_text = old_content.decode(errors="replace")
        print_line(format_diff(old_text, content.decode(), label, "current"))
    return not update_snapshot
