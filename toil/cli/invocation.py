"""Runs a parsed command with this process's working directory and standard streams."""

import sys

from toil._internal import files
from toil.cli.commands import Invocation
from toil.cli.progress import ProgressPrinter
from toil.config.settings import Settings
from toil.config.workspace import Workspace
from toil.core.context import CallContext, resolve_workspace
from toil.core.inputs import merge_inputs
from toil.core.runner import run_command
from toil.errors import InvalidInputError
from toil.results.envelope import Envelope


def run_invocation(invocation: Invocation, settings: Settings) -> Envelope:
    """Run `invocation` with `settings`, unless its `--config` names another file."""
    options = invocation.options
    if options.get("config") != settings.config_option:
        settings = Settings(options.get("config"))
    workspace = (
        resolve_workspace(options.get("workspace"), settings) or files.get_working_directory()
    )
    inputs = invocation.inputs
    if "inputFile" in options:
        file_inputs = _read_input_file(options["inputFile"], Workspace(workspace))
        inputs = merge_inputs(invocation.command, file_inputs, inputs)
    with ProgressPrinter() as on_progress:
        context = CallContext(
            "cli",
            settings,
            workspace,
            verbose=options.get("verbose", False),
            dry_run=options.get("dryRun", False),
            read_stdin=_read_stdin,
            on_progress=on_progress,
        )
        return run_command(invocation.command.name, inputs, context)


def _read_input_file(name: str, workspace: Workspace) -> dict[str, object]:
    text = files.read_file_or_stdin(
        name, workspace.resolve_existing_file, _read_stdin, is_json=True
    )
    inputs = files.parse_json_object(text, name)
    if "allowWrite" in inputs:
        message = f"{name} contains allowWrite, which an input file may not grant."
        raise InvalidInputError(message, "Remove it, and pass --allow-write.")
    return inputs


def _read_stdin() -> bytes:
    if sys.stdin.closed:
        raise InvalidInputError(
            "Standard input can be read only once.", "Pass the other text in a file."
        )
    with sys.stdin:
        return sys.stdin.buffer.read()
