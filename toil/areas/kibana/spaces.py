"""Kibana does not check the space in a URL: it lists nothing there, and accepts writes to it."""

import re
from typing import Any

from toil.extension import ToilError, format_suggestion

_SPACE_SUFFIX = re.compile(r"/s/([^/]+)/?$")


def require_space(spaces: list[Any], base_url: str) -> bool:
    """Return True, unless `base_url` names a space that is not among `spaces`."""
    match, valid_ids = _SPACE_SUFFIX.search(base_url), [space["id"] for space in spaces]
    if match and (space_id := match[1]) not in valid_ids:
        message = f"The baseUrl names the space {space_id}, which does not exist for this user."
        raise ToilError("NOT_FOUND", message, format_suggestion(space_id, valid_ids))
    return True


FUNCTIONS = {"require_space": require_space}
