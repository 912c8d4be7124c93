"""The handlers for `page get`, `page create` and `page update`."""

import math
from typing import TYPE_CHECKING, Any

from toil.areas.confluence import bodies, page_store
from toil.areas.confluence.references import get_cloud_space, is_cloud, resolve_page_id
from toil.areas.confluence.users import UserNameResolver
from toil.extension import Call, Inputs, InvalidInputError, format_command_name, format_input_name
from toil_generated.confluence.cloud import page as cloud
from toil_generated.confluence.server import page as server

if TYPE_CHECKING:
    from toil_generated.confluence.cloud.models import CreatePageBody
    from toil_generated.confluence.server.models import Content


def get_page(call: Call, inputs: Inputs) -> Any:
    """Return the page `inputs["id"]`, with all its labels and the names of mentioned users."""
    page = page_store.read_page(call, resolve_page_id(call, inputs["id"]), inputs.get("version"))
    _complete_labels(call, page)
    return UserNameResolver(call, inputs).add_mention_names([page.response])[0]


def _complete_labels(call: Call, page: page_store.StoredPage) -> None:
    """Fetch the remaining labels of `page`, whose response embeds only the first ones."""
    labels = (
        page.response.get("labels") or (page.response.get("metadata") or {}).get("labels") or {}
    )
    if not is_cloud(call):
        if len(labels.get("results", [])) >= labels.get("limit", math.inf):
            labels["results"] = list(server.get_labels(call.client, page.id))
    elif (labels.get("meta") or {}).get("hasMore"):
        get_labels = cloud.get_page_labels if page.type == "page" else cloud.get_blog_post_labels
        labels["results"] = list(get_labels(call.client, int(page.id)))


def create_page(call: Call, inputs: Inputs) -> Any:
    """Create a page in `inputs["space"]`, and return the response."""
    body = bodies.build_body(None, inputs.get("body", ""), inputs)
    parent_id = resolve_page_id(call, inputs["parent"]) if "parent" in inputs else None
    if not is_cloud(call):
        return create_server_content(
            call, "page", inputs["space"], parent_id, inputs["title"], body
        )
    fields: CreatePageBody = {
        "spaceId": str(get_cloud_space(call, inputs["space"])["id"]),
        "status": "current",
        "title": inputs["title"],
        "body": body,
    }
    if parent_id:
        fields["parentId"] = parent_id
    return cloud.create_page(call.client, body=fields)


def create_server_content(
    call: Call,
    content_type: str,
    space: str,
    parent_id: str | None,
    title: str,
    body: bodies.PageBody,
) -> Any:
    """Create a page or blog post on Data Center, as `content_type` specifies.

    It has `title` and `body`, and is created in the space with the key `space`, under `parent_id`
    if that is set.
    """
    fields: Content = {
        "type": content_type,
        "space": {"key": space},
        "title": title,
        "body": {body["representation"]: body},
    }
    if parent_id:
        fields["ancestors"] = [{"id": parent_id}]
    return server.create_content(call.client, body=fields)


def update_page(call: Call, inputs: Inputs) -> Any:
    """Replace the title or the complete body of the page `inputs["id"]`."""
    if "body" in inputs and "version" not in inputs:
        raise InvalidInputError(
            f"{format_input_name('body')} needs {format_input_name('version')}, "
            "to avoid overwriting a later edit.",
            f"Pass the version that {format_command_name('confluence page get')} returned for the "
            f"complete page, or change a part with {format_command_name('confluence page edit')}.",
        )
    page = page_store.read_page_for_update(
        call, resolve_page_id(call, inputs["id"]), inputs.get("version")
    )
    if "body" in inputs:
        body = bodies.build_body(page.storage, inputs["body"], inputs)
    else:
        body = bodies.build_storage_body(page.storage)
    return page_store.save_page(call, page, body, inputs.get("title"), inputs.get("message"))
