"""The handler for `page copy`. Data Center has no copy operation, so there it creates a page."""

from typing import TYPE_CHECKING, Any

from toil.areas.confluence import attachments, bodies, labels, page_store, restrictions
from toil.areas.confluence.hooks import parse_space_key
from toil.areas.confluence.pages import create_server_content
from toil.areas.confluence.references import is_cloud, resolve_page_id
from toil.extension import Call, Inputs, ToilError, format_command_name, format_input_name
from toil_generated.confluence.cloud import page as cloud

if TYPE_CHECKING:
    from toil_generated.confluence.cloud.models import CopyPageRequestDestination

_MAX_REPORTED_LOSSES = 20


def copy_page(call: Call, inputs: Inputs) -> Any:
    """Copy the page `inputs["id"]` under `inputs["parent"]`, by default its current parent."""
    page_id = resolve_page_id(call, inputs["id"])
    parent_id = resolve_page_id(call, inputs["parent"]) if "parent" in inputs else None
    if not is_cloud(call):
        return _copy_on_server(call, page_store.read_page(call, page_id), parent_id, inputs)
    return cloud.copy_page(
        call.client,
        page_id,
        body={
            "destination": _build_destination(call, page_id, parent_id),
            "pageTitle": inputs["title"],
            "copyAttachments": True,
            "copyCustomContents": True,
            "copyLabels": True,
            "copyPermissions": True,
            "copyProperties": True,
        },
    )


def _build_destination(
    call: Call, page_id: str, parent_id: str | None
) -> "CopyPageRequestDestination":
    if parent_id:
        return {"type": "parent_page", "value": parent_id}
    page = page_store.read_page(call, page_id).response
    if not page.get("parentId"):
        return {"type": "space", "value": parse_space_key(page["_links"]["webui"]) or ""}
    is_page = page.get("parentType", "page") == "page"
    return {"type": "parent_page" if is_page else "parent_content", "value": page["parentId"]}


def _copy_on_server(
    call: Call, page: page_store.StoredPage, parent_id: str | None, inputs: Inputs
) -> Any:
    if not inputs.get("allowLoss"):
        _reject_losses(call, page.id)
    space = (page_store.read_page(call, parent_id) if parent_id else page).response["space"]["key"]
    if parent_id is None and page.response.get("ancestors"):
        parent_id = page.response["ancestors"][-1]["id"]
    label_names = [
        label["name"] for label in labels.fetch_labels(call, page.id) if label["prefix"] == "global"
    ]
    body = bodies.build_storage_body(page.storage)
    call.start_write_step("the copy")
    copy = create_server_content(call, page.type, space, parent_id, inputs["title"], body)
    if label_names:
        command = format_command_name("confluence page label")
        call.start_write_step(
            "its labels", f"Add {', '.join(label_names)} to the copy with {command}."
        )
        labels.send_labels(call, copy["id"], label_names)
    return copy


def _reject_losses(call: Call, page_id: str) -> None:
    lost = [
        f"attachment {attachment['title']}"
        for attachment in attachments.fetch_attachments(call, page_id)
    ]
    lost += [
        f"{action} restrictions"
        for action in restrictions.OPERATIONS
        if any(restrictions.fetch_restrictions(call, page_id, action).values())
    ]
    if lost:
        raise ToilError(
            "INVALID_INPUT",
            f"On Data Center the copy would lack: {', '.join(lost[:_MAX_REPORTED_LOSSES])}.",
            f"Copy it in a browser, or pass {format_input_name('allowLoss')} to omit them.",
            {"lost": lost[:_MAX_REPORTED_LOSSES]},
        )
