"""The handlers for page comments. They merge Cloud's separate footer and inline comment APIs."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from toil import markup
from toil.areas.atlassian.lookups import read_optional
from toil.areas.confluence import bodies, page_store
from toil.areas.confluence.references import is_cloud, resolve_page_id
from toil.areas.confluence.users import UserNameResolver
from toil.areas.missing_resources import suppress_not_found
from toil.extension import (
    Call,
    Inputs,
    InvalidInputError,
    PagedRows,
    Position,
    RowPage,
    Rows,
    ToilError,
    format_command_name,
    format_input_name,
)
from toil_generated.confluence.cloud import page as cloud
from toil_generated.confluence.server import page as server

if TYPE_CHECKING:
    from toil_generated.confluence.server.models import Content

_SERVER_EXPAND = (
    "body.storage,version,history,ancestors,extensions.inlineProperties,extensions.resolution"
)


def list_comments(call: Call, inputs: Inputs) -> Rows[Any]:
    """Return the footer comments, inline comments and replies of the page `inputs["id"]`."""
    page_id, user_names = resolve_page_id(call, inputs["id"]), UserNameResolver(call, inputs)
    rows: Rows[Any]
    if is_cloud(call):
        add_authors = user_names.build_author_transform(lambda comment: comment["authorId"])
        rows = _CommentThreads(call, int(page_id)).then(add_authors)
    else:
        rows = server.comments_of_content(call.client, page_id, depth="all", expand=_SERVER_EXPAND)
    return rows.then(user_names.add_mention_names)


class _CommentKind(NamedTuple):
    """Cloud's operations for footer comments, or for inline ones."""

    list_threads: Callable[..., Rows[Any]]
    list_replies: Callable[..., Rows[Any]]
    get_version: Callable[..., Any]


_COMMENT_KINDS = (
    _CommentKind(
        cloud.get_page_footer_comments, cloud.get_footer_comment_children, cloud.get_footer_version
    ),
    _CommentKind(
        cloud.get_page_inline_comments, cloud.get_inline_comment_children, cloud.get_inline_version
    ),
)
_LIST_OPTIONS = {"body_format": "storage", "sort": "created-date"}


class _CommentThreads(PagedRows[Any]):
    """Lists each Cloud comment followed by its replies.

    Each comment's replies need a request, so a page of rows is one thread.
    """

    def __init__(self, call: Call, page_id: int) -> None:
        self._client, self._warn = call.client, call.warn
        self._page_id = page_id

    def iter_pages(
        self, start: Position, get_row_limit: Callable[[], int | None]
    ) -> Iterator[RowPage]:
        threads = [
            (kind, root)
            for kind in _COMMENT_KINDS
            for root in kind.list_threads(self._client, self._page_id, **_LIST_OPTIONS)
        ]
        positions = [Position({"thread": root["id"]}) for _, root in threads]
        start_index = self._find_start_index(start, positions)
        for index, (kind, root) in enumerate(threads[start_index:], start_index):
            position = start if index == start_index else positions[index]
            next_position = positions[index + 1] if index + 1 < len(threads) else None
            yield RowPage(position, list(self._iterate_thread(kind, root)), next_position)

    def _find_start_index(self, start: Position, positions: list[Position]) -> int:
        values = [position.values for position in positions]
        if start.values and start.values not in values:
            message = "The comment at which this cursor resumes has been deleted."
            raise ToilError(
                "CONFLICT", message, f"Start again without {format_input_name('cursor')}."
            )
        return values.index(start.values) if start.values else 0

    def _iterate_thread(self, kind: _CommentKind, comment: Any) -> Iterator[Any]:
        yield comment | {"authorId": self._get_author_id(kind, comment)}
        for reply in kind.list_replies(self._client, int(comment["id"]), **_LIST_OPTIONS):
            yield from self._iterate_thread(kind, reply)

    def _get_author_id(self, kind: _CommentKind, comment: Any) -> Any:
        """Return the original author of `comment`, which embeds only its last editor."""
        version = comment.get("version") or {}
        if version.get("number", 1) > 1:
            comment_id = int(comment["id"])
            first_version = read_optional(lambda: kind.get_version(self._client, comment_id, 1))
            if first_version:
                return first_version.get("authorId")
            message = f"The author of comment {comment_id} is unknown, so this is its last editor."
            self._warn("NAMES", message)
        return version.get("authorId")


def create_comment(call: Call, inputs: Inputs) -> Any:
    """Add a footer comment, an inline comment or a reply to the page `inputs["id"]`."""
    body = bodies.build_body(None, inputs["body"], inputs)
    page_id, reply_to = resolve_page_id(call, inputs["id"]), inputs.get("replyTo")
    if not is_cloud(call):
        return _create_server_comment(call, page_id, reply_to, body)
    if reply_to:
        return _create_cloud_reply(call, page_id, reply_to, body)
    if "anchor" not in inputs:
        return cloud.create_footer_comment(call.client, body={"pageId": page_id, "body": body})
    # Only validates the anchor: `replace_text` raises unless it occurs exactly once.
    markup.replace_text(
        page_store.read_page(call, page_id).storage, inputs["anchor"], "", allow_loss=True
    )
    return cloud.create_inline_comment(
        call.client,
        body={
            "pageId": page_id,
            "body": body,
            "inlineCommentProperties": {
                "textSelection": inputs["anchor"],
                "textSelectionMatchCount": 1,
                "textSelectionMatchIndex": 0,
            },
        },
    )


def _create_cloud_reply(call: Call, page_id: str, reply_to: str, body: bodies.PageBody) -> Any:
    parent: Any = None
    create: Callable[..., Any] = cloud.create_footer_comment
    with suppress_not_found():
        parent = cloud.get_footer_comment_by_id(call.client, int(reply_to))
    if parent is None:
        parent = cloud.get_inline_comment_by_id(call.client, int(reply_to))
        create = cloud.create_inline_comment
    _validate_comment_page(
        reply_to, parent.get("pageId") or parent.get("blogPostId") or page_id, page_id
    )
    return create(call.client, body={"parentCommentId": reply_to, "body": body})


def _create_server_comment(
    call: Call, page_id: str, reply_to: str | None, body: bodies.PageBody
) -> Any:
    fields: Content = {
        "type": "comment",
        "container": {"id": page_id, "type": page_store.read_page(call, page_id).type},
        "body": {"storage": body},
    }
    if reply_to:
        parent = page_store.get_server_content(
            call, reply_to, "container,extensions.inlineProperties", None
        )
        _validate_comment_page(reply_to, str(parent["container"]["id"]), page_id)
        fields["ancestors"] = [{"id": reply_to}]
        # Without its location, a reply to an inline comment is stored as a footer comment.
        if (parent.get("extensions") or {}).get("location") in ("inline", "resolved"):
            fields["extensions"] = {"location": "inline"}
    return server.create_content(call.client, body=fields)


def _validate_comment_page(comment_id: str, actual_page_id: str, expected_page_id: str) -> None:
    if actual_page_id != expected_page_id:
        fix = f"Use an id from {format_command_name('confluence page comments')}."
        raise InvalidInputError(f"{comment_id} is not a comment on page {expected_page_id}.", fix)
