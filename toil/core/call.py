"""`Call`, the object that the runner passes to routes and handlers."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from toil._internal.call_state import CallState, WriteStep
from toil.clients.factory import create_client
from toil.config.connection import Connection
from toil.config.dossiers import DossierStore
from toil.config.settings import Settings
from toil.config.workspace import Workspace
from toil.core.context import CallContext
from toil.core.inputs import Inputs
from toil.core.target import ResolvedTarget
from toil.errors import ToilError
from toil.registry.area import Area
from toil.registry.model import Command

if TYPE_CHECKING:
    from toil.clients.base import BaseClient
    from toil.clients.write_policy import WritePolicy
    from toil.registry.expressions import ExpressionEvaluator, ExpressionFunction


class Call:
    """One invocation of `command` in `area`, by the caller that `context` describes.

    `inputs` are validated and complete. `target` has the connection, if the command needs one.
    Neither changes after construction: whatever a call accumulates is in `state`.
    """

    def __init__(
        self,
        area: Area,
        command: Command,
        context: CallContext,
        state: CallState,
        inputs: Inputs | None = None,
        target: ResolvedTarget | None = None,
    ) -> None:
        self.area = area
        self.command = command
        self.context = context
        self.state = state
        self.inputs = inputs or {}
        self.target = target

    def extend_inputs(self, values: Inputs) -> "Call":
        """Return a copy that also has `values` as inputs, and shares the client and the state."""
        inputs = self.inputs | values
        call = Call(self.area, self.command, self.context, self.state, inputs, self.target)
        call.client = self.client
        return call

    @property
    def settings(self) -> Settings:
        """The caller's configuration."""
        return self.context.settings

    @property
    def connection(self) -> Connection:
        """The connection that requests are sent through."""
        assert self.target, f"{self.command.name} has no connection"
        return self.target.connection

    @cached_property
    def write_policy(self) -> "WritePolicy":
        """The policy that authorizes each request of this call."""
        from toil.clients.write_policy import WritePolicy

        return WritePolicy(
            self.connection,
            self.command.effect,
            self.inputs.get("allowWrite", False),
            self.context.dry_run,
            self.target.write_error if self.target else None,
        )

    @cached_property
    def client(self) -> "BaseClient":
        """The first argument of the area's typed client functions."""
        return create_client(
            self.write_policy,
            self.state,
            self.settings.timeout,
            preload_tls=self.context.interface == "cli",
        )

    @cached_property
    def evaluator(self) -> "ExpressionEvaluator":
        """The evaluator for the overlay's expressions."""
        return self.create_evaluator()

    def create_evaluator(
        self, *, is_strict: bool = False, **extra_functions: "ExpressionFunction"
    ) -> "ExpressionEvaluator":
        """Return an evaluator with `input()`, the client's functions and `extra_functions`.

        With `is_strict`, a null argument to a standard JMESPath function is an error.
        """
        from toil.registry.expressions import ExpressionEvaluator

        client_functions = self.client.get_expression_functions() if self.target else {}
        functions: dict[str, Any] = {"input": self.inputs.get, **extra_functions}
        return ExpressionEvaluator(functions | client_functions, is_strict=is_strict)

    @cached_property
    def dossiers(self) -> DossierStore:
        """The user's dossiers and those of the workspace's repository."""
        return DossierStore(self.settings, self.context.workspace)

    @property
    def workspace(self) -> Workspace:
        """The directory that files are read from and saved to."""
        if self.context.workspace is None:
            raise ToilError(
                "NOT_CONFIGURED",
                "This call needs a file, and the server has no workspace.",
                "Start the server with --workspace or TOIL_WORKSPACE, or share exactly one root.",
            )
        return Workspace(self.context.workspace)

    def warn(self, code: str, message: str) -> None:
        """Add a warning with `code` and `message` to the envelope."""
        self.state.warn(code, message)

    def start_write_step(self, description: str, retry_hint: str = "") -> None:
        """Label the handler's next writes with `description`, for a `PARTIAL_WRITE` error.

        `description` is a phrase such as "the comment". `retry_hint` is a sentence that tells the
        caller how to send only this step and the later ones.
        """
        self.state.write_step = WriteStep(description, retry_hint)

    def finish_writes(self) -> None:
        """Declare that the handler sends no more writes, so that a later failure is a warning."""
        self.state.has_more_writes = False
