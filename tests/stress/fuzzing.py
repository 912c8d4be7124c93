"""Strategies and assertions for the fuzz tests. TOIL_TEST_FUZZ=50 runs 50 times as many cases."""

import os
from copy import deepcopy

from hypothesis import settings
from hypothesis import strategies as st

CASE_MULTIPLIER = int(os.environ.get("TOIL_TEST_FUZZ", "1"))

# Python decodes command-line bytes that are not valid UTF-8 as lone surrogates, such as U+DCE9.
EDGE_CASE_STRINGS = [
    *("", " ", "\n", "\0", "-", "--", ".", "..", "/", "~nobody-here", "%", "{", "[", "*", "\\"),
    *("0", "-1", "²", "1e999", "9" * 30, "9" * 5000, "null", "é日本", "caf\udce9", "http://["),
]
strings = st.sampled_from(EDGE_CASE_STRINGS) | st.text(max_size=12)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | strings,
    lambda children: (
        st.lists(children, max_size=3) | st.dictionaries(strings, children, max_size=3)
    ),
    max_leaves=5,
)


def limit_examples(count):
    return settings(max_examples=count * CASE_MULTIPLIER)


def join_fragments(*fragments):
    """Generate strings from a grammar's `fragments`, which cover more code than random text."""
    return st.lists(st.sampled_from(fragments) | strings, max_size=10).map("".join)


def iter_paths(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from iter_paths(value[key], (*path, key))


def replace_value(document, path, value):
    if not path:
        return value
    modified = deepcopy(document)
    modified[path[0]] = replace_value(modified[path[0]], path[1:], value)
    return modified


def mutate_document(document):
    """Generate copies of `document` with an arbitrary JSON value at one path."""
    paths = st.sampled_from(list(iter_paths(document)))
    return st.builds(replace_value, st.just(document), paths, json_values)


def assert_no_internal_error(envelope):
    """Assert that `envelope` is a success or an error with a fix, and never an INTERNAL error."""
    if not envelope["ok"]:
        assert envelope["error"]["code"] != "INTERNAL", envelope["error"]["message"]
        assert envelope["error"]["fix"]
    assert "INTERNAL" not in str(envelope["meta"].get("warnings"))
