"""The handlers for a page's view and edit restrictions."""

from typing import Any, Literal

from toil.areas.confluence.references import is_cloud, resolve_page_id
from toil.extension import MAX_PAGES, Call, Inputs, ToilError
from toil_generated.confluence.cloud import page as cloud
from toil_generated.confluence.server import page as server

OPERATIONS: dict[str, Literal["read", "update"]] = {"view": "read", "edit": "update"}

_PAGE_SIZE = 100
# For each deployment, the JSON keys that identify a user and a group.
_ID_KEYS = {
    "cloud": {"user": "accountId", "group": "id"},
    "server": {"user": "username", "group": "name"},
}


def fetch_restrictions(call: Call, page_id: str, action: str) -> dict[str, list[Any]]:
    """Return the `user` and `group` entries that restrict `action` on `page_id`.

    The API paginates both lists with one offset.
    """
    entries_by_type: dict[str, list[Any]] = {"user": [], "group": []}
    start = 0
    for _ in range(MAX_PAGES):
        lists = _fetch_restrictions_page(call, page_id, action, start)["restrictions"]
        full_page_sizes = []
        for subject_type, entries in entries_by_type.items():
            results = lists[subject_type]["results"]
            entries += [entry for entry in results if entry not in entries]
            page_size = lists[subject_type].get("limit") or _PAGE_SIZE
            if len(results) >= page_size:
                full_page_sizes.append(page_size)
        if not full_page_sizes:
            return entries_by_type
        start += min(full_page_sizes)
    raise ToilError(
        "HTTP",
        f"The restrictions of page {page_id} do not end after {MAX_PAGES} requests.",
        "Try again.",
    )


def _fetch_restrictions_page(call: Call, page_id: str, action: str, start: int) -> Any:
    operation = OPERATIONS[action]
    expand: Any = ["restrictions.user", "restrictions.group"]
    if is_cloud(call):
        return cloud.get_restrictions_for_operation(
            call.client, page_id, operation, expand=expand, start=start, limit=_PAGE_SIZE
        )
    return server.get_restrictions_for_operation(
        call.client, page_id, operation, expand=",".join(expand), start=start, limit=_PAGE_SIZE
    )


def list_restrictions(call: Call, inputs: Inputs) -> dict[str, list[Any]]:
    """Return the users and groups that can view and edit the page `inputs["id"]`."""
    page_id, keys = resolve_page_id(call, inputs["id"]), _ID_KEYS[call.connection.deployment]
    return {
        action: [
            {
                "type": subject_type,
                "id": entry.get(keys[subject_type]),
                "name": entry.get("displayName", entry.get("name")),
            }
            for subject_type, entries in fetch_restrictions(call, page_id, action).items()
            for entry in entries
        ]
        for action in OPERATIONS
    }


def restrict_page(call: Call, inputs: Inputs) -> dict[str, str]:
    """Add the caller, and the users and groups in `inputs`, to a page's restrictions."""
    page_id, action = resolve_page_id(call, inputs["id"]), inputs["action"]
    keys = _ID_KEYS[call.connection.deployment]
    get_current_user = cloud.get_current_user if is_cloud(call) else server.get_current_user
    current_user: Any = get_current_user(call.client)
    ids = {
        "user": [current_user[keys["user"]], *inputs.get("users", [])],
        "group": inputs.get("groups", []),
    }
    if not is_cloud(call):
        # Data Center replaces the list, whereas Cloud adds to it.
        for subject_type, entries in fetch_restrictions(call, page_id, action).items():
            ids[subject_type] = [
                *(entry[keys[subject_type]] for entry in entries),
                *ids[subject_type],
            ]
    allowed = {
        subject_type: [
            {"type": entry_type, keys[subject_type]: subject_id}
            for subject_id in dict.fromkeys(ids[subject_type])
        ]
        for subject_type, entry_type in (("user", "known"), ("group", "group"))
        if ids[subject_type]
    }
    body: Any = [{"operation": OPERATIONS[action], "restrictions": allowed}]
    if is_cloud(call):
        cloud.add_restrictions(call.client, page_id, body=body)
    else:
        server.update_restrictions(call.client, page_id, body=body)
    return {"id": page_id, "action": action}
