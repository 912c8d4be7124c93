"""The handlers that list, move and delete pages in a space's page tree."""

from typing import Any, Literal

from toil.areas.confluence import bodies, page_store
from toil.areas.confluence.references import fetch_space_pages, is_cloud, resolve_page_id
from toil.extension import Call, Inputs, InvalidInputError, Rows, ToilError
from toil_generated.confluence.cloud import page as cloud
from toil_generated.confluence.server import page as server

_POSITIONS: dict[str, Literal["append", "before", "after"]] = {
    "parent": "append",
    "before": "before",
    "after": "after",
}


def list_pages(call: Call, inputs: Inputs) -> Rows[Any]:
    """Return the pages in `inputs["space"]`."""
    return fetch_space_pages(call, inputs["space"], inputs.get("title"))


def list_children(call: Call, inputs: Inputs) -> Rows[Any]:
    """Return the direct children of the page `inputs["id"]`."""
    page_id = resolve_page_id(call, inputs["id"])
    if is_cloud(call):
        return cloud.get_page_direct_children(call.client, int(page_id))
    return server.children_of_type(call.client, page_id, "page")


def move_page(call: Call, inputs: Inputs) -> Any:
    """Move the page `inputs["id"]` relative to the page in `parent`, `before` or `after`."""
    input_name = next(name for name in _POSITIONS if name in inputs)
    page_id, target_id = (
        resolve_page_id(call, inputs["id"]),
        resolve_page_id(call, inputs[input_name]),
    )
    if page_id == target_id:
        raise InvalidInputError(
            f"Page {page_id} cannot be moved relative to itself.", "Specify another page."
        )
    if is_cloud(call):
        return cloud.move_page(call.client, page_id, _POSITIONS[input_name], target_id)
    page, parent = (
        page_store.read_page_for_update(call, page_id),
        page_store.read_page(call, target_id),
    )
    if page.response["space"]["key"] != parent.response["space"]["key"]:
        message = "Data Center's API does not move a page to another space."
        raise ToilError("UNSUPPORTED", message, "Move it in a browser, or copy it.")
    fields = page_store.build_next_version(page) | {
        "type": page.type,
        "ancestors": [{"id": target_id}],
        "body": {"storage": bodies.build_storage_body(page.storage)},
    }
    return server.update_content(call.client, page_id, body=fields)


def delete_page(call: Call, inputs: Inputs) -> dict[str, str]:
    """Move the page `inputs["id"]` to the trash."""
    page_id = resolve_page_id(call, inputs["id"])
    if is_cloud(call):
        cloud.delete_page(call.client, int(page_id))
    else:
        # Read it first: for a comment id, this operation would permanently delete the comment.
        server.delete_content(call.client, page_store.read_page(call, page_id).id)
    return {"id": page_id}
