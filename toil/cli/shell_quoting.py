"""Detects JSON arguments whose double quotes a shell removed, such as `[a,b]` and `{a:b}`."""

import re
from collections.abc import Sequence
from itertools import accumulate

from toil._internal import files, json_codec
from toil._internal.naming import to_flag_name
from toil.errors import InvalidInputError
from toil.registry.inputs import get_file_input_name
from toil.registry.model import Input
from toil.registry.portable_schemas import get_schema_types

# A tag such as [WIP] or [DO NOT MERGE] is a conventional label.
_TAG = re.compile(r"\[[A-Z ]+\]")
# Where plain text is valid too, `{uuid}` and `[a TO b]` are more likely text than JSON.
_LIKELY_JSON = re.compile(r"""(?s)\{[\s\\"']*[\w$@.-][\w$@. -]*[\\"']*:.*|\[(?:.*[,{].*|\S+)""")


def validate_quoting(spec: Input, arguments: Sequence[str]) -> None:
    """Raise INVALID_INPUT if the `arguments` of a list, object or pairs input are broken JSON."""
    if (argument := _find_broken_json(spec, arguments)) is None:
        return
    name = f"<{spec.name}>" if spec.positional else to_flag_name(spec.name)
    if _has_intact_quotes(argument):
        files.parse_json_object(argument, name)  # raises with the syntax error
    file_flag = (
        to_flag_name(get_file_input_name(spec.name)) if spec.kind == "long" else "--input-file"
    )
    raise InvalidInputError(
        f"{name} has {argument[:80]}, which looks like JSON whose quotes the shell removed.",
        f"Quote the JSON for your shell, or put it in a file and pass {file_flag}. "
        'Text that really has these brackets goes inside a JSON string: ["[text]"].',
    )


def _find_broken_json(spec: Input, arguments: Sequence[str]) -> str | None:
    types = get_schema_types(spec.schema)
    is_structured = bool(types & {"array", "object"})
    if "string" in types or (types and not is_structured):
        return None
    # A shell that removes the quotes also splits `[a, b]` into several positional arguments.
    joined = " ".join(arguments)
    accepts_objects = "object" in types | get_schema_types(spec.schema.get("items", {}))
    if is_structured and joined.lstrip("' ").startswith("[") and _is_broken_json(joined):
        return joined
    for argument in arguments:
        if accepts_objects and argument.lstrip("' ").startswith("{") and _is_broken_json(argument):
            return argument
        if spec.kind == "pairs" and not argument.lstrip().startswith(("{", "[")):
            value = argument.partition("=")[2]
        else:
            value = "" if is_structured else argument
        is_suspect = _LIKELY_JSON.fullmatch(value.strip("' ")) and not _has_intact_quotes(value)
        if is_suspect and _is_broken_json(value):
            return argument
    return None


def _has_intact_quotes(argument: str) -> bool:
    return '"' in argument.replace('\\"', "") and not argument.startswith("'")


def _is_broken_json(argument: str) -> bool:
    """Whether one pair of brackets encloses all of `argument`, and it is not valid JSON."""
    text = argument.strip("' ")  # cmd.exe leaves single quotes in
    depths = list(accumulate((character in "[{") - (character in "]}") for character in text))
    if depths[-1] != 0 or 0 in depths[:-1] or _TAG.fullmatch(text):
        return False
    try:
        json_codec.parse_json(argument)
    except ValueError:
        return True
    return False
