"""Normalizes runs of inline nodes, and nests them into a tree by their marks."""

from collections.abc import Callable
from dataclasses import replace

from toil.markup.model import CODE, EMPHASIS, Mark, Node, PlaceholderMark, Wrapper, slice_text

# Outermost first.
_MARK_ORDER = ("wrapper", "placeholder", *EMPHASIS, "underline", "sub", "sup", "link", "code")

# Inline content: nodes, and pairs of a mark and the content under it.
Tree = list["Node | tuple[Mark, Tree]"]


def join_adjacent_text(inline: list[Node]) -> list[Node]:
    """Return `inline` with adjacent text nodes merged where their marks are equal."""
    result: list[Node] = []
    # The texts to add to a node of the result, by its position.
    appended_texts: dict[int, list[str]] = {}
    marks: tuple[Mark, ...] | None = None
    for node in inline:
        if node.kind != "text":
            marks = None
        elif not node.text:
            continue
        elif node.marks == marks or (marks and len(node.marks) > 1 and {*node.marks} == {*marks}):
            appended_texts.setdefault(len(result) - 1, []).append(node.text)
            continue
        else:
            marks = node.marks
        result.append(node)
    for index, texts in appended_texts.items():
        result[index] = Node(
            "text", text=result[index].text + "".join(texts), marks=result[index].marks
        )
    return result


def trim_trailing_space(inline: list[Node]) -> list[Node]:
    """Return `inline` without whitespace at line ends, and without final line breaks."""
    result: list[Node] = []
    is_line_end = True
    for node in reversed(inline):
        if is_line_end and _is_prose(node):
            if not (text := node.text.rstrip()):
                continue
            node = node if text == node.text else replace(node, text=text)
        is_line_end = node.kind == "break"
        if result or not is_line_end:
            result.append(node)
    result.reverse()
    return result


def get_added_marks(node: Node) -> tuple[Mark, ...]:
    """Return the marks of `node` that none of its stored wrappers provides."""
    stored_marks = {wrapper.mark for wrapper in node.wrappers}
    return tuple(mark for mark in node.marks if mark not in stored_marks)


def get_new_url(mark: Mark) -> str:
    """Return the URL of `mark` if it is a new link or its URL was edited; otherwise ""."""
    if isinstance(mark, PlaceholderMark) and mark.kind == "wrapper":
        link = mark.native.mark
        is_edited = link and link.kind == "link" and link.value != mark.native.stored_url
        return str(link.value) if is_edited else ""
    return mark.value if mark.kind == "link" else ""


def build_wrapper_tree(
    nodes: list[Node], is_nestable: Callable[[Node, Wrapper], bool] = lambda node, wrapper: True
) -> Tree:
    """Nest `nodes` like `build_mark_tree`, also by the stored wrappers that pass `is_nestable`.

    Each wrapper becomes a mark of the kind "wrapper", with the wrapper in `native`.
    """
    marks: dict[Wrapper, PlaceholderMark] = {}
    marked_nodes: list[Node] = []
    for node in nodes:
        if node.wrappers:
            wrappers = [wrapper for wrapper in node.wrappers if is_nestable(node, wrapper)]
            for wrapper in wrappers:
                if wrapper not in marks:
                    marks[wrapper] = PlaceholderMark("wrapper", str(len(marks)))
                    marks[wrapper].native = wrapper
            stored_marks = {wrapper.mark for wrapper in wrappers}
            added_marks = (mark for mark in node.marks if mark not in stored_marks)
            node = replace(node, marks=(*map(marks.__getitem__, wrappers), *added_marks))
        marked_nodes.append(node)
    return build_mark_tree(marked_nodes)


def build_mark_tree(inline: list[Node], applied: tuple[Mark, ...] = ()) -> Tree:
    """Nest `inline` by its marks other than `applied`.

    The mark with the longest run is outermost.
    """
    tree: Tree = []
    end = 0
    for index, node in enumerate(inline):
        if index < end:
            continue
        if len(node.marks) == len(applied):
            tree.append(node)
            continue
        mark = (
            node.marks[0]
            if len(node.marks) == 1
            else _select_outermost_mark(inline, index, applied)
        )
        end = _find_run_end(inline, index, mark)
        run = inline[index:end]
        if mark.kind in EMPHASIS and (node.text[:1].isspace() or run[-1].text[-1:].isspace()):
            before, run, after = _split_edge_space(run, mark)
            group: Tree = [(mark, build_mark_tree(run, (*applied, mark)))] if run else []
            tree += build_mark_tree(before, applied) + group + build_mark_tree(after, applied)
        elif end == index + 1 and len(node.marks) == len(applied) + 1:
            tree.append((mark, [node]))
        else:
            tree.append((mark, build_mark_tree(run, (*applied, mark))))
    return tree


def _select_outermost_mark(inline: list[Node], index: int, applied: tuple[Mark, ...]) -> Mark:
    return min(
        (mark for mark in inline[index].marks if mark not in applied),
        key=lambda mark: (-_find_run_end(inline, index, mark), _MARK_ORDER.index(mark.kind)),
    )


def _find_run_end(inline: list[Node], start: int, mark: Mark) -> int:
    end = start + 1
    while end < len(inline) and mark in inline[end].marks:
        # Code cannot contain other formatting.
        if mark == CODE and {*inline[end].marks} != {*inline[start].marks}:
            break
        end += 1
    return end


def _is_prose(node: Node) -> bool:
    return node.kind == "text" and CODE not in node.marks


def _split_edge_space(run: list[Node], mark: Mark) -> tuple[list[Node], list[Node], list[Node]]:
    """Split off the whitespace at the ends of `run`, where emphasis cannot start or end."""

    def remove_mark(node: Node) -> Node:
        return replace(node, marks=tuple(other for other in node.marks if other != mark))

    content_indexes = [
        index for index, node in enumerate(run) if not _is_prose(node) or node.text.strip()
    ]
    if not content_indexes:
        return list(map(remove_mark, run)), [], []
    before, after = (
        list(map(remove_mark, run[: content_indexes[0]])),
        list(map(remove_mark, run[content_indexes[-1] + 1 :])),
    )
    run = run[content_indexes[0] : content_indexes[-1] + 1]
    if _is_prose(first := run[0]) and first.text[0].isspace():
        offset = len(first.text) - len(first.text.lstrip())
        run[0] = slice_text(first, offset, len(first.text))
        before.append(remove_mark(slice_text(first, 0, offset)))
    if _is_prose(last := run[-1]) and last.text[-1].isspace():
        offset = len(last.text.rstrip())
        run[-1] = slice_text(last, 0, offset)
        after.insert(0, remove_mark(slice_text(last, offset, len(last.text))))
    return before, run, after


def get_tree_text(tree: Tree) -> str:
    """Return the text of `tree`, the content of a code mark, which has no nested marks."""
    return "".join([node.text for node in tree if isinstance(node, Node)])
