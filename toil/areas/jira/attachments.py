"""The handler for `issue download`."""

from urllib.parse import quote

from toil.areas.jira.api import JiraApi, Json
from toil.extension import Call, Download, Inputs, UnexpectedResponseError
from toil_generated.jira.cloud import issue as cloud
from toil_generated.jira.server import issue as server


def download_attachment(call: Call, inputs: Inputs) -> Download:
    """Download the attachment `inputs["id"]`, verifying its size against its metadata."""
    jira = JiraApi(call)
    get_attachment = jira.select_variant(cloud.get_attachment, server.get_attachment)
    attachment: Json = get_attachment(call.client, inputs["id"])
    if not attachment.keys() >= {"content", "filename"}:
        raise UnexpectedResponseError("an attachment with content and filename", attachment)
    link = attachment["content"]
    if jira.is_cloud:
        # That link lacks the path prefix of the gateway for scoped tokens.
        link = f"rest/api/3/attachment/content/{quote(inputs['id'], safe='')}"
    return call.client.download_link(link, attachment.get("size")).named(attachment["filename"])
