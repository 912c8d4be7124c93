"""Encodes a position in a list as an opaque cursor that is valid only for that list."""

import base64
import json
import zlib
from contextlib import suppress
from typing import Any

from toil._internal import json_codec
from toil._internal.naming import format_input_name
from toil._internal.rows import Position
from toil.errors import InvalidInputError

# The checksum detects mistakes, not forgery. The paginator limits what a cursor can set.
_CHECKSUM_BYTES = 4


class CursorCodec:
    """Cursors for the list that `identity` specifies: its command, connection and filters."""

    def __init__(self, identity: Any) -> None:
        self._identity = json.dumps(identity, sort_keys=True, default=str).encode()

    def encode(self, position: Position | None) -> str | None:
        """Return the cursor for `position`, or None at the end of the list."""
        if position is None:
            return None
        fields = [position.values, position.size, position.offset, position.skip]
        content = json_codec.dump_json(fields).encode()
        payload = content + self._compute_checksum(content)
        return base64.urlsafe_b64encode(payload).decode().rstrip("=")

    def decode(self, cursor: str | None) -> Position:
        """Return the position in `cursor`, or the start of the list if it is None."""
        if cursor is None:
            return Position()
        with suppress(ValueError):
            payload = base64.b64decode(cursor.replace("-", "+").replace("_", "/") + "==")
            content, checksum = payload[:-_CHECKSUM_BYTES], payload[-_CHECKSUM_BYTES:]
            if checksum == self._compute_checksum(content):
                match json.loads(content):
                    case [dict(values), int() | None as size, int(offset), int(skip)] if skip >= 0:
                        return Position(values, size, offset, skip)
        raise InvalidInputError(
            f"{format_input_name('cursor')} is corrupt, "
            "or is from another command, connection or filter.",
            "Repeat the call that returned it with only the cursor added, or omit it.",
        )

    def _compute_checksum(self, content: bytes) -> bytes:
        return zlib.crc32(self._identity + content).to_bytes(_CHECKSUM_BYTES)
