"""A long text that is processed in blocks, so that it is never in memory all at once."""

from collections.abc import Iterable, Iterator

_BLOCK_CHARS = 256 << 10


class TextStream:
    """A text made of `blocks` of complete lines. It can be iterated only once."""

    def __init__(self, blocks: Iterable[str]) -> None:
        self._blocks = blocks

    def __iter__(self) -> Iterator[str]:
        return iter(self._blocks)


def iter_blocks(text: "str | TextStream | None") -> Iterator[str]:
    """Yield `text` in blocks of complete lines."""
    if isinstance(text, TextStream):
        yield from text
        return
    start = 0
    while text and start < len(text):
        end = text.find("\n", start + _BLOCK_CHARS) + 1 or len(text)
        yield text[start:end]
        start = end
