"""Decides whether a request may be sent, according to its effect."""

from collections.abc import Mapping
from typing import Any, NamedTuple, cast

from toil._internal.naming import format_input_name
from toil.clients.redaction import REDACTION_MASK
from toil.config.connection import Connection
from toil.errors import InvalidInputError, ToilError
from toil.registry.catalogue import get_effect_level, get_max_path_effect
from toil.registry.model import CatalogueOperation
from toil.runtime import Effect, Request

_METHOD_OVERRIDE_NAMES = {"x-http-method-override", "x-http-method", "x-method-override", "_method"}


class WritePolicy(NamedTuple):
    """The rules for one call's requests on `connection`.

    No request may have a higher effect than `max_effect`, which is the command's. Unless `dry_run`
    is set, a write needs both `allow_write` and the connection's `writes`, and raises `write_error`
    if there is one. `allow_write_label` is the name of `allow_write` in error messages, if that is
    not the usual input.
    """

    connection: Connection
    max_effect: Effect
    allow_write: bool = False
    dry_run: bool = False
    write_error: ToilError | None = None
    allow_write_label: str | None = None

    def require_permission(self) -> None:
        """Raise `WRITE_DISABLED`, naming each missing opt-in, unless the call may write."""
        if self.dry_run:
            return
        name = self.connection.name
        fixes_by_problem = {}
        if not self.connection.writes:
            action = f"set {self.connection.get_env_var_name('writes')}=true"
            if self.connection.is_saved:
                action = f"run `toil connections writes {name} on` or {action}"
            fixes_by_problem[f"writes are off on the connection {name}"] = f"have the user {action}"
        if not self.allow_write:
            label = self.allow_write_label or format_input_name("allowWrite")
            fixes_by_problem[f"the call lacks {label}"] = f"pass {label}"
        if fixes_by_problem:
            raise ToilError(
                "WRITE_DISABLED",
                f"Nothing was sent: {', and '.join(fixes_by_problem)}.",
                f"To write, {', and '.join(fixes_by_problem.values())}.",
            )
        if self.write_error:
            raise self.write_error

    def authorize_request(self, request: Request[Any], path: str) -> None:
        """Raise unless `request` may be sent. `path` is its path with the values substituted."""
        body = request.body if isinstance(request.body, Mapping) else {}
        for name in (*request.headers, *request.query, *body):
            if name.lower() in _METHOD_OVERRIDE_NAMES:
                raise InvalidInputError(f"{name} would override the request method.", "Remove it.")
        effect = self._resolve_effect(request, path)
        if effect != request.effect:
            message = f"The path {path:.200} matches another operation, which is a {effect}."
            raise ToilError("WRITE_DISABLED", message, "Check the ids that you passed.")
        if get_effect_level(effect) > get_effect_level(self.max_effect):
            raise ToilError(
                "WRITE_DISABLED",
                f"{request.method} {request.path} is a {effect}, in a {self.max_effect} command.",
                f"Use a {effect} command.",
            )
        if effect != "read":
            if REDACTION_MASK in repr(request.body):
                message = f"The body contains {REDACTION_MASK}, which would replace a real value."
                raise InvalidInputError(message, "Send only the parts that should change.")
            self.require_permission()

    def _resolve_effect(self, request: Request[Any], path: str) -> Effect:
        """Return the highest effect of the operations that the server could route `path` to."""
        overlapping_operations = [
            CatalogueOperation(method, template, cast(Effect, effect))
            for method, template, effect in self.connection.service.overlapping_operations
            if method == request.method and template != request.path
        ]
        if not overlapping_operations or not request.path_values:
            return request.effect
        if get_max_path_effect(overlapping_operations, request.method, path) == "read":
            return request.effect
        segments = [name for name in request.path_values if f"path.{name}" in request.styles]
        operation = CatalogueOperation(
            request.method, request.path, request.effect, segments=segments
        )
        path_effect = get_max_path_effect(
            [operation, *overlapping_operations], request.method, path
        )
        return max(path_effect, request.effect, key=get_effect_level)
