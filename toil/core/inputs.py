"""Validates a call's inputs as a set, and completes them with file contents and defaults."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from toil._internal import files
from toil._internal.naming import format_input_name
from toil.core.values import encode_json_document, validate_value
from toil.errors import InvalidInputError, ToilError, format_suggestion
from toil.registry.empty_values import (
    get_empty_meaning,
    get_empty_value,
    has_emptiable_type,
    is_empty,
)
from toil.registry.inputs import get_file_input_name, get_inputs_by_name, list_clearable_names
from toil.registry.model import Command, Input
from toil.runtime import Upload

Inputs = dict[str, Any]


def validate_inputs(command: Command, provided_inputs: Mapping[str, Any]) -> Inputs:
    """Return `provided_inputs` decoded and validated for `command`.

    Scope inputs may still be missing, because the target can supply them.
    """
    specs = get_inputs_by_name(command)
    inputs: Inputs = {}
    for name, value in provided_inputs.items():
        if name not in specs:
            raise InvalidInputError(
                f"Unknown input {format_input_name(name)}.",
                format_suggestion(format_input_name(name), map(format_input_name, specs)),
            )
        value = encode_json_document(name, specs, provided_inputs) if value else value
        if (value := validate_input(command, specs[name], value, provided_inputs)) is not None:
            inputs[name] = value
    provided_names = get_provided_names(command, inputs)
    _validate_exclusive_inputs(command, inputs, provided_names)
    _validate_corequired_inputs(command, provided_names)
    validate_required_inputs(command, provided_names, is_scope=False)
    return inputs


def validate_input(command: Command, spec: Input, value: Any, inputs: Mapping[str, Any]) -> Any:
    """Return the decoded and validated `value`, or None if it means that `spec` is absent.

    `command` and its other `inputs` determine what an empty value means.
    """
    if value is not None and not is_empty(spec.name, value):
        value = validate_value(spec, value)
    if value is None or not is_empty(spec.name, value):
        return value
    if _is_empty_valid(command, spec, inputs):
        return validate_value(spec, value)
    if get_empty_meaning(command, spec) == "absent":
        return None
    raise _build_empty_error(command, spec, f"{format_input_name(spec.name)} is empty.")


def _is_empty_valid(command: Command, spec: Input, inputs: Mapping[str, Any]) -> bool:
    is_section_body = spec.name == "body" and bool(inputs.get("section"))
    return is_section_body or get_empty_meaning(command, spec) == "valid"


def _build_empty_error(command: Command, spec: Input, message: str) -> ToilError:
    fix = "Pass a value." if spec.required else "Pass a value, or omit it."
    has_clear_input = any(other.name == "clear" for other in command.inputs)
    if spec.name in list_clearable_names(command) or (
        has_clear_input and get_empty_meaning(command, spec) == "clear"
    ):
        clear_name = format_input_name("clear")
        fix = f"Omit it to keep the field as it is. To empty it, name it in {clear_name}."
    return InvalidInputError(message, fix)


def validate_required_inputs(command: Command, provided_names: set[str], *, is_scope: bool) -> None:
    """Raise if `provided_names` lacks an input that `command` requires.

    `is_scope` selects the scope inputs, which are known only once the target is resolved, or else
    all other inputs.
    """
    missing_names = [
        spec.name
        for spec in command.inputs
        if spec.required and spec.default is None
        if spec.is_scope == is_scope and spec.name not in provided_names
    ]
    if missing_names:
        names = _join_input_names(missing_names)
        alternative = ", or set it on the connection or in a dossier" if is_scope else ""
        raise InvalidInputError(f"Missing {names}.", f"Pass {names}{alternative}.")
    group = command.requires_one_of
    has_scope_input = any(spec.is_scope for spec in command.inputs if spec.name in group)
    if group and has_scope_input == is_scope and provided_names.isdisjoint(group):
        names = ", ".join(map(format_input_name, group))
        raise InvalidInputError("There is nothing to send.", f"Pass at least one of: {names}.")


def get_provided_names(command: Command, inputs: Inputs) -> set[str]:
    """Return the inputs of `command` that `inputs` sets: directly, by a file or by `clear`."""
    names_from_files = [
        spec.name
        for spec in command.inputs
        if spec.kind == "long" and get_file_input_name(spec.name) in inputs
    ]
    return {*inputs, *names_from_files, *get_cleared_names(command, inputs)}


def get_cleared_names(command: Command, inputs: Inputs) -> list[str]:
    """Return the names in `clear` of `inputs`, unless `command` declares a `clear` itself."""
    return inputs["clear"] if "clear" in inputs and list_clearable_names(command) else []


def is_unspecified(command: Command, name: str, inputs: Inputs) -> bool:
    """Return whether `inputs` sets neither `name` nor an input of `command` that excludes it."""
    exclusive_names = [other for group in command.exclusive if name in group for other in group]
    return get_provided_names(command, inputs).isdisjoint([name, *exclusive_names])


def merge_inputs(command: Command, base: Inputs, overrides: Inputs) -> Inputs:
    """Merge `overrides` into `base`, dropping inputs of `command` that an override excludes."""
    exclusive_groups = [*command.exclusive, *map(_list_input_variants, command.inputs)]
    if command.returns == "rows":
        exclusive_groups.append(["limit", "all"])
    overridden_names = {
        name for group in exclusive_groups if overrides.keys() & group for name in group
    }
    return {name: value for name, value in base.items() if name not in overridden_names} | overrides


def apply_files_and_defaults(
    command: Command,
    inputs: Inputs,
    find_file: Callable[[str], Path],
    read_stdin: Callable[[], bytes] | None,
) -> Inputs:
    """Return `inputs` with file contents, uploads, cleared values and the defaults of `command`.

    `find_file` resolves a file name in the workspace. The name `-` is read with `read_stdin`.
    """
    complete_inputs = dict(inputs)
    for spec in command.inputs:
        file_input_name = get_file_input_name(spec.name)
        if spec.kind == "long" and file_input_name in inputs:
            file_name = complete_inputs.pop(file_input_name)
            text = files.read_file_or_stdin(file_name, find_file, read_stdin)
            # A failed export or pipe leaves an empty file, even where empty text would be valid.
            if not text.strip():
                message = f"{format_input_name(file_input_name)} {file_name} is empty."
                if _is_empty_valid(command, spec, inputs):
                    raise InvalidInputError(
                        message, f"Add content to it, or pass {format_input_name(spec.name)} as ''."
                    )
                raise _build_empty_error(command, spec, message)
            complete_inputs[spec.name] = validate_value(spec, text)
        elif spec.kind == "file" and (value := inputs.get(spec.name)) is not None:
            file_names = value if isinstance(value, list) else [value]
            uploads = [Upload(find_file(name), Path(name).name) for name in file_names]
            complete_inputs[spec.name] = uploads if isinstance(value, list) else uploads[0]
        elif spec.name in get_cleared_names(command, inputs) and has_emptiable_type(spec):
            # For handlers and expressions. A binding that declares a `clear` value sends that.
            complete_inputs[spec.name] = get_empty_value(spec)
        elif spec.default is not None and is_unspecified(command, spec.name, inputs):
            complete_inputs[spec.name] = spec.default
    return complete_inputs


def _validate_corequired_inputs(command: Command, provided_names: set[str]) -> None:
    for group in command.co_required:
        present_names = [format_input_name(name) for name in group if name in provided_names]
        missing_names = _join_input_names(name for name in group if name not in provided_names)
        if present_names and missing_names:
            raise InvalidInputError(
                f"{present_names[0]} needs {missing_names}.", f"Pass {missing_names} too."
            )


def _validate_exclusive_inputs(command: Command, inputs: Inputs, provided_names: set[str]) -> None:
    active_names = {name for name in provided_names if inputs.get(name) is not False}
    groups = [[name for name in group if name in active_names] for group in command.exclusive]
    if command.returns == "rows" and inputs.get("all") and "limit" in inputs:
        groups.append(["limit", "all"])
    for spec in command.inputs:
        if spec.name in provided_names:
            groups.append([name for name in _list_input_variants(spec) if name in inputs])
            if spec.name in get_cleared_names(command, inputs):
                groups[-1].append("clear")
    for names in groups:
        if len(names) > 1:
            raise InvalidInputError(
                f"{_join_input_names(names)} exclude each other.", "Pass only one of them."
            )


def _list_input_variants(spec: Input) -> list[str]:
    """Return the names under which `spec` can be passed, such as `body` and `bodyFile`."""
    return [spec.name, get_file_input_name(spec.name)] if spec.kind == "long" else [spec.name]


def _join_input_names(names: Iterable[str]) -> str:
    return " and ".join(map(format_input_name, names))
