"""Reads a version of a page and saves the next one, on either deployment."""

from typing import Any, NamedTuple

from toil.areas.confluence.bodies import PageBody
from toil.areas.confluence.references import is_cloud
from toil.extension import Call, ToilError, format_command_name, format_input_name
from toil_generated.confluence.cloud import page as cloud
from toil_generated.confluence.server import page as server

_SERVER_EXPAND = "body.storage,version,space,ancestors,metadata.labels"


class StoredPage(NamedTuple):
    """One version of a page. `type` is "page" or "blogpost", and `response` is the API's JSON."""

    id: str
    type: str
    response: Any

    @property
    def version(self) -> int:
        """The version number."""
        return int(self.response["version"]["number"])

    @property
    def storage(self) -> str:
        """The body as storage XHTML."""
        value = ((self.response.get("body") or {}).get("storage") or {}).get("value")
        if not isinstance(value, str):
            # Treating this as an empty page would overwrite the real content.
            message = f"Confluence returned page {self.id} without its body."
            raise ToilError("HTTP", message, "Try again, or open it in a browser.")
        return value


def read_page(call: Call, page_id: str, version: int | None = None) -> StoredPage:
    """Return the page or blog post `page_id` at `version`, by default the latest."""
    page = (_read_cloud_page if is_cloud(call) else _read_server_page)(call, page_id, version)
    if version is not None and page.version != version:
        fix = f"See {format_command_name('confluence page history')}."
        raise ToilError("NOT_FOUND", f"Page {page_id} has no version {version}.", fix)
    return page


def _read_cloud_page(call: Call, page_id: str, version: int | None) -> StoredPage:
    errors: list[ToilError] = []
    for content_type, get_content in (
        ("page", cloud.get_page_by_id),
        ("blogpost", cloud.get_blog_post_by_id),
    ):
        try:
            response = get_content(
                call.client,
                int(page_id),
                body_format="storage",
                version=version,
                include_labels=True,
            )
            return StoredPage(page_id, content_type, response)
        except ToilError as error:
            # A scoped token may lack the scope for blog posts; then report the page's error.
            if error.code != "NOT_FOUND" and not (errors and error.code == "AUTH"):
                raise
            errors.append(error)
    raise errors[0]


def _read_server_page(call: Call, page_id: str, version: int | None) -> StoredPage:
    try:
        response = get_server_content(call, page_id, _SERVER_EXPAND, version)
    except ToilError as error:
        if version is None or error.code != "NOT_FOUND":
            raise
        # The newest version is not historical.
        response = get_server_content(call, page_id, _SERVER_EXPAND, None)
    if response["type"] not in ("page", "blogpost"):
        message = f"{page_id} is not a page: its type is {response['type']}."
        raise ToilError("NOT_FOUND", message, "Pass the id of the page that contains it.")
    return StoredPage(page_id, response["type"], response)


def get_server_content(call: Call, content_id: str, expand: str, version: int | None) -> Any:
    """Return Data Center's content `content_id` with `expand`, at a historical `version` if set."""
    if version is not None:
        return server.get_content_by_id(
            call.client, content_id, expand=expand, status=["historical"], version=version
        )
    return server.get_content_by_id(call.client, content_id, expand=expand)


def read_page_for_update(
    call: Call, page_id: str, expected_version: int | None = None
) -> StoredPage:
    """Return `page_id`, or raise CONFLICT if it is unpublished or not at `expected_version`."""
    page = read_page(call, page_id)
    if (status := page.response.get("status", "current")) != "current":
        message = f"The status of page {page_id} is {status}, and saving it would publish it."
        raise ToilError("CONFLICT", message, "Publish or restore it in Confluence first.")
    if expected_version not in (None, page.version):
        raise ToilError(
            "CONFLICT",
            f"Page {page_id} is at version {page.version}, not {expected_version}. "
            "Nothing was changed.",
            "Get it again, redo your change on that text, "
            f"and pass its {format_input_name('version')}.",
        )
    return page


def save_page(
    call: Call, page: StoredPage, body: PageBody, title: str | None, message: str | None
) -> Any:
    """Save `body` as the version after `page`, with an optional new `title` and `message`.

    The server rejects the request if another user has already saved that version.
    """
    fields = build_next_version(page, title, message)
    if not is_cloud(call):
        fields |= {"type": page.type, "body": {body["representation"]: body}}
        return server.update_content(call.client, page.id, body=fields)
    update = cloud.update_page if page.type == "page" else cloud.update_blog_post
    return update(call.client, int(page.id), body=fields | {"body": body})


def build_next_version(
    page: StoredPage, title: str | None = None, message: str | None = None
) -> Any:
    """Return the request fields for the version after `page`, with `title` and `message`."""
    return {
        "id": page.id,
        "status": "current",
        "title": title or page.response["title"],
        "version": {"number": page.version + 1} | ({"message": message} if message else {}),
    }
