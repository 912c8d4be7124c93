"""Rejects a write that would drop something that Markdown cannot recreate."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator

from toil._internal.naming import format_input_name
from toil.errors import ToilError
from toil.markup.model import PLACEHOLDERS, Node, get_key_label, is_space, walk_blocks
from toil.markup.tables import FRAME_PARTS

MAX_REPORTED_LOSSES = 20


def reject_merge_losses(old: list[Node], merged: list[Node]) -> None:
    """Raise an error if the blocks `merged` lack rich content that the blocks `old` have."""
    retained = set(walk_blocks(old)).intersection(walk_blocks(merged))
    reject_losses(count_features(old, retained) - count_features(merged, retained))


def reject_losses(lost: Counter[str]) -> None:
    """Raise INVALID_INPUT if `lost`, which counts dropped content by name, is not empty."""
    if not lost:
        return
    names = [name if count == 1 else f"{name} ({count} times)" for name, count in lost.items()]
    reported = names[:MAX_REPORTED_LOSSES]
    more = f" and {len(names) - len(reported)} more" if len(names) > len(reported) else ""
    raise ToilError(
        "INVALID_INPUT",
        f"This would lose: {', '.join(reported)}{more}.",
        f"Leave them unchanged, or pass {format_input_name('allowLoss')} to drop them.",
        {"lost": reported},
    )


def count_features(blocks: Iterable[Node], excluded: Container[Node] = ()) -> Counter[str]:
    """Count the placeholders, images, mentions and hidden settings in `blocks`, by display name.

    The nodes in `excluded` and their descendants are skipped.
    """
    counts: Counter[str] = Counter()
    for node in _walk_except(blocks, excluded):
        if node.kind in PLACEHOLDERS:
            # A row or cell without a hint contains only what the Markdown shows.
            if node.text or get_key_label(node.arg) not in FRAME_PARTS:
                counts[_format_placeholder(node.arg, node.text)] += 1
        elif node.kind == "image":
            counts[f"image {node.arg}"] += 1
        elif node.kind == "mention":
            counts[f"mention of {node.arg}"] += 1
        if node.hidden:
            counts[node.hidden] += 1
        for mark in node.marks:
            # An edit can split or join the runs of a mark, so only its presence counts.
            if mark.kind == "placeholder" and not is_space(node):
                counts[_format_placeholder(mark.value, mark.title)] = 1
    return counts


def _walk_except(nodes: Iterable[Node], excluded: Container[Node]) -> Iterator[Node]:
    for node in nodes:
        if node not in excluded:
            yield node
            yield from _walk_except(node.children, excluded)


def _format_placeholder(key: str, hint: str) -> str:
    return f"<{key} {hint[:40]}>" if hint else f"<{key}>"
