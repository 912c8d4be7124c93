"""Builds a command's inputs from the flags of its routes, and checks them and the examples."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, Literal

from jsonschema import Draft7Validator, SchemaError

from toil._internal.naming import to_flag_name
from toil.registry.inputs import (
    CLI_OPTIONS,
    SHARED_INPUT_NAMES,
    get_file_input_name,
    get_inputs_by_name,
    list_specific_inputs,
)
from toil.registry.model import Command, Input
from toil_generator.compiler.flags import RouteFlag
from toil_generator.compiler.input_schemas import (
    DetailLevel,
    build_flag_schema,
    is_file_flag,
    merge_input_schemas,
)
from toil_generator.compiler.routes import CompiledRoute
from toil_generator.diagnostics import Diagnostics, YamlMapping

# The CLI flags that toil adds to commands, which an overlay therefore cannot define.
SHARED_FLAGS = frozenset(
    [to_flag_name(name) for name in SHARED_INPUT_NAMES | CLI_OPTIONS]
    + ["--no-all", "--no-raw", "--no-allow-write"]
)


def build_input(name: str, routes: list[CompiledRoute], detail: DetailLevel) -> Input:
    """Build the input `name` from its flags on `routes`, with a schema limited by `detail`."""
    flags = _collect_flags(name, routes)
    # The first route that specifies a key takes precedence.
    options = {key: value for flag in reversed(flags) for key, value in flag.definition.items()}
    # A route that only reads the flag in an expression does not affect its type.
    typed_flags = [
        flag for flag in flags if flag.schema or flag.definition.keys() & {"type", "schema"}
    ]
    mapped_flags = [flag for flag in flags if "values" in flag.definition]
    is_required = options.get("positional", False) or _is_required_by_routes(name, routes)
    return Input(
        name,
        merge_input_schemas(
            [build_flag_schema(flag, detail) for flag in mapped_flags or typed_flags or flags]
        ),
        required=options.get("required", is_required) and "default" not in options,
        positional=options.get("positional", False),
        is_scope=options.get("where", False),
        kind=_get_input_kind(flags, options),
        default=options.get("default"),
        empty=options.get("empty"),
    )


def _collect_flags(name: str, routes: list[CompiledRoute]) -> list[RouteFlag]:
    return [route.flags[name] for route in routes if name in route.flags]


def _is_required_by_routes(name: str, routes: list[CompiledRoute]) -> bool:
    """Return whether all `routes` accept the flag `name`, and some deployment always needs it."""
    if not all(name in route.flags for route in routes):
        return False
    deployments = {compiled.route.deployment for compiled in routes}
    optional_on = {
        compiled.route.deployment for compiled in routes if not compiled.flags[name].is_required
    }
    return optional_on != deployments


def _get_input_kind(
    flags: list[RouteFlag], options: dict[str, Any]
) -> Literal["plain", "long", "file", "pairs"]:
    if any(map(is_file_flag, flags)):
        return "file"
    if options.get("type") == "pairs":
        return "pairs"
    return "long" if options.get("long") else "plain"


def check_flag_schema(flag: RouteFlag, diagnostics: Diagnostics) -> bool:
    """Return whether the schema keys of `flag` are valid. If not, add an error to `diagnostics`."""
    definition = flag.definition
    for key in ("schema", "items", "pattern"):
        try:
            if isinstance(definition.get(key), dict):
                Draft7Validator.check_schema(definition[key])
            elif key == "pattern" and key in definition:
                re.compile(definition[key])
        except (SchemaError, re.error) as error:
            reason = error.message if isinstance(error, SchemaError) else error
            diagnostics.add_error(definition, key, f"`{key}` is not valid: {reason}.")
            return False
    return True


def check_value_mappings(name: str, routes: list[CompiledRoute], diagnostics: Diagnostics) -> None:
    """Add an error to `diagnostics` if `values` of flag `name` has different keys on `routes`."""
    definitions = [
        flag.definition for flag in _collect_flags(name, routes) if "values" in flag.definition
    ]
    for definition in definitions[1:]:
        if differing := ", ".join(sorted(definition["values"].keys() ^ definitions[0]["values"])):
            diagnostics.add_error(
                definition,
                "values",
                f"`values` must have the same keys on every route. These differ: {differing}.",
            )


def check_inputs(command: Command, flags: dict[str, RouteFlag], diagnostics: Diagnostics) -> None:
    """Check the CLI flag names, the positional order and the defaults of the inputs of `command`.

    Errors are added to `diagnostics` at the input's definition in `flags`.
    """
    owners = dict.fromkeys(SHARED_FLAGS, "a built-in flag")
    for spec in list_specific_inputs(command):
        cli_flags = [to_flag_name(spec.name)]
        if spec.schema.get("type") == "boolean":
            cli_flags.append(f"--no-{cli_flags[0].removeprefix('--')}")
        for cli_flag in cli_flags:
            if cli_flag in owners:
                # An input that toil derives, such as `bodyFile`, has no definition of its own.
                flag = flags.get(spec.name) or next(iter(flags.values()))
                diagnostics.add_error(
                    flag.definition,
                    None,
                    f"The flag {cli_flag} of `{spec.name}` conflicts with {owners[cli_flag]}. "
                    "Rename the input, and specify its target in `to`.",
                )
            owners[cli_flag] = f"the flag of `{spec.name}`"
    for first, second in pairwise(spec for spec in command.inputs if spec.positional):
        if second.required and not first.required:
            diagnostics.add_error(
                flags[first.name].definition,
                "positional",
                f"`{first.name}` is optional, so it cannot come before `{second.name}`.",
            )
    for spec in command.inputs:
        if spec.default is not None and (reason := _get_validation_error(spec, spec.default)):
            diagnostics.add_error(
                flags[spec.name].definition,
                "default",
                f"The default of `{spec.name}` is not valid: {reason}.",
            )


def check_examples(command: Command, definition: YamlMapping, diagnostics: Diagnostics) -> None:
    """Check the examples in `definition` against `command`, and add errors to `diagnostics`."""
    if not command.examples:
        diagnostics.add_error(
            definition,
            None,
            "Every command needs `examples`. For a command with no inputs, write `[{}]`.",
        )
    specs = get_inputs_by_name(command)
    for example in definition.get("examples", []):
        for name, value in example.items():
            if name not in specs:
                diagnostics.add_unknown_name(example, name, "input", name, specs)
            elif reason := _get_validation_error(specs[name], value):
                diagnostics.add_error(
                    example, name, f"The example's `{name}` is not valid: {reason}."
                )
        provided = {spec.name for spec in command.inputs if _is_provided(spec, example)}
        missing = [
            spec.name for spec in command.inputs if spec.required and spec.name not in provided
        ]
        # An unknown name is probably the missing one, misspelt, and has already been reported.
        if missing and example.keys() <= specs.keys():
            diagnostics.add_error(example, None, f"The example lacks {', '.join(missing)}.")
        for message in _find_group_violations(command, example, provided):
            diagnostics.add_error(example, None, message)


def _find_group_violations(
    command: Command, example: YamlMapping, provided: set[str]
) -> Iterator[str]:
    """Yield a message for each `needsOne`, `together` or `exclusive` rule that `example` breaks."""
    cleared = example["clear"] if isinstance(example.get("clear"), list) else []
    alternatives = command.requires_one_of
    if alternatives and not any(name in provided or name in cleared for name in alternatives):
        yield f"The example needs one of {', '.join(alternatives)}."
    for group in command.co_required:
        if 0 < len(provided.intersection(group)) < len(group):
            yield f"The example needs all or none of {', '.join(group)}."
    for group in command.exclusive:
        if len(conflicting := [name for name in group if name in provided]) > 1:
            yield f"The example's {' and '.join(conflicting)} are mutually exclusive."


def _is_provided(spec: Input, example: YamlMapping) -> bool:
    return spec.name in example or (
        spec.kind == "long" and get_file_input_name(spec.name) in example
    )


def _get_validation_error(spec: Input, value: Any) -> str | None:
    if spec.kind == "pairs" and isinstance(value, list):
        is_valid = all(isinstance(item, str) and "=" in item for item in value)
        return None if is_valid else f"each item of {value!r} must be key=value"
    errors = Draft7Validator(spec.schema).iter_errors(value)
    return next((str(error.message) for error in errors), None)
