"""A click command built from input specs. It only parses: the core validates the values."""

from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import click

from toil._internal import json_codec
from toil._internal.naming import to_flag_name
from toil.cli.help import HELP_FLAGS, show_help
from toil.cli.options import format_negated_flag, get_choices, is_boolean_flag
from toil.errors import InvalidInputError, ToilError, find_closest_match
from toil.registry.inputs import get_file_input_name
from toil.registry.model import Input

# The positional argument of these commands is a phrase, which need not be quoted.
_PHRASE_COMMANDS = ("describe", "find")
_BOOLEAN_LITERALS = ("true", "false")


class InputCommand(click.Command):
    """A command with one parameter for each of `specs`.

    After parsing, `Context.params` has the inputs that the command line specifies, by input name.
    """

    allow_extra_args = True  # `parse_args` rejects them, with a better message than click's.
    usage_suffix = ""

    def __init__(self, name: str, summary: str, specs: Mapping[str, Input]) -> None:
        super().__init__(name, help=summary, add_help_option=False)
        self.specs = specs
        self.positionals = [spec for spec in specs.values() if spec.positional]
        self.params = [self._build_parameter(spec) for spec in specs.values()]
        self.params.append(click.Option(HELP_FLAGS, is_flag=True, default=None))

    def _build_parameter(self, spec: Input) -> click.Parameter:
        parameter: click.Parameter
        flag = to_flag_name(spec.name)
        if spec.positional:
            is_list = spec is self.positionals[-1] and spec.schema.get("type") == "array"
            nargs = -1 if is_list or self.name in _PHRASE_COMMANDS else 1
            parameter = click.Argument(
                [f"value{self.positionals.index(spec)}"], required=False, nargs=nargs
            )
        elif is_boolean_flag(spec):
            parameter = click.Option([f"{flag}/{format_negated_flag(spec)}", "value"], default=None)
        else:
            # Every flag is repeatable here, so that a repeated one is an error and not ignored.
            parameter = click.Option(
                [flag, "value"],
                multiple=True,
                shell_complete=lambda _context, _parameter, prefix: [
                    choice for choice in get_choices(spec) if choice.startswith(prefix)
                ],
            )
        # `value` is a placeholder: click accepts only identifiers there, and may change their case.
        parameter.name = spec.name
        return parameter

    def format_usage_line(self, required_flags: str = "") -> str:
        """Return the command's synopsis, with `required_flags` before the optional ones."""
        ids = [
            f"<{spec.name}>" if spec.required else f"[<{spec.name}>]" for spec in self.positionals
        ]
        parts = [f"toil {self.name}", *ids, required_flags, "[--flags]", self.usage_suffix]
        return " ".join(filter(None, parts))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Parse `args` into `ctx.params`. click's usage errors become INVALID_INPUT."""
        if ctx.resilient_parsing:  # Shell completion parses incomplete command lines.
            return super().parse_args(ctx, args)
        try:
            extra_arguments = super().parse_args(ctx, list(self._normalize_flags(args)))
        except click.NoSuchOption as error:
            raise self._build_unknown_flag_error(error.option_name) from None
        except click.UsageError as error:
            raise InvalidInputError(error.message, f"See: toil {self.name} --help") from None
        if ctx.params.pop("help"):
            show_help(ctx)
        if extra_arguments:
            raise self._build_extra_argument_error(extra_arguments[0])
        ctx.params = self._convert_values(ctx.params)
        return []

    def _normalize_flags(self, args: list[str]) -> Iterator[str]:
        """Let a boolean flag have `true` or `false`, and reject a flag as another flag's value."""
        specs_by_flag = {
            to_flag_name(spec.name): spec for spec in self.specs.values() if not spec.positional
        }
        remaining = deque(args)
        while remaining and remaining[0] != "--":
            argument = remaining.popleft()
            flag, separator, value = argument.partition("=")
            spec = specs_by_flag.get(flag)
            if spec and is_boolean_flag(spec):
                if not separator:
                    has_value = remaining and remaining[0] in _BOOLEAN_LITERALS
                    value = remaining.popleft() if has_value else "true"
                if value not in _BOOLEAN_LITERALS:
                    # The value is not echoed, because in `--token-stdin=...` it may be a token.
                    fix = f"Write {flag} or {format_negated_flag(spec)}."
                    raise InvalidInputError(f"{flag} must be true or false.", fix)
                yield flag if value == "true" else format_negated_flag(spec)
            elif spec and not separator and remaining:
                value = remaining.popleft()
                if value.partition("=")[0].replace("--no-", "--", 1) in [*specs_by_flag, "--help"]:
                    fix = f"Pass a value. To pass that text, write {flag}={value}"
                    raise InvalidInputError(f"{flag} has no value.", fix)
                yield from (flag, value)
            else:
                yield argument
        yield from remaining

    def _convert_values(self, params: dict[str, Any]) -> dict[str, Any]:
        inputs = {}
        for name, parsed in params.items():
            if parsed in (None, ()):
                continue
            spec = self.specs[name]
            if spec.positional and self.name in _PHRASE_COMMANDS:
                parsed = " ".join(parsed)
            inputs[name] = _convert_value(spec, (parsed,) if isinstance(parsed, str) else parsed)
        for name in list(inputs):
            if self.specs[name].kind == "long" and inputs[name] == "-":
                inputs[get_file_input_name(name)] = inputs.pop(name)
        return inputs

    def _build_unknown_flag_error(self, flag: str) -> ToilError:
        # Compared without the leading dashes, which would make any two flags look similar.
        specs_by_name = {to_flag_name(spec.name)[2:]: spec for spec in self.specs.values()}
        match = find_closest_match(flag.lstrip("-"), specs_by_name)
        if match and specs_by_name[match].positional:
            fix = f"<{match}> is positional: toil {self.name} <{match}>"
        else:
            fix = f"Did you mean --{match}?" if match else f"See: toil {self.name} --help"
        return InvalidInputError(f"Unknown flag {flag}.", fix)

    def _build_extra_argument_error(self, argument: str) -> ToilError:
        required_flags = " ".join(
            f"{to_flag_name(spec.name)} …"
            for spec in self.specs.values()
            if spec.required and not spec.positional and not spec.is_scope
        )
        fix = f"Quote text with spaces. Use: {self.format_usage_line(required_flags)}"
        # An extra argument of a `connections` command is often a token, so it is not echoed.
        may_be_secret = str(self.name).startswith("connections")
        message = "Unexpected argument." if may_be_secret else f"Unexpected argument {argument}."
        return InvalidInputError(message, fix)


def _convert_value(spec: Input, arguments: bool | tuple[str, ...]) -> Any:
    """Convert the `arguments` of one input to the value that its MCP tool would receive."""
    if isinstance(arguments, bool):
        return arguments
    if any("[" in argument or "{" in argument for argument in arguments):
        from toil.cli.shell_quoting import validate_quoting

        validate_quoting(spec, arguments)
    is_list = spec.schema.get("type") == "array"
    if len(arguments) > 1 and not (is_list or spec.kind == "pairs"):
        raise InvalidInputError(
            f"{to_flag_name(spec.name)} is specified more than once.", "Pass it once."
        )
    if is_list and len(arguments) == 1:
        with suppress(ValueError):
            if isinstance(items := json_codec.parse_json(arguments[0]), list):
                return items
    return list(arguments) if is_list or len(arguments) > 1 else arguments[0]
