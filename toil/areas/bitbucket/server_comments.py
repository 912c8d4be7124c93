"""Comments on a Data Center pull request."""

from typing import Any

from toil.areas.code_hosts.pulls import find_changed_file, split_repo
from toil.extension import Call, Inputs, ToilError, format_input_name
from toil_generated.bitbucket.server import pr


def list_comments(call: Call, inputs: Inputs) -> list[Any]:
    """Return the comments and replies of the pull request `number`, sorted by id.

    Only the activity log has all comments, with each reply nested in its parent.
    """
    activities = pr.get_activities(call.client, *split_repo(inputs), str(inputs["number"]))
    rows: list[Any] = [
        {
            **activity["comment"],
            "anchor": activity.get("commentAnchor") or activity["comment"].get("anchor"),
        }
        for activity in activities
        if activity.get("commentAction") == "ADDED"
    ]
    for row in rows:  # replies are appended during the iteration
        inherited = {"anchor": row["anchor"], "parent": {"id": row["id"]}}
        rows += [reply | inherited for reply in row.pop("comments", [])]
    return sorted({row["id"]: row for row in rows}.values(), key=lambda row: row["id"])


def add_inline_comment(call: Call, inputs: Inputs) -> Any:
    """Add the input `body` as a comment on `line` of the file `path`.

    The diff shows a comment only if its anchor has the right paths and line type.
    """
    arguments = (call.client, *split_repo(inputs), str(inputs["number"]))
    paths = _find_paths(inputs["changes"], inputs["path"])
    diff = pr.stream_diff_2(
        *arguments,
        paths["path"],
        src_path=paths.get("srcPath"),
        context_lines="0",
        with_comments="false",
    )
    is_old_side = inputs.get("side") == "old"
    anchor: Any = paths | {
        "line": inputs["line"],
        "lineType": _get_line_type(diff, inputs["line"], is_old_side=is_old_side),
        "fileType": "FROM" if is_old_side else "TO",
        "diffType": "EFFECTIVE",
    }
    return pr.add_comment(*arguments, body={"text": inputs["body"], "anchor": anchor})


def _find_paths(changes: Any, path: str) -> dict[str, str]:
    """Return the file's `path` and, if it was moved or copied, its `srcPath`."""
    files = [
        {key: "/".join(change[key]["components"]) for key in ("path", "srcPath") if change.get(key)}
        for change in changes["values"]
    ]
    try:
        file: dict[str, str] = find_changed_file(files, path, "srcPath", "path")
    except ToilError:
        if changes.get("isLastPage") is not False:
            raise
        return {"path": path}  # the server truncated the list, so the file may still be changed
    return file


def _get_line_type(diff: Any, line_number: int, *, is_old_side: bool) -> str:
    changed_type, key = ("REMOVED", "source") if is_old_side else ("ADDED", "destination")
    last_line_number = 0
    for hunk in (hunk for file in diff.get("diffs") or () for hunk in file.get("hunks") or ()):
        for segment in hunk["segments"]:
            line_numbers = [line[key] for line in segment["lines"]]
            if segment["type"] == changed_type and line_number in line_numbers:
                return changed_type
            last_line_number = max([last_line_number, *line_numbers])
    is_truncated = any(part.get("truncated") for part in (diff, *(diff.get("diffs") or ())))
    if is_truncated and line_number >= last_line_number:
        raise ToilError(
            "UNSUPPORTED",
            f"The server truncates this file's diff at line {last_line_number}, so a comment "
            f"cannot be anchored to line {line_number}.",
            f"Omit {format_input_name('path')} and {format_input_name('line')}, "
            "and name the line in the comment.",
        )
    return "CONTEXT"
