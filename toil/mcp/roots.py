"""Requests the client's root directory, which becomes the workspace."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import anyio
import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.shared.exceptions import MCPError
from mcp_types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from toil.errors import ToilError

_ROOTS_TIMEOUT_SECONDS = 5


def supports_roots(context: ServerRequestContext[Any]) -> bool:
    """Return whether the client of request `context` declared the roots capability."""
    capabilities = context.session.client_capabilities
    return capabilities is not None and capabilities.roots is not None


async def get_client_root(
    context: ServerRequestContext[Any], params: types.InputResponseRequestParams | None
) -> Path | types.InputRequiredResult | None:
    """Return the root of the client of request `context`, or None unless it has exactly one.

    Older protocol revisions let the server send a `roots/list` request. In newer ones, this returns
    an `InputRequiredResult`, and the client repeats its request with the roots in `params`.
    """
    if not supports_roots(context):
        return None
    if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
        with anyio.move_on_after(_ROOTS_TIMEOUT_SECONDS):
            try:
                request = types.ListRootsRequest()
                return _get_single_root(
                    await context.session.send_request(request, types.ListRootsResult)
                )
            except (MCPError, ValidationError):
                return None
        # Continuing without a workspace would ignore its dossier and git remote.
        raise ToilError(
            "NOT_CONFIGURED",
            f"The client did not list its roots within {_ROOTS_TIMEOUT_SECONDS}s.",
            "Try again, or start the server with --workspace.",
        )
    if params is None:
        return None
    if params.input_responses is None:
        return types.InputRequiredResult(input_requests={"roots": types.ListRootsRequest()})
    return _get_single_root(params.input_responses.get("roots"))


def _get_single_root(response: object) -> Path | None:
    if not isinstance(response, types.ListRootsResult) or len(response.roots) != 1:
        return None
    url = urlsplit(str(response.roots[0].uri))
    if url.scheme != "file" or url.netloc not in ("", "localhost"):
        return None
    directory = Path(url2pathname(url.path)).resolve()
    return directory if directory.is_dir() else None
