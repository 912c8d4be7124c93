"""Python identifiers for an API's operations, parameters and schemas.

openapi-python-client's identifier classes make a name valid and keep it clear of Python's keywords
and built-ins. This module also keeps it clear of the names that generated code uses.
"""

import keyword
from collections.abc import Iterable
from functools import cache

from openapi_python_client.strings import ClassName, PythonIdentifier

from toil_generator.api.model import Parameter
from toil_generator.text import make_unique_name, split_words

# The names that a generated module or function uses itself, and those that ruff finds ambiguous.
_RESERVED_NAMES = frozenset({"annotations", "body", "client", "models", "other_query", "url", "l"})


def build_parameter_names(parameters: Iterable[Parameter]) -> list[str]:
    """Return a distinct Python name for each of `parameters`, in order.

    A name that is reserved or already used gets the parameter's location as a suffix.
    """
    names: list[str] = []
    for parameter in parameters:
        name = _to_identifier(parameter.name, parameter.location)
        if name in _RESERVED_NAMES or name in names:
            name = f"{name.rstrip('_')}_{parameter.location}"
        names.append(make_unique_name(name, names, "_"))
    return names


def to_function_name(name: str) -> str:
    """Convert `name`, an operation's id or label, to the name of a typed function."""
    identifier = _to_identifier(name, "call")
    return f"{identifier}_" if identifier in _RESERVED_NAMES else identifier


def to_module_name(resource: str) -> str:
    """Convert `resource`, the first word of a command's name, to the name of a client module."""
    name = resource.replace("-", "_")
    if name[0].isdigit():
        return f"the_{name}"
    is_reserved = keyword.iskeyword(name) or name in ("models", "commands", "catalogue")
    return f"{name}_" if is_reserved else name


def to_class_name(name: str) -> str:
    """Convert `name`, a schema's name, to the name of a TypedDict."""
    return str(ClassName("_".join(split_words(name)) or "model", "model_"))


@cache
def _to_identifier(name: str, fallback: str) -> str:
    """Convert `name` to snake_case. `fallback` replaces an empty name and prefixes a number."""
    snake_case_name = "_".join(split_words(name)) or fallback
    return str(PythonIdentifier(snake_case_name, f"{fallback}_"))
