"""Generator output stays consistent after a failed, interrupted or concurrent run."""

import errno
import os
import shutil
import sys
import tempfile
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support import requirements
from tests.support.signal_injection import run_with_signal
from toil_generator.commands import staging


class UpdateOutputs(NamedTuple):
    before: dict[str, bytes]
    after: dict[str, bytes]


@pytest.fixture
def outputs(generator_project):
    """Edit the document so that an update is pending, and return the output before and after it."""
    before = generator_project.build_sample_area().read_output()
    generator_project.edit_spec("[moored, away]", "[moored, away, sunk]", "harbour.yaml")
    shutil.copytree(generator_project.root, generator_project.directory / "backup")
    generator_project.assert_success("update")
    after = generator_project.read_output()
    restore_root(generator_project)
    return UpdateOutputs(before, after)


def restore_root(generator_project):
    generator_project.remove_root()
    shutil.copytree(generator_project.directory / "backup", generator_project.root)


def patch_renames(monkeypatch, rename):
    monkeypatch.setattr(staging, "_exchange_directories", lambda first, second: False)
    for name in ("rename", "replace"):
        monkeypatch.setattr(Path, name, rename)


def filter_output(output, prefix):
    return {
        name: content
        for name, content in output.items()
        if name.startswith(prefix) and "/.building-" not in name
    }


@requirements.requires_posix
def test_killed_update_leaves_old_or_new_output(generator_project, outputs):
    file_count = len(outputs.after)
    arguments = ["update", "--root", generator_project.root]
    # The first `file_count` steps only write to the staging directory, so step 1 represents them.
    for step in [1, *range(file_count, file_count + 9)]:
        process = run_with_signal(
            "toil_generator", "SIGKILL", step, generator_project.root, *arguments
        )
        for prefix in ("specs/", "generated/toil_generated/"):
            actual = filter_output(generator_project.read_output(), prefix)
            assert actual in (
                filter_output(outputs.before, prefix),
                filter_output(outputs.after, prefix),
            )
        generator_project.assert_success("update")
        assert generator_project.read_output() == outputs.after
        if process.returncode == 0:
            assert step > file_count
            return
        restore_root(generator_project)
    pytest.fail("toil-gen update was killed at every step and never completed.")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot swap directories atomically")
def test_package_directory_is_swapped_without_rename(generator_project, outputs, monkeypatch):
    monkeypatch.delattr(Path, "rename")
    generator_project.assert_success("update")
    assert generator_project.read_output() == outputs.after


@pytest.mark.parametrize("failing_call_index", range(3))
def test_keyboard_interrupt_restores_previous_output(
    generator_project, outputs, monkeypatch, failing_call_index
):
    call_counter = count()

    def rename_or_interrupt(source, target):
        if next(call_counter) == failing_call_index:
            raise KeyboardInterrupt
        os.replace(source, target)  # noqa: PTH105 - Path.replace is patched

    patch_renames(monkeypatch, rename_or_interrupt)
    assert generator_project.run_generator("update")[0] == 130
    assert generator_project.read_output() == outputs.before
    generator_project.assert_success("update")
    assert generator_project.read_output() == outputs.after


def test_update_fails_without_partial_output_after_concurrent_update(
    generator_project, outputs, monkeypatch
):
    original_write_bytes = Path.write_bytes
    call_counter = count()

    def write_after_concurrent_update(path, content):
        if path.is_relative_to(generator_project.root) and next(call_counter) == 3:
            generator_project.assert_success("update")
        return original_write_bytes(path, content)

    monkeypatch.setattr(Path, "write_bytes", write_after_concurrent_update)
    generator_project.assert_failure("update")
    assert generator_project.read_output() == outputs.after


@pytest.mark.parametrize("mount", ["specs", "specs/harbour", "generated/toil_generated"])
def test_update_works_when_a_directory_is_another_mount(
    generator_project, outputs, monkeypatch, mount
):
    def replace_within_mount(source, target):
        mount_path = generator_project.root / mount
        if source.parent.is_relative_to(mount_path) != target.parent.is_relative_to(mount_path):
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        return Path(shutil.move(source, target))

    patch_renames(monkeypatch, replace_within_mount)
    generator_project.assert_success("update")
    assert generator_project.read_output() == outputs.after


@pytest.mark.skipif(not Path("/dev/shm").is_dir(), reason="needs a second file system")
def test_add_works_with_specs_on_another_file_system(generator_project):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as specs_directory:
        generator_project.root.mkdir(parents=True)
        (generator_project.root / "specs").symlink_to(specs_directory)
        generator_project.assert_success(
            "add", "harbour", Path(__file__).parent / "documents" / "harbour.yaml"
        )
        assert (Path(specs_directory) / "harbour" / "overlay.yaml").is_file()


def test_directory_rename_is_retried_while_windows_denies_it(
    generator_project, outputs, monkeypatch
):
    denied_paths = set()

    def deny_first_rename(source, target):
        if source not in denied_paths:
            denied_paths.add(source)
            raise PermissionError(errno.EACCES, "Access is denied")
        return Path(shutil.move(source, target))

    patch_renames(monkeypatch, deny_first_rename)
    generator_project.assert_success("update")
    assert generator_project.read_output() == outputs.after
