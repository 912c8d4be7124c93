"""The handlers that list, add and remove a page's labels."""

from typing import Any

from toil.areas.confluence.references import is_cloud, resolve_page_id
from toil.extension import Call, Inputs, InvalidInputError, Rows
from toil_generated.confluence.cloud import page as cloud
from toil_generated.confluence.server import page as server


def fetch_labels(call: Call, page_id: str) -> Rows[Any]:
    """Return the labels of `page_id`."""
    if is_cloud(call):
        return cloud.get_page_labels(call.client, int(page_id))
    return server.get_labels(call.client, page_id)


def send_labels(call: Call, page_id: str, names: list[str]) -> Any:
    """Add the global labels `names` to `page_id`, and return the response."""
    labels: Any = [{"prefix": "global", "name": name} for name in names]
    if is_cloud(call):
        return cloud.add_labels_to_content(call.client, page_id, body=labels)
    return server.add_labels(call.client, page_id, body=labels)


def list_labels(call: Call, inputs: Inputs) -> Rows[Any]:
    """Return the labels of the page `inputs["id"]`."""
    return fetch_labels(call, resolve_page_id(call, inputs["id"]))


def add_labels(call: Call, inputs: Inputs) -> Any:
    """Add `inputs["labels"]` to the page `inputs["id"]`."""
    names = inputs["labels"]
    # Confluence would split a label at each space or comma.
    if not names or any(name.split() != [name] or "," in name for name in names):
        raise InvalidInputError(
            f"Each label must be one word without commas, not {names!r}.",
            "Pass each label separately, like release-notes.",
        )
    return send_labels(call, resolve_page_id(call, inputs["id"]), names)


def remove_label(call: Call, inputs: Inputs) -> dict[str, str]:
    """Remove `inputs["label"]` from the page `inputs["id"]`."""
    page_id = resolve_page_id(call, inputs["id"])
    remove_label = cloud.remove_label if is_cloud(call) else server.remove_label
    remove_label(call.client, page_id, name=inputs["label"])
    return {"id": page_id, "label": inputs["label"]}
