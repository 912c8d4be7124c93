"""Applies the overlay's rules and the document's schema to a decoded response."""

from typing import TYPE_CHECKING, Any, Literal

from toil.clients import error_mapping
from toil.clients.error_bodies import is_error_body
from toil.clients.response_validation import (
    UnexpectedResponseError,
    find_mismatch,
    has_expected_fields,
    is_message_only,
    is_web_page_text,
)
from toil.clients.unusable_response import UnusableResponse
from toil.errors import ToilError
from toil.registry.area import GeneratedArea
from toil.registry.model import DocumentedResponse
from toil.runtime import Request

if TYPE_CHECKING:
    from collections.abc import Iterable

    from toil.clients.base import BaseClient
    from toil.clients.response_rules import RuleMatch

_IDENTIFIER_KEYS = ("id", "key", "number", "iid", "uuid")
_NOT_READY_MESSAGE = "The service accepted the request and has not finished it."


class NotReadyError(ToilError):
    """A 202 to a read: the service is still computing the result."""

    def __init__(self) -> None:
        super().__init__(
            "HTTP",
            f"{_NOT_READY_MESSAGE} The result is not ready.",
            "Repeat the call shortly, or let `wait` repeat it.",
            {"status": 202},
            transient=True,
        )


class ResponseInspector:
    """Inspects the responses of `client`.

    `validation_mode` names the consumer of the bodies, and sets how strictly they are validated:

    - `code`: a handler or lookup. The body must have the documented type and fields.
    - `view`: a view, which checks its identifying field. Only an error body is rejected here.
    - `caller`: the user, who sees the complete body. Only an error body is rejected.
    - `api`: like `caller`, but a read of user data that resembles an error body is accepted.
    """

    def __init__(self, client: "BaseClient") -> None:
        self.validation_mode: Literal["code", "view", "caller", "api"] = "caller"
        self._is_latest_pending = False
        # A hand-written area has no API document, and validates its responses itself.
        self.is_enabled = isinstance(client.connection.area, GeneratedArea)
        self._client = client
        self._service = client.connection.service

    @property
    def status(self) -> int:
        """The status of the latest response. An MCP tool's result counts as 200."""
        return self._client.response.status_code if self._client.response else 200

    def get_documented_response(self, request: Request[Any]) -> DocumentedResponse | None:
        """Return what the API document specifies for the response to `request`, if anything."""
        connection = self._client.connection
        index = connection.area.get_response_index(connection.deployment)
        return index.operations.get(request.operation_key)

    def can_omit_empty(self, request: Request[Any]) -> bool:
        """Return whether the overlay's `omitsEmpty` includes the operation of `request`."""
        return not {"*", request.operation_key}.isdisjoint(self._service.omits_empty)

    def apply_rules(self, request: Request[Any], body: Any) -> Any:
        """Apply the response rules to `body`, from a 2xx response to `request`.

        Returns `body`, or the result of the task that the request started.
        """
        self._is_latest_pending = False
        for match in self._match_rules(request, self.status, body):
            if match.rule.warning:
                self._client.call_state.warn(match.rule.warning, match.format_message())
            elif match.rule.poll:
                return self._poll_task(request, match)
            else:
                default = ToilError(
                    "HTTP",
                    f"The service reported a failure: {error_mapping.extract_error_text(body)}",
                    "Correct the inputs as the service's message says.",
                    {"status": self.status},
                )
                error = self._apply_error_rule(match, default)
                if error is not default:
                    is_certain = bool(match.rule.error) or error.code != "HTTP"
                    raise self.reject_response(request, error, is_certain=is_certain)
        if self.status == 202:
            self._handle_accepted(request, body)
        return body

    def validate_body(self, request: Request[Any], body: Any) -> Any:
        """Return `body` if it is the resource that `request` expects. Otherwise raise or warn."""
        documented = self.get_documented_response(request)
        is_write = request.effect != "read"
        if is_write and isinstance(body, dict) and self._client.call_state.writes:
            identifiers = {key: body[key] for key in _IDENTIFIER_KEYS if body.get(key)}
            self._client.call_state.writes[-1].identifiers = identifiers
        if self._is_latest_pending or not self.is_enabled:
            return body
        if body is None and documented and documented.type == "array" and not is_write:
            return []  # Go encodes an empty list as null
        expected = self._find_mismatch(request, body)
        if expected is None:
            return body
        error = UnexpectedResponseError(expected, body)
        if self._is_certain_mismatch(documented or DocumentedResponse(), body, is_write):
            raise self.reject_response(request, error)
        self._client.call_state.warn("UNEXPECTED_RESPONSE", error.message)
        if self.validation_mode == "code" and documented and documented.type:
            # A handler that ignores a write's response does not depend on its form.
            return UnusableResponse(lambda: self.reject_response(request, error))
        return body

    def is_documented_empty(self, body: Any) -> bool:
        """Return whether `body`, from the latest response, is empty and allowed to be."""
        request = self._client.request
        if body not in (None, "", {}) or request is None:
            return False
        if documented := self.get_documented_response(request):
            return self.status in documented.empty_statuses or self._can_be_empty(request)
        return self.status != 200 or self._can_be_empty(request)

    def _can_be_empty(self, request: Request[Any]) -> bool:
        return self.status == 204 or self.status >= 300 or self.can_omit_empty(request)

    def is_empty_page(self, request: Request[Any], body: Any) -> bool:
        """Return whether `body`, which lacks the rows key of `request`, is an empty list."""
        is_resource = not is_error_body(body) and self.has_documented_fields(request, body)
        return self.can_omit_empty(request) and is_resource

    def has_documented_fields(self, request: Request[Any], body: Any) -> bool:
        """Return False only if `body` lacks the documented response fields of `request`."""
        documented = self.get_documented_response(request)
        field_names = documented.fields if documented else []
        if not field_names or not body:
            return True
        return has_expected_fields(body, field_names) and not is_error_body(body, field_names)

    def reject_response(
        self, request: Request[Any], error: ToilError, *, is_certain: bool = False
    ) -> ToilError:
        """Return the error to raise for a 2xx response to `request` that failed with `error`.

        A write is no longer counted as completed. Its outcome is reported as unknown, unless
        `is_certain` says that it was not applied.
        """
        writes = self._client.call_state.writes
        if request.effect == "read" or not writes:
            return error
        writes[-1].is_completed = False
        return error if is_certain else error_mapping.build_unknown_outcome_error(error)

    def map_error(self, request: Request[Any], error: ToilError) -> ToilError | None:
        """Return a matching rule's error for the error response to `request` behind `error`."""
        for match in self._match_rules(request, error.details["status"], error.response_body):
            mapped_error = self._apply_error_rule(match, error)
            if mapped_error is not error:
                return mapped_error
        return None

    def _match_rules(self, request: Request[Any], status: int, body: Any) -> "Iterable[RuleMatch]":
        if not (rules := self._service.response_rules):
            return ()
        from toil.clients.response_rules import match_rules

        return match_rules(
            rules, request.operation_key, status, body, self._client.get_expression_functions()
        )

    def _apply_error_rule(self, match: "RuleMatch", default: ToilError) -> ToilError:
        rule = match.rule
        if rule.check_token and self._client.is_token_rejected():
            connection = self._client.connection
            message = f"The token of {connection.name} is expired, revoked or wrong."
            if default.details["status"] >= 400:
                message += f" {default.message}"
            return error_mapping.build_auth_error(connection, message, 401)
        is_only_token_check = rule.check_token and not (rule.error or rule.message or rule.fix)
        return default if is_only_token_check else match.build_error(default)

    def _find_mismatch(self, request: Request[Any], body: Any) -> str | None:
        documented = self.get_documented_response(request) or DocumentedResponse()
        return find_mismatch(
            body,
            self.status,
            documented,
            omits_empty=self.can_omit_empty(request),
            is_strict=self.validation_mode == "code",
        )

    def _is_certain_mismatch(
        self, documented: DocumentedResponse, body: Any, is_write: bool
    ) -> bool:
        """Return whether `body` is no resource at all, rather than a wrongly documented one."""
        if self.validation_mode == "api" and not documented.fields and not is_write:
            return False
        if is_error_body(body, documented.fields):
            return True
        if is_write:
            return self.status == 200 and is_web_page_text(body)
        return bool(documented.type) and (self.validation_mode == "code" or is_message_only(body))

    def _handle_accepted(self, request: Request[Any], body: Any) -> None:
        """Handle a 202 response: raise for a read with no result yet, and otherwise warn."""
        documented = self.get_documented_response(request)
        is_mismatch = body in (None, "", {}, []) or bool(self._find_mismatch(request, body))
        if is_mismatch and request.effect == "read":
            raise NotReadyError
        location = self._client.get_header("location")
        self._warn_pending(f"Its status is at {location}." if location else "", request)
        if is_mismatch or not (documented and documented.type):
            self._client.call_state.is_pending = self._is_latest_pending = True

    def _poll_task(self, request: Request[Any], match: "RuleMatch") -> Any:
        from toil.clients.polling import UnfinishedTaskError, poll_task

        client = self._client
        try:
            return poll_task(match, client.fetch_task, client.call_state, client.timeout)
        except UnfinishedTaskError as error:
            self._warn_pending(str(error), request)
            client.call_state.is_pending = self._is_latest_pending = True
            return match.body
        except ToilError as error:
            raise self.reject_response(request, error, is_certain=True) from None

    def _warn_pending(self, detail: str, request: Request[Any]) -> None:
        advice = "" if request.effect == "read" else "Do not repeat the write."
        sentences = [_NOT_READY_MESSAGE, "The result is not ready.", detail, advice]
        self._client.call_state.warn("NOT_READY", " ".join(filter(None, sentences)))
