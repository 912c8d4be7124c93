"""The handler of the area that test_vault.py packages."""

from toil_generated.vault import note


def copy_note(call, inputs):
    """Store the note at the input `path` under the input `destination`."""
    content = note.kv_v2_read(call.client, inputs["path"])["data"]["data"]
    return note.kv_v2_write(call.client, inputs["destination"], body={"data": content})
