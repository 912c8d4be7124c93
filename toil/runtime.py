"""Everything that generated clients import: the request type and the client protocol.

Built areas depend on every name in this module, so none may be renamed.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, Literal, NamedTuple, Protocol, TypeVar

Effect = Literal["read", "write", "delete"]
EFFECTS: tuple[Effect, ...] = ("read", "write", "delete")  # in ascending order

# OpenAPI's parameter styles; a trailing * is `explode`. `json` is a parameter with JSON
# `content`, and `segments` is a path value that retains its slashes.
Style = Literal[
    "form",
    "form*",
    "simple",
    "simple*",
    "label",
    "label*",
    "matrix",
    "matrix*",
    "spaceDelimited",
    "pipeDelimited",
    "tabDelimited",
    "deepObject",
    "json",
    "segments",
]

T = TypeVar("T")
U = TypeVar("U")
T_co = TypeVar("T_co", covariant=True)


class Upload:
    """The file at `path`, sent as a request body or a part of one. `name` overrides its name."""

    def __init__(self, path: Path, name: str | None = None) -> None:
        self.path = path
        self.name = name or path.name


class Request(NamedTuple, Generic[T_co]):
    """One call of an operation, whose response body (or each row of it) is a `T_co`.

    `path` has a `{name}` placeholder for each of `path_values`. If the values are already
    substituted, `template` is the original path. `effect` is checked by the write policy.

    A value of None in `query`, `headers` or `cookies` is not sent. `body` is encoded in one of
    `media_types`. `styles` has keys such as `query.ids` or `body.tags`; the default style is
    `form*` in a query or form, and `simple` elsewhere.
    """

    method: str
    path: str
    effect: Effect
    path_values: Mapping[str, Any] = {}
    query: Mapping[str, Any] = {}
    headers: Mapping[str, Any] = {}
    cookies: Mapping[str, Any] = {}
    body: Any = None
    media_types: Sequence[str] = ("application/json",)
    styles: Mapping[str, Style] = {}
    template: str = ""

    @property
    def operation_key(self) -> str:
        """The method and path template that identify the operation, such as `GET /boats/{id}`."""
        return f"{self.method} {self.template or self.path}"


class Paging(NamedTuple):
    """How an operation is paginated. Expressions are JMESPath over a response body.

    style: how a page is addressed.
    rows: the expression for a page's rows.
    place: the location of the paging parameters in the request.
    param: the name of the cursor, offset, page or range parameter.
    size: the name of the page size parameter.
    max: the largest page size.
    first: the number of the first page.
    next: the expression for the next page's cursor or link.
    total: the expression for the total row count.
    last: the expression that is true on the last page.
    ceiling: the maximum number of rows that the service returns over all pages.
    template: the value of a `range` rule's `param`, with `{start}` and `{end}` placeholders.
    alone: whether later pages are requested with only the paging parameters.
    parent: the object parameter or body field that contains `param` and `size`, if any.
    min: the smallest page size.
    first_offset: the offset of the first row.
    unverified: whether the rule is an assumption that the document does not confirm.
    """

    style: Literal["none", "link", "cursor", "offset", "page", "range"] = "none"
    rows: str = "@"
    place: Literal["query", "body"] = "query"
    param: str | None = None
    size: str | None = None
    max: int = 100
    first: int = 1
    next: str | None = None
    total: str | None = None
    last: str | None = None
    ceiling: int | None = None
    template: str = ""
    alone: bool = False
    parent: str | None = None
    min: int = 1
    first_offset: int = 0
    unverified: bool = False

    @property
    def has_row_cursor(self) -> bool:
        """Whether the cursor is read from the last row of a page."""
        return self.style == "cursor" and "[-1]" in (self.next or "")


class Rows(Protocol[T]):
    """The rows of a list. Pages are requested as iteration reaches them."""

    def __iter__(self) -> Iterator[T]: ...

    def then(self, shape: Callable[[list[T]], list[U]]) -> "Rows[U]":
        """Return the same list, with each batch of rows mapped one to one by `shape`."""


class Download(Protocol):
    """A file that is requested when it is saved or read."""

    def save(self, target: Path) -> Path:
        """Save the file as `target`, or in `target` if that is a directory. Return its path."""

    def named(self, name: str) -> "Download":
        """Return the same download with the file name `name` instead of the server's."""

    def read(self) -> bytes:
        """Return the file's content."""


class Client(Protocol):
    """Sends requests over one connection, with its credentials, retries and write policy."""

    def json(self, request: Request[T]) -> T:
        """Send `request`, and return its decoded response body."""

    def text(self, request: Request[str]) -> str:
        """Send `request`, and return its response body as text."""

    def rows(self, request: Request[T], paging: Paging) -> Rows[T]:
        """Return the rows of `request`, which are fetched page by page as `paging` specifies."""

    def download(self, request: Request[bytes]) -> Download:
        """Return the file that `request` responds with."""
