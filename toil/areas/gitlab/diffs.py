"""Diffs. GitLab omits the lines or files that exceed its limits."""

import re
from collections.abc import Iterator
from typing import Any

from toil.areas.code_hosts.pulls import (
    find_changed_file,
    format_file_diff,
    select_file_diff,
    warn_of_withheld_lines,
)
from toil.areas.missing_resources import suppress_not_found
from toil.extension import (
    Call,
    Inputs,
    PagedRows,
    Position,
    RowPage,
    ToilError,
    create_streaming_client,
    to_paged_rows,
)
from toil_generated.gitlab import commit, pr

_SIDES = {"+": ["new"], "-": ["old"], " ": ["old", "new"]}
# GitLab's limits are at least 1,000 files and 50,000 lines, and a diff can stop well short of them.
_LARGE_FILE_COUNT = 1000
_LARGE_LINE_COUNT = 10_000
_LARGE_CHARACTER_COUNT = 1_000_000
_COLLAPSED_FILE_INDEX = 100


def get_commit_diff(call: Call, inputs: Inputs) -> str:
    """Return the diff of the commit `sha`, with a warning if GitLab truncated it."""
    path_arguments = (call.client, inputs["repo"], inputs["sha"])
    files = list(commit.list_diffs(*path_arguments))
    diff = _join_files(call, files)
    if _may_be_truncated(files, diff):
        details = commit.get_api_v4_projects_id_repository_commits_sha(*path_arguments)
        stats: Any = details.get("stats") or {}
        line_count = sum(len(re.findall(r"\n[+-]", file["diff"])) for file in files)
        if line_count < stats.get("total", 0):
            message = f"GitLab returns only {line_count} of the {stats['total']} changed lines."
            call.warn("INCOMPLETE", message)
    return diff


def _may_be_truncated(files: list[Any], diff: str) -> bool:
    return (
        len(files) >= _LARGE_FILE_COUNT
        or diff.count("\n") >= _LARGE_LINE_COUNT
        or len(diff) >= _LARGE_CHARACTER_COUNT
        # Before 18.4, no flag distinguishes a truncated diff from an empty one.
        or any(not file["diff"] and "too_large" not in file for file in files)
    )


def _join_files(call: Call, files: list[Any]) -> str:
    withheld_files = (file for file in files if file.get("too_large") or file.get("collapsed"))
    warn_of_withheld_lines(call, [file["new_path"] for file in withheld_files])
    return "".join(
        format_file_diff(
            file["old_path"],
            file["new_path"],
            file["diff"],
            is_added=file["new_file"],
            is_removed=file["deleted_file"],
        )
        for file in files
    )


def get_merge_request_diff(call: Call, inputs: Inputs) -> str:
    """Return the diff of the merge request `number`, built from its files before GitLab 17.9."""
    is_sliced = not inputs.keys().isdisjoint(("lines", "grep", "tail"))
    client = create_streaming_client(call.client) if is_sliced else call.client
    if (diff := _read_raw_diff(client, inputs)) is not None:
        return diff
    files = _list_raw_changes(call)
    if any(not file["diff"] and _may_have_lines(file) for file in files):
        call.warn("INCOMPLETE", "A file that is shown without lines may be too large for GitLab.")
    return _join_files(call, files)


def _read_raw_diff(client: Any, inputs: Inputs) -> str | None:
    """Return None before GitLab 17.9, or if there is no such merge request."""
    with suppress_not_found():
        return pr.get_api_v4_projects_id_merge_requests_merge_request_iid_raw_diffs(
            client, inputs["repo"], inputs["number"]
        )
    return None


def _list_raw_changes(call: Call) -> list[Any]:
    path_arguments = (call.client, call.inputs["repo"], call.inputs["number"])
    merge_request: Any = pr.get_changes(*path_arguments, access_raw_diffs=True)
    return list(merge_request["changes"])


def _may_have_lines(file: Any) -> bool:
    """Return False if a new path or mode explains why the `diff` of `file` is empty."""
    return bool(file.get("too_large")) or not (
        file.get("renamed_file")
        or (file.get("a_mode"), file.get("b_mode")) in (("100644", "100755"), ("100755", "100644"))
    )


def list_changed_files(call: Call, inputs: Inputs) -> PagedRows[Any]:
    """Return the changed files of the merge request `number`."""
    return _ChangedFiles(call)


class _ChangedFiles(PagedRows[Any]):
    """Changed files, with a warning if the merge request reports that GitLab stored only some."""

    def __init__(self, call: Call) -> None:
        self._call = call

    def iter_pages(self, start: Position, get_row_limit: Any) -> Iterator[RowPage]:
        """Yield the pages from `start`, and check for omitted files before the last one."""
        call = self._call
        path_arguments = (call.client, call.inputs["repo"], call.inputs["number"])
        files = pr.get_api_v4_projects_id_merge_requests_merge_request_iid_diffs(*path_arguments)
        for page in to_paged_rows(files).iter_pages(start, get_row_limit):
            # GitLab collapses every later file long before it omits any.
            last_file = page.rows[-1] if page.rows else {}
            is_collapsed = last_file.get("diff") == "" and not last_file.get("too_large")
            if not page.next_position and (
                is_collapsed or page.position.offset >= _COLLAPSED_FILE_INDEX
            ):
                changes_count = pr.get_merge_request(*path_arguments).get("changes_count")
                if str(changes_count).endswith("+"):
                    message = (
                        f"The merge request changes {changes_count} files, and GitLab lists only "
                        "those within its diff limits. pr diff has them all."
                    )
                    call.warn("INCOMPLETE", message)
            yield page


def build_position(call: Call, inputs: Inputs) -> dict[str, Any]:
    """Return the `position` of an inline comment at the `path`, `line` and `side` in `inputs`."""
    path_arguments = (call.client, inputs["repo"], inputs["number"])
    refs = pr.get_merge_request(*path_arguments).get("diff_refs") or {}
    file = find_changed_file(pr.list_diffs(*path_arguments), inputs["path"], "old_path", "new_path")
    side, line = inputs.get("side", "new"), inputs["line"]
    paths = {"position_type": "text", "old_path": file["old_path"], "new_path": file["new_path"]}
    if file.get("new_file" if side == "new" else "deleted_file"):
        return {**refs, **paths, f"{side}_line": line}
    hunks = file["diff"] or _read_collapsed_hunks(call, file["new_path"])
    return {**refs, **paths, **get_line_numbers(hunks, side, line)}


def _read_collapsed_hunks(call: Call, path: str) -> str:
    if (diff := _read_raw_diff(call.client, call.inputs)) is not None:
        _, separator, hunks = select_file_diff(call, diff, path).partition("\n@@ ")
        return f"{separator}{hunks}"
    file = find_changed_file(_list_raw_changes(call), path, "old_path", "new_path")
    if not file["diff"] and _may_have_lines(file):
        raise ToilError(
            "UNSUPPORTED",
            f"GitLab withholds the diff of {path}, so the line's position in it is unknown.",
            "Add a general comment instead. GitLab 17.9 and later return the diff.",
        )
    return str(file["diff"])


def get_line_numbers(hunks: str, side: str, line: int) -> dict[str, int]:
    """Return the `old_line` and `new_line` that identify `line` on `side` of the diff `hunks`.

    GitLab needs one number for a changed line, and both numbers for an unchanged line.
    """
    numbers = {"old": 1, "new": 1}
    for text in hunks.split("\n"):
        if header := re.match(r"@@ -(?P<old>\d+)\S* \+(?P<new>\d+)", text):
            if int(header[side]) > line:
                break
            numbers = {name: int(header[name]) for name in numbers}
        sides = _SIDES.get(text[:1], [])
        if side in sides and numbers[side] == line:
            return {f"{name}_line": numbers[name] for name in sides}
        numbers |= {name: numbers[name] + 1 for name in sides}
    return {f"{name}_line": numbers[name] + line - numbers[side] for name in numbers}
