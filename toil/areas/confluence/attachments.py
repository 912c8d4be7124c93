"""The handlers that list, upload, download and delete a page's attachments."""

from typing import Any

from toil.areas.confluence.references import is_cloud, resolve_page_id
from toil.extension import Call, Download, Inputs, Rows, ToilError, Upload, format_suggestion
from toil_generated.confluence.cloud import page as cloud
from toil_generated.confluence.server import page as server


def fetch_attachments(call: Call, page_id: str, name: str | None = None) -> Rows[Any]:
    """Return the attachments of `page_id`, optionally only those with the file name `name`."""
    if is_cloud(call):
        return cloud.get_page_attachments(call.client, int(page_id), filename=name)
    return server.get_attachments(call.client, page_id, filename=name, expand="version")


def list_attachments(call: Call, inputs: Inputs) -> Rows[Any]:
    """Return the attachments of the page `inputs["id"]`."""
    return fetch_attachments(call, resolve_page_id(call, inputs["id"]))


def upload_attachments(call: Call, inputs: Inputs) -> list[Any]:
    """Upload each of `inputs["file"]`, as a new version if the page has a file with its name."""
    page_id, files = resolve_page_id(call, inputs["id"]), inputs["file"]
    attached: list[Any] = []
    for index, file in enumerate(files):
        remaining_names = ", ".join(upload.name for upload in files[index:])
        call.start_write_step(f"the upload of {file.name}", f"Then attach only {remaining_names}.")
        response = _upload_file(call, page_id, file) or {}
        attached += response.get("results", [response])
    return attached


def _upload_file(call: Call, page_id: str, file: Upload) -> Any:
    if is_cloud(call):
        parts: Any = {"file": file, "minorEdit": "false"}
        return cloud.create_or_update_attachments(call.client, page_id, body=parts)
    for attachment in fetch_attachments(call, page_id, file.name):
        if attachment["title"] == file.name:
            return server.update_data(call.client, page_id, attachment["id"], body={"file": file})
    return server.create_attachments(call.client, page_id, body={"file": file})


def download_attachment(call: Call, inputs: Inputs) -> Download:
    """Download the attachment whose file name or id is `inputs["name"]`."""
    page_id = resolve_page_id(call, inputs["id"])
    attachment = _find_attachment(call, page_id, inputs["name"])
    if is_cloud(call):
        # The attachment's `downloadLink` returns 401 for an API token.
        path = f"/rest/api/content/{page_id}/child/attachment/{attachment['id']}/download"
        link, size = call.connection.api_url + path, attachment.get("fileSize")
    else:
        # The link is relative to the context path.
        link = attachment["_links"]["download"].lstrip("/")
        size = (attachment.get("extensions") or {}).get("fileSize")
    return call.client.download_link(link, size).named(attachment["title"])


def delete_attachment(call: Call, inputs: Inputs) -> dict[str, str]:
    """Delete the attachment whose file name or id is `inputs["name"]`."""
    page_id = resolve_page_id(call, inputs["id"])
    attachment = _find_attachment(call, page_id, inputs["name"])
    if is_cloud(call):
        cloud.delete_attachment(call.client, int(attachment["id"].removeprefix("att")))
    else:
        server.remove_attachment(call.client, page_id, attachment["id"])
    return {"id": attachment["id"], "name": attachment["title"]}


def _find_attachment(call: Call, page_id: str, name: str) -> Any:
    attachments = list(fetch_attachments(call, page_id))
    for key in ("title", "id"):
        if match := next(
            (attachment for attachment in attachments if attachment[key] == name), None
        ):
            return match
    fix = (
        format_suggestion(name, (attachment["title"] for attachment in attachments))
        if attachments
        else "It has no files."
    )
    raise ToilError("NOT_FOUND", f"Page {page_id} has no file {name}.", fix)
