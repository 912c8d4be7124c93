"""Builds diffs in git's format. Azure DevOps returns only changed files and their contents."""

import re
from collections.abc import Iterable
from typing import Any

from toil.areas.code_hosts.pulls import format_file_diff, split_repo
from toil.extension import (
    Call,
    Inputs,
    InvalidInputError,
    ToilError,
    format_hunks,
    format_input_name,
)
from toil_generated.ado import commit, pr

MAX_FILE_COUNT = 200
MAX_LINE_COUNT = 20_000


def get_pull_request_diff(call: Call, inputs: Inputs) -> str:
    """Return the diff of the pull request `number` at its latest `iteration`."""
    changes = pr.list_changes(
        call.client, *split_repo(inputs), inputs["number"], inputs["iteration"]
    )
    return _build_diff(call, inputs, changes)


def get_commit_diff(call: Call, inputs: Inputs) -> str:
    """Return the diff of the commit that the input `sha` names."""
    changes = commit.list_changes(call.client, *split_repo(inputs), inputs["sha"])
    return _build_diff(call, inputs, changes)


def _build_diff(call: Call, inputs: Inputs, changes: Iterable[Any]) -> str:
    # A commit also lists the parent directories of its files, and a moved file's old name.
    files = [
        change
        for change in changes
        if not change["item"].get("isFolder") and "sourceRename" not in change["changeType"]
    ]
    if len(files) > MAX_FILE_COUNT and "file" not in inputs:
        raise InvalidInputError(
            f"The diff has {len(files)} files, and the limit is {MAX_FILE_COUNT}.",
            f"Read one file at a time with {format_input_name('file')}.",
        )
    return "".join(_build_file_diff(call, inputs, change) for change in files)


def _build_file_diff(call: Call, inputs: Inputs, change: Any) -> str:
    item, change_types = change["item"], change["changeType"].split(", ")
    old_path = (change.get("originalPath") or change.get("sourceServerItem") or item["path"])[1:]
    new_path = (item.get("path") or f"/{old_path}")[1:]
    is_added, is_removed = "add" in change_types, "delete" in change_types
    old_blob_id = None if is_added else item.get("originalObjectId") or item.get("objectId")
    new_blob_id = None if is_removed else item.get("objectId")
    hunks = None
    if inputs.get("file", new_path) in (old_path, new_path) and old_blob_id != new_blob_id:
        old_lines = _read_blob_lines(call, inputs, old_blob_id)
        new_lines = _read_blob_lines(call, inputs, new_blob_id)
        if old_lines is not None and new_lines is not None:
            hunks = format_hunks(old_lines, new_lines, call.state.cancellation.raise_if_cancelled)
    return format_file_diff(old_path, new_path, hunks, is_added=is_added, is_removed=is_removed)


def _read_blob_lines(call: Call, inputs: Inputs, blob_id: str | None) -> list[str] | None:
    """Return the lines of a blob, or None for a binary file, a very long file or a submodule."""
    repo_arguments = (call.client, *split_repo(inputs))
    try:
        text = pr.get_blob(*repo_arguments, blob_id, format_="octetstream") if blob_id else ""
    except ToilError as error:
        if error.code not in ("NOT_FOUND", "UNSUPPORTED"):
            raise
        return None
    if "\0" in text:
        return None
    if text.count("\n") > MAX_LINE_COUNT:
        message = f"A file of more than {MAX_LINE_COUNT:,} lines is listed without its hunks."
        call.warn("INCOMPLETE", f"{message} Read its versions with file get.")
        return None
    return re.findall(r"[^\n]*\n|[^\n]+", text)
