"""The content of `--help`. click's `HelpFormatter` lays it out."""

import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from toil._internal.json_codec import to_text
from toil._internal.naming import to_flag_name
from toil.cli.options import format_negated_flag, get_choices, get_cli_inputs, is_boolean_flag
from toil.cli.output import print_text
from toil.registry.inputs import get_file_input_name, list_specific_inputs
from toil.registry.model import Command, Input

HELP_FLAGS = ("--help", "-h")

_MAX_TERMINAL_WIDTH = 102
_METAVARS_BY_KIND = {"file": "FILE", "pairs": "KEY=VALUE"}
_METAVARS_BY_TYPE = {"integer": "N", "number": "N", "object": "JSON", "string": "TEXT"}


def show_help(context: click.Context) -> NoReturn:
    """Print the help of `context.command`, and exit with status 0."""
    # Piped help is not wrapped: line breaks cost tokens, and click would break flags at hyphens.
    context.terminal_width = None if sys.stdout.isatty() else sys.maxsize
    context.max_content_width = _MAX_TERMINAL_WIDTH
    print_text(context.get_help() + "\n")
    context.exit()


def write_heading(formatter: click.HelpFormatter, usage: str, *paragraphs: str) -> None:
    """Write the `usage` line and the indented `paragraphs` to `formatter`."""
    formatter.write(f"Usage: {usage}\n\n")
    with formatter.indentation():
        formatter.write_text("\n\n".join(paragraphs))


def write_section(
    formatter: click.HelpFormatter, title: str, rows: Sequence[tuple[str, str]]
) -> None:
    """Write `rows` of a term and its description under `title`, unless there are none."""
    if rows:
        with formatter.section(title):
            formatter.write_dl(rows)


def write_command_help(formatter: click.HelpFormatter, usage: str, command: Command) -> None:
    """Write the `usage` line and the inputs and examples of `command` to `formatter`."""
    from toil.registry.examples import format_command_line

    specs = list_specific_inputs(command)
    ids = [(f"<{spec.name}>", _describe_input(spec)) for spec in specs if spec.positional]
    shared_specs = [spec for spec in get_cli_inputs(command).values() if spec not in specs]
    examples = [(format_command_line(command, example), "") for example in command.examples]
    write_heading(formatter, usage, command.summary, command.help)
    write_section(formatter, "Ids", [(term, text) for term, text in ids if text])
    write_section(formatter, "Flags", _build_specific_flag_rows(command, specs))
    write_section(formatter, "Examples", examples)
    write_section(formatter, "Shared flags", [build_flag_row(spec) for spec in shared_specs])


def build_flag_row(spec: Input, *, show_negation: bool = False) -> tuple[str, str]:
    """Return the term and description of `spec`. `show_negation` adds a boolean's `--no-` form."""
    flag = to_flag_name(spec.name)
    if is_boolean_flag(spec):
        term = f"{flag}, {format_negated_flag(spec)}" if show_negation else flag
    else:
        item_type = spec.schema.get("items", spec.schema).get("type")
        metavar = _METAVARS_BY_KIND.get(spec.kind) or _METAVARS_BY_TYPE.get(item_type, "VALUE")
        term = f"{flag} {metavar}"
    return term, _describe_input(spec)


def _build_specific_flag_rows(command: Command, specs: list[Input]) -> list[tuple[str, str]]:
    long_input_names = {
        get_file_input_name(spec.name): spec.name for spec in specs if spec.kind == "long"
    }
    # On the command line, these inputs come from the arguments after `--`.
    hidden_names = ("tool", "input") if command.wraps_command else ()
    rows = []
    for spec in specs:
        if spec.name in long_input_names:
            description = f"{to_flag_name(long_input_names[spec.name])} from a file, or -"
            rows.append((f"{to_flag_name(spec.name)} FILE", description))
        elif not spec.positional and spec.name not in hidden_names:
            rows.append(build_flag_row(spec, show_negation=True))
    return rows


def _describe_input(spec: Input) -> str:
    notes = [
        "|".join(get_choices(spec)),
        "repeatable" if spec.schema.get("type") == "array" or spec.kind == "pairs" else "",
        "" if spec.default is None else f"default: {to_text(spec.default)}",
        "required" if spec.required and not spec.positional and not spec.is_scope else "",
        "may come from a dossier or the connection" if spec.is_scope else "",
    ]
    joined_notes = "; ".join(filter(None, notes))
    description: str = spec.schema.get("description", "")
    return f"{description} [{joined_notes}]".strip() if joined_notes else description
