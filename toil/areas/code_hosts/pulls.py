"""Helpers for diffs, inline comments and reviews."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from toil.extension import (
    Call,
    InvalidInputError,
    Slicer,
    Slices,
    ToilError,
    format_input_name,
    format_suggestion,
)


def split_repo(inputs: Mapping[str, Any]) -> tuple[str, str]:
    """Return the owner and the name in `inputs["repo"]`."""
    owner, name = inputs["repo"].split("/")
    return owner, name


def is_inline(inputs: Mapping[str, Any]) -> bool:
    """Return whether `inputs` specifies an inline comment. Raise if it lacks `path` or `line`."""
    provided_names = inputs.keys() & {"path", "line", "side"}
    if provided_names and (missing_names := {"path", "line"} - provided_names):
        names = " and ".join(map(format_input_name, sorted(missing_names)))
        raise InvalidInputError(f"An inline comment needs {names} too.", f"Add {names}.")
    return bool(provided_names)


def find_changed_file(files: Iterable[Any], path: str, old_key: str, new_key: str) -> Any:
    """Return the one of `files` whose `new_key`, or else `old_key`, has the value `path`."""
    files = list(files)
    files_by_path = {
        file[key]: file for key in (old_key, new_key) for file in files if file.get(key)
    }
    if path not in files_by_path:
        raise ToilError(
            "NOT_FOUND", f"The diff has no file {path}.", format_suggestion(path, files_by_path)
        )
    return files_by_path[path]


def format_file_diff(
    old_path: str, new_path: str, hunks: str | None, *, is_added: bool, is_removed: bool
) -> str:
    """Add git's header for `old_path` and `new_path` to `hunks`, which a host returns without it.

    `is_added` and `is_removed` replace the corresponding path with /dev/null.
    """
    old_label, new_label = _quote_path(f"a/{old_path}"), _quote_path(f"b/{new_path}")
    lines = [
        f"diff --git {old_label} {new_label}",
        f"--- {'/dev/null' if is_added else old_label}",
        f"+++ {'/dev/null' if is_removed else new_label}",
        (hunks or "(The host returned no lines: the file is binary, too large or only moved.)"),
    ]
    return "\n".join(lines).removesuffix("\n") + "\n"


def select_file_diff(call: Call, diff: str, path: str) -> str:
    """Return the part of `diff` for the file `path`, as the input `file` would select it."""
    return str(Slicer(Slices(["file"]), {"file": path}, call.state.cancellation)(diff))


def warn_of_withheld_lines(call: Call, paths: list[str]) -> None:
    """Add a warning to `call` if the host omitted the changed lines of any `paths`."""
    if paths:
        message = f"The host omitted the lines of {len(paths)} large files, such as {paths[0]}."
        call.warn("INCOMPLETE", message)


def _quote_path(path: str) -> str:
    quoted_path = json.dumps(path, ensure_ascii=False)
    return path if quoted_path == f'"{path}"' else quoted_path
