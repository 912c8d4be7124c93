"""The client logic that is the same for every transport."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, AnyStr, TypeVar, cast

from toil._internal.call_state import CallState
from toil.clients.auth import Credentials, redact_body
from toil.clients.redaction import Redactor
from toil.clients.response_inspector import NotReadyError, ResponseInspector
from toil.clients.unusable_response import UnsentResponse
from toil.clients.write_policy import WritePolicy
from toil.errors import ToilError
from toil.registry.bindings import set_argument
from toil.registry.expressions import (
    ExpressionEvaluator,
    ExpressionFunction,
    build_quote_function,
    build_translate_function,
)
from toil.registry.model import Step
from toil.runtime import Download, Paging, Request

if TYPE_CHECKING:
    import httpx

    from toil._internal.text_stream import TextStream
    from toil.clients.pagination import Paginator

T = TypeVar("T")


class BaseClient(ABC):
    """Implements `toil.runtime.Client` for the connection of `write_policy`.

    A transport sends each request through `_dispatch_request`, and passes each decoded body to
    `_process_body`. Progress, warnings and writes are recorded in `call_state`. `timeout` is the
    limit for one request, in seconds.
    """

    def __init__(self, write_policy: WritePolicy, call_state: CallState, timeout: float) -> None:
        self.connection = write_policy.connection
        self.call_state = call_state
        self.timeout = timeout
        # The latest request and its response. Only the HTTP transport sets `response`.
        self.request: Request[Any] | None = None
        self.response: httpx.Response | None = None
        self.inspector = ResponseInspector(self)
        # The token of a long-lived client may expire, so `is_token_rejected` caches nothing.
        self.is_long_lived = False
        self._write_policy = write_policy
        self._credentials: Credentials | None = None
        self._is_checking_token = False
        self._is_token_confirmed = False

    def json(self, request: Request[T]) -> T:
        """Send `request`, and return its decoded and validated response body."""
        body = self._process_body(request, self._fetch_body(request))
        if self._is_dry_run_write(request):
            return cast(T, UnsentResponse())
        return cast(T, self.inspector.validate_body(request, body))

    @abstractmethod
    def text(self, request: Request[str]) -> str:
        """Send `request`, and return its response body as text."""

    def stream_text(self, request: Request[str]) -> "str | TextStream":
        """Like `text`, but return a stream if the transport can stream the body of `request`."""
        return self.text(request)

    def rows(self, request: Request[T], paging: Paging) -> "Paginator[T]":
        """Return the rows of `request`, which are fetched page by page as `paging` specifies."""
        from toil.clients.pagination import Paginator

        return Paginator(request, paging, self)

    def download(self, request: Request[bytes]) -> Download:
        """Return the file that `request` responds with, if the transport supports downloads."""
        raise self._build_unsupported_error("file downloads", "`returns: file`")

    def download_link(self, link: str, expected_size: int | None = None) -> Download:
        """Like `download`, for a `link` from a response to a file of `expected_size` bytes."""
        raise self._build_unsupported_error("file downloads", "`returns: file`")

    def fetch_task(self, link: str) -> Any:
        """Return the status of the asynchronous task at `link`, if the transport supports tasks."""
        raise self._build_unsupported_error("task URLs", "`poll`")

    def fetch_page(self, request: Request[Any]) -> Any:
        """Like `json`, but the caller validates the body of the response to `request`."""
        body = self._process_body(request, self._fetch_body(request))
        if request.effect == "read" and self.inspector.status == 202:
            raise NotReadyError
        return body

    def describe_remaining_rows(self, body: Any) -> str | None:
        """Return the evidence that rows remain after the latest response, whose body is `body`."""
        from toil.clients.next_page import describe_remaining_rows

        index = self.connection.area.get_response_index(self.connection.deployment)
        query = self.request.query if self.request else {}
        if self.request and isinstance(self.request.body, dict) and self.request.effect == "read":
            query = {**self.request.body, **query}
        evaluator = ExpressionEvaluator(self.get_expression_functions())
        evidence = describe_remaining_rows(body, self.response, query, index, evaluator)
        return evidence and self._redact_text(evidence)

    def warn_of_next_page(self, body: Any) -> None:
        """Add a `PARTIAL` warning if `body`, from the latest response, is one page of several."""
        # A response rule's warning is more specific.
        if any(warning["code"] == "PARTIAL" for warning in self.call_state.warnings):
            return
        if evidence := self.describe_remaining_rows(body):
            self.call_state.warn("PARTIAL", f"This is one page. {evidence}")

    def is_token_rejected(self) -> bool:
        """Return whether the area's `whoami` fails authentication or reports an anonymous user."""
        whoami = self.connection.service.whoami
        if whoami is None:
            return False
        if self._is_checking_token:
            return self.inspector.status in (401, 403)
        if self.is_long_lived or not self._is_token_confirmed:
            self._is_token_confirmed = not self._is_whoami_rejected(whoami)
        return not self._is_token_confirmed

    def get_expression_functions(self) -> dict[str, ExpressionFunction]:
        """Return the functions that overlay expressions may call on this client's responses."""
        area = self.connection.area
        functions: dict[str, ExpressionFunction] = {
            "translate": build_translate_function(area.info.tables),
            "site": lambda: self.connection.site,
            "header": self.get_header,
            "link": self.get_link,
            "error_text": lambda: None,
            "query": lambda name: self.request.query.get(name) if self.request else None,
        }
        if quoting := self.connection.service.quoting:
            functions["quote"] = build_quote_function(**quoting)
        return {**functions, **area.hooks.functions}

    def get_header(self, name: str) -> Any:
        """Return the redacted header `name` of the latest response, or None."""
        value = self.response.headers.get(name) if self.response else None
        return value and self._redact_text(value)

    def get_link(self, relation: str) -> Any:
        """Return the latest response's redacted `Link` entry for `relation`, or None."""
        link = self.response.links.get(relation) if self.response else None
        return link and {key: self._redact_text(value) for key, value in link.items()}

    @abstractmethod
    def _fetch_body(self, request: Request[Any]) -> Any:
        """Send `request` through `_dispatch_request`, and return the decoded response body."""

    @abstractmethod
    def _resolve_path(self, request: Request[Any]) -> str:
        """Return the path that the write policy checks. Raise if `request` cannot be sent."""

    @abstractmethod
    def _describe_request(self, request: Request[Any]) -> dict[str, Any]:
        """Return the `method`, `url` and `body` that a dry run reports for `request`."""

    def _dispatch_request(
        self, request: Request[Any], send: Callable[[Request[Any]], T]
    ) -> T | None:
        """Apply the request hook and the write policy to `request`, then pass it to `send`.

        In a dry run, a write is recorded instead of sent, and the result is None.
        """
        if prepare_request := self.connection.area.hooks.prepare_request:
            request = prepare_request(request)
        self._write_policy.authorize_request(request, self._resolve_path(request))
        if request.effect == "read" or self.call_state.dry_run_requests is None:
            return send(request)
        description = self._describe_request(request)
        description["body"] = redact_body(self.connection, request, description["body"])
        self.call_state.dry_run_requests.append(description)
        return None

    def _process_body(self, request: Request[Any], body: Any) -> Any:
        """Redact `body`, the response to `request`, and apply the overlay's response rules."""
        if self._is_dry_run_write(request):
            return body
        self.request = request
        return self.inspector.apply_rules(request, redact_body(self.connection, request, body))

    def _is_dry_run_write(self, request: Request[Any]) -> bool:
        return request.effect != "read" and self.call_state.dry_run_requests is not None

    def _is_whoami_rejected(self, whoami: Step) -> bool:
        client = type(self)(WritePolicy(self.connection, "read"), self.call_state, self.timeout)
        client._is_checking_token = True
        arguments: dict[str, Any] = {}
        for binding in whoami.bindings:
            set_argument(arguments, binding.argument_path, binding.value)
        try:
            body = self.connection.area.import_client_function(whoami.function)(client, **arguments)
        except ToilError as error:
            self.call_state.cancellation.raise_if_cancelled()
            # A token that lacks the scope to read its own user can still be valid.
            return error.code == "AUTH" and error.details.get("reason") != "missing scope"
        evaluator = ExpressionEvaluator(client.get_expression_functions())
        user = evaluator.evaluate_expression(whoami.result_expression, body, "whoami `take`")
        return user is None

    def _get_redactor(self) -> Redactor:
        return self._credentials.redactor if self._credentials else Redactor()

    def _redact_text(self, text: AnyStr) -> AnyStr:
        return self._get_redactor().redact_text(text)

    def _build_unsupported_error(self, feature: str, overlay_key: str) -> ToilError:
        message = f"The transport of {self.connection.area.name} does not support {feature}."
        return ToilError("UNSUPPORTED", message, f"Remove {overlay_key} from the overlay.")
