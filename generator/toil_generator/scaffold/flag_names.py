"""Derives a flag's name from a parameter's name, which can end in a comparison operator."""

import re

from toil_generator.api.schemas import TypeSchema
from toil_generator.text import split_words, to_camel_case

_OPERATOR_PATTERN = re.compile(r"(?:[<>]=?|!=?|~=?)$")
# The suffix for each operator: for a time, and for any other value.
_OPERATOR_SUFFIXES = {
    "<": ("Before", "Below"),
    ">": ("After", "Above"),
    "<=": ("OnOrBefore", "AtMost"),
    ">=": ("OnOrAfter", "AtLeast"),
    "!": ("Not", "Not"),
    "!=": ("Not", "Not"),
    "~": ("Like", "Like"),
    "~=": ("Like", "Like"),
}
_TIME_WORDS = frozenset("at created date day modified on time timestamp updated".split())


def derive_flag_name(name: str, schema: TypeSchema) -> str:
    """Return the flag name for the parameter `name`, such as `dateBefore` for `Date<`.

    `schema` is the parameter's flattened schema.
    """
    flag_name = to_camel_case(name)
    operator = _OPERATOR_PATTERN.search(name)
    if not (operator and flag_name):
        return flag_name
    time_suffix, other_suffix = _OPERATOR_SUFFIXES[operator[0]]
    is_time = schema.format.startswith("date") or not _TIME_WORDS.isdisjoint(split_words(name))
    return flag_name + (time_suffix if is_time else other_suffix)
