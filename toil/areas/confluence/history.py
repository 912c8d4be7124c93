"""The handlers for a page's versions, diffs and view counts."""

from collections.abc import Callable, Iterator
from typing import Any

from toil.areas.confluence import page_store
from toil.areas.confluence.hooks import render_body
from toil.areas.confluence.references import is_cloud, resolve_page_id
from toil.areas.confluence.users import UserNameResolver
from toil.areas.missing_resources import suppress_not_found
from toil.extension import Call, Inputs, PagedRows, Position, RowPage, Rows, format_input_name
from toil_generated.confluence.cloud import page as cloud


def list_versions(call: Call, inputs: Inputs) -> Rows[Any]:
    """Return the versions of the page `inputs["id"]`, newest first."""
    page_id = resolve_page_id(call, inputs["id"])
    if is_cloud(call):
        rows = cloud.get_page_versions(call.client, int(page_id), sort="-modified-date")
        return rows.then(
            UserNameResolver(call, inputs).build_author_transform(lambda row: row.get("authorId"))
        )
    # Data Center documents no list of versions, so each version is read by its number.
    newest = page_store.get_server_content(call, page_id, "version", None)["version"]

    def get_version(number: int) -> Any:
        if number == newest["number"]:
            return newest
        with suppress_not_found():
            return page_store.get_server_content(call, page_id, "version", number)["version"]
        return {"number": number, "message": "(deleted)"}

    return _VersionNumbers(newest["number"]).then(lambda numbers: list(map(get_version, numbers)))


class _VersionNumbers(PagedRows[int]):
    """Lists the version numbers from `first` down to 1.

    A cursor stores `first`, so that a new version does not cause a row to be repeated.
    """

    def __init__(self, first: int) -> None:
        self._first = first

    def iter_pages(
        self, start: Position, get_row_limit: Callable[[], int | None]
    ) -> Iterator[RowPage]:
        first = min(self._first, int(start.values.get("first", self._first)))
        yield RowPage(
            start._replace(values={"first": first}), list(range(first, 0, -1)), total=first
        )


def diff_versions(call: Call, inputs: Inputs) -> dict[str, Any]:
    """Return the unified diff between two versions in `inputs`, by default the last two."""
    from toil.extension import format_hunks

    page_id, output_format = resolve_page_id(call, inputs["id"]), inputs.get("format")
    new = page_store.read_page(call, page_id, inputs.get("to"))
    old_version = inputs.get("from", new.version - 1)
    old = page_store.read_page(call, page_id, old_version) if old_version else None
    names = UserNameResolver(call, inputs).resolve_mentions(new.storage, old.storage if old else "")
    before, after = (_render_lines(page, output_format, names) for page in (old, new))
    check_cancelled = call.state.cancellation.raise_if_cancelled
    changes = format_hunks(before, after, check_cancelled, context=2).removesuffix("\n")
    diff = f"--- v{old_version}\n+++ v{new.version}\n{changes}" if changes else ""
    if not diff and old and old.storage != new.storage:
        message = (
            f"The difference is not visible in Markdown. Try {format_input_name('format')} storage."
        )
        call.warn("HIDDEN", message)
    return {"from": old_version, "to": new.version, "diff": diff}


def _render_lines(
    page: page_store.StoredPage | None, output_format: str | None, names: dict[str, str]
) -> list[str]:
    if page is None:
        return []
    body = render_body(page.storage, output_format, names)
    # Storage XHTML is one long line.
    body = body.replace("><", ">\n<") if output_format == "storage" else body
    return [f"{line}\n" for line in (f"Title: {page.response['title']}", "", *body.split("\n"))]


def count_views(call: Call, inputs: Inputs) -> dict[str, Any]:
    """Return the view and viewer counts of the page `inputs["id"]`. Cloud only."""
    page_id = resolve_page_id(call, inputs["id"])
    since = f"{inputs['since']}T00:00:00.000Z" if "since" in inputs else None
    return {
        "views": cloud.get_views(call.client, page_id, from_date=since).get("count"),
        "viewers": cloud.get_viewers(call.client, page_id, from_date=since).get("count"),
    }
