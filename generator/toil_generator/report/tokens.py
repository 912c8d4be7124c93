"""Counts the tokens that an area's tool definitions occupy in a model's context."""

from functools import cache
from typing import Any

from toil.mcp.selection import build_area_cost_texts
from toil.registry.area import Area


@cache
def _get_encoding(name: str) -> Any:
    import bpe_openai  # The import loads the vocabulary, which `add` does not need.

    return bpe_openai.get_encoding(name)


def count_tokens(text: str) -> int:
    """Return the number of o200k_base tokens in `text`."""
    return len(_get_encoding("o200k_base").encode_ordinary(text))


def count_area_tokens(area: Area) -> dict[str, int]:
    """Return the token count of each tool of `area` and of its instructions, by name."""
    return {name: count_tokens(text) for name, text in build_area_cost_texts(area).items()}
