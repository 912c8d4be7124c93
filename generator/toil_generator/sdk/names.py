"""Synthetic names for an SDK's classes, fields and parameters.

openapi-python-client omits a model or an operation whose names collide, and its templates derive
local variables from field names. It therefore receives only names that are already valid and
distinct, and the document's names are restored after it has parsed them.
"""

import re
from collections.abc import Iterable

from openapi_python_client.strings import PythonIdentifier

from toil_generator.compiler.python_names import to_class_name
from toil_generator.text import make_unique_name, split_words

_MAX_NAME_LENGTH = 72  # A class name is also a file name.
# The names that the templates use in a model's methods, or in an operation's functions.
_RESERVED_NAMES = frozenset(
    "additional_keys additional_properties cast cls d field_dict from_dict prop prop_dict prop_name"
    " src_dict to_dict".split()
)
RESERVED_PARAMETER_NAMES = frozenset(
    "body client httpx kwargs other_query request response url sync_detailed"
    " asyncio_detailed".split()
)
# The classes that the templates import, in snake_case.
_RESERVED_MODULE_NAMES = frozenset(
    "any authenticated_client binary_io bytes_io client file generator http_status literal mapping"
    " response t text_io type_var unset".split()
)
_DERIVED_SUFFIX_PATTERN = re.compile(r"(_item|_data|_type_\d+)+$")


def to_identifier(name: str) -> str:
    """Convert `name` to a snake_case identifier that openapi-python-client leaves unchanged."""
    sign = {"+": "plus ", "-": "minus "}.get(name[:1], "") if name[1:].isdecimal() else ""
    words = "_".join(split_words(sign + name))[:_MAX_NAME_LENGTH]
    return str(PythonIdentifier(words or "field", "field_"))


def build_identifiers(names: Iterable[str], reserved_names: Iterable[str] = ()) -> list[str]:
    """Return a distinct identifier for each of `names`, none of which is in `reserved_names`."""
    candidates = [to_identifier(name) for name in names]
    stems = {candidate.rstrip("_") for candidate in candidates}
    unavailable_names = {*_RESERVED_NAMES, *reserved_names}
    identifiers: dict[str, None] = {}
    for candidate in candidates:
        suffix = _DERIVED_SUFFIX_PATTERN.search(candidate)
        # The templates name the items of `labels` `labels_item`, and its alternatives likewise.
        is_derived = suffix and suffix[0] != "_data" and candidate[: suffix.start()] in stems
        if is_derived or candidate in unavailable_names:
            candidate += "_value"
        identifiers[make_unique_name(candidate, identifiers, "_")] = None
    return list(identifiers)


class ClassNamer:
    """Assigns class names whose module names are distinct, even if letter case is ignored."""

    def __init__(self) -> None:
        reserved_names = _RESERVED_MODULE_NAMES | _RESERVED_NAMES
        self._used_keys = {name.replace("_", "") for name in reserved_names}

    def reserve_name(self, base_name: str) -> str:
        """Return an unused class name that is derived from `base_name`."""
        name = to_class_name(base_name)[-_MAX_NAME_LENGTH:]
        name = to_class_name(name).replace("_", "Model")
        key = make_unique_name(name.lower(), self._used_keys)
        self._used_keys.add(key)
        return name + key[len(name) :]
