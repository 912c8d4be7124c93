"""Drafts a command's flags and its example from the operation's parameters and body."""

from dataclasses import dataclass, field, replace
from typing import Any

from toil._internal.naming import to_flag_name
from toil.registry.inputs import get_file_input_name
from toil_generator.api.schemas import ANY_SCHEMA, TypeSchema
from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.compiler.inputs import SHARED_FLAGS
from toil_generator.compiler.routes import TEXT_SLICES
from toil_generator.compiler.targets import RequestTarget, RequestTargets
from toil_generator.scaffold.credentials import is_unrelated_token
from toil_generator.scaffold.examples import build_example
from toil_generator.scaffold.flag_names import derive_flag_name
from toil_generator.scaffold.wrapped_bodies import find_wrapper, iter_wrapped_fields

_LONG_TEXT_NAMES = ("body", "comment", "content", "description", "markdown", "message", "text")
# The inputs that toil adds to a command, by the format of its response.
_BUILT_IN_INPUTS = {"json": (), "text": TEXT_SLICES, "file": ("output",)}
_MAX_FLAG_NAME_LENGTH = 48

# The size available to a tool's inputs in its JSON Schema, without descriptions and enums.
_INPUT_BUDGET_BYTES = 2900
_SCHEMA_BYTES = {"array": 52, "": 8}
_DEFAULT_SCHEMA_BYTES = 25


@dataclass
class DraftedFlags:
    """The values of a command's `flags`, `fixed`, `examples` and `needsOne` overlay keys."""

    flags: dict[str, dict[str, Any]] = field(default_factory=dict)
    fixed: dict[str, Any] = field(default_factory=dict)
    example: dict[str, Any] = field(default_factory=dict)
    needs_one: list[str] = field(default_factory=list)


class FlagDrafter:
    """Drafts the flags of the operation `entry`.

    `managed_keys` contains the parameters that the service or paging sets, which get no flag.
    """

    def __init__(self, entry: CatalogueEntry, managed_keys: set[str]) -> None:
        self._entry = entry
        self._types = entry.types
        self._targets = RequestTargets(entry)
        self._managed_keys = managed_keys
        self._inputs = [
            (name, target)
            for name, target in self._targets.top_level
            if target.top_level_key not in managed_keys or is_unrelated_token(target, self._types)
        ]
        self._wrapper = find_wrapper(entry, [target for _, target in self._inputs])
        built_in_inputs = ("clear", *_BUILT_IN_INPUTS[entry.operation.returns])
        self._used_flags = {*SHARED_FLAGS, *map(to_flag_name, built_in_inputs)}
        self._result = DraftedFlags()
        self._optional_body_flags: dict[str, RequestTarget] = {}
        self._optional_query_flags: list[str] = []

    def draft_flags(self) -> DraftedFlags:
        """Return the drafted flags. Call this only once."""
        candidates: dict[RequestTarget, str] = {}
        # A flag for an object that contains paging fields would be overwritten on each page.
        parent_names = {key.rpartition(".")[0] for key in self._managed_keys}
        for _, target in list(self._inputs):
            if target is self._wrapper or (target.keys and target.name in parent_names):
                self._expand_wrapper(target)
        for name, target in self._inputs:
            enum = self._types.flatten_schema(target.schema).enum
            can_be_fixed = _get_location(target) in ("query", "header") or len(target.keys) > 1
            if target.required and len(enum) == 1 and can_be_fixed:
                self._result.fixed[target.name] = enum[0]
            else:
                candidates[target] = name
        omitted = self._find_targets_over_budget(candidates)
        omitted_locations = set(map(_get_location, omitted))
        for target in sorted(candidates, key=_get_flag_order):
            if target not in omitted:
                self._add_flag(candidates[target], target)
        if "query" in omitted_locations:
            self._result.flags[self._reserve_name("otherQuery", "query")] = {
                "to": "query",
                "type": "pairs",
                "help": "Further query parameters, by name.",
            }
        if self._wrapper:
            self._add_wrapper_flag(self._wrapper, omitted)
        self._add_body_flag(
            any(target.root == "body" and len(target.keys) == 1 for target in omitted)
        )
        self._add_body_example()
        body = self._entry.operation.body
        # The body is optional, so a query flag alone is also a meaningful request.
        if self._optional_query_flags and self._optional_body_flags and body and not body.required:
            self._result.needs_one = [*self._optional_query_flags, *self._optional_body_flags]
        return self._result

    def _expand_wrapper(self, wrapper: RequestTarget) -> None:
        """Replace `wrapper` with its unmanaged fields in the inputs."""
        body = self._entry.operation.body
        self._inputs = [(name, target) for name, target in self._inputs if target is not wrapper]
        fields = iter_wrapped_fields(self._entry, wrapper, bool(body and body.required))
        self._inputs += [
            (name, target) for name, target in fields if target.name not in self._managed_keys
        ]
        if wrapper.required:
            self._result.fixed[wrapper.name] = {}

    def _add_wrapper_flag(self, wrapper: RequestTarget, omitted: set[RequestTarget]) -> None:
        """Add a flag for `wrapper` if it has unlisted fields, or fields that are in `omitted`."""
        has_omitted_fields = any(len(target.keys) > 1 for target in omitted)
        if has_omitted_fields or not self._types.flatten_schema(wrapper.schema).is_closed:
            self._add_flag(wrapper.keys[0], replace(wrapper, required=False)).update(
                help="Further fields of this object, or all of it.",
                schema={"type": "object"},
                required=False,
            )

    def _find_targets_over_budget(self, names: dict[RequestTarget, str]) -> set[RequestTarget]:
        """Return the least important targets, which `--body` or `--other-query` must replace."""

        def can_omit(target: RequestTarget) -> bool:
            is_file = self._types.flatten_schema(target.schema).format == "binary"
            return _get_location(target) in ("query", "body") and not is_file

        def get_priority(target: RequestTarget) -> tuple[bool, bool, bool, int]:
            is_complex = self._types.flatten_schema(target.schema).type in ("object", "")
            return can_omit(target), not target.required, is_complex, len(names[target])

        omitted, remaining_bytes = set(), _INPUT_BUDGET_BYTES
        for target in sorted(names, key=get_priority):
            remaining_bytes -= self._estimate_size(names[target], target)
            if remaining_bytes <= 0 and can_omit(target):
                omitted.add(target)
        return omitted

    def _estimate_size(self, name: str, target: RequestTarget) -> int:
        """Estimate the bytes that the flag `name` for `target` adds to the tool's JSON Schema."""
        # The name is repeated in `required`, and in the file input that a long text gets.
        name_count = 1 + (1 if target.required else 0) + (3 if name in _LONG_TEXT_NAMES else 0)
        type_name = self._types.flatten_schema(target.schema).type
        return (
            (len(name) + 8) * name_count
            + _SCHEMA_BYTES.get(type_name, _DEFAULT_SCHEMA_BYTES)
            + (len(name) + 4 if self._is_clearable(target) else 0)
        )

    def _is_clearable(self, target: RequestTarget) -> bool:
        return (
            self._entry.operation.method in ("PATCH", "PUT")
            and target.root == "body"
            and not target.required
            and self._types.flatten_schema(target.schema).nullable
        )

    def _add_flag(self, name: str, target: RequestTarget) -> dict[str, Any]:
        """Add a flag for `target`, named after `name`, and return its definition."""
        flat = self._types.flatten_schema(target.schema)
        location = _get_location(target)
        is_text = location == "body" and flat.type == "string" and not (flat.enum or flat.format)
        is_long = is_text and (name in _LONG_TEXT_NAMES or not target.keys)
        flag_name = derive_flag_name(name, flat)
        flag = self._reserve_name(flag_name, location, flat.type == "boolean", is_long)
        definition: dict[str, Any] = {}
        if [default.name for default in self._targets.find_flag_targets(flag)] != [target.name]:
            definition["to"] = target.name
        if location == "path":
            definition["positional"] = True
            if flat.type in ("", "object", "boolean"):
                definition["type"] = "string"
        # The compiler would treat these as optional: the service, or the wrapper, has a fallback.
        if target.required and (len(target.keys) > 1 or target.top_level_key in self._managed_keys):
            definition["required"] = True
        if is_long:
            definition["long"] = True
        if self._is_clearable(target):
            definition["clear"] = None
        self._result.flags[flag] = definition
        if target.required:
            schema = ANY_SCHEMA if "type" in definition else target.schema
            self._result.example[flag] = self._build_flag_example(name, target, schema)
        elif location == "body":
            self._optional_body_flags[flag] = target
        elif location == "query":
            self._optional_query_flags.append(flag)
        return definition

    def _add_body_flag(self, has_omitted_fields: bool) -> None:
        """Add a flag for the entire body, unless the flags of its fields already cover it."""
        body, declared_body = self._targets.body, self._entry.operation.body
        if declared_body and declared_body.is_placeholder:
            return
        flat = self._types.flatten_schema(body.schema if body else None)
        has_fields = bool(self._types.get_writable_fields(flat))
        if body is None or (
            flat.type == "object" and has_fields and flat.is_closed and not has_omitted_fields
        ):
            return
        is_name_used = any(name == "body" for name, _ in self._targets.top_level)
        definition = self._add_flag(
            "wholeBody" if is_name_used and has_fields else "body",
            RequestTarget("body", (), body.schema, body.required and not has_fields),
        )
        if has_fields:
            definition.update(
                help="Further fields of the body, or all of it.",
                schema={"type": "object"} if flat.type == "object" else {},
                required=False,
            )

    def _add_body_example(self) -> None:
        """Put one optional body flag in the example, because an update rejects an empty body."""

        def get_preference(flag: str) -> tuple[bool, bool, bool]:
            target = self._optional_body_flags[flag]
            is_string = self._types.flatten_schema(target.schema).type == "string"
            return (
                "schema" in self._result.flags[flag] or not target.keys,
                flag not in ("name", "title", "file"),
                not is_string,
            )

        has_required_field = any(
            target.required and target.root == "body" and target.name not in self._result.fixed
            for _, target in self._inputs
        )
        if self._optional_body_flags and not has_required_field:
            flag = min(self._optional_body_flags, key=get_preference)
            target = self._optional_body_flags[flag]
            self._result.example[flag] = self._build_flag_example(flag, target, target.schema)

    def _build_flag_example(self, name: str, target: RequestTarget, schema: TypeSchema) -> Any:
        flat = self._types.flatten_schema(schema)
        is_free_form = flat.type in ("object", "") and not (flat.fields or flat.any_of)
        example = build_example(name, schema, self._types)
        # An empty object is not a valid input.
        if example == {} or (target.name == "body" and is_free_form):
            return {"name": "example"}
        return example

    def _reserve_name(
        self, name: str, location: str, is_boolean: bool = False, is_long: bool = False
    ) -> str:
        """Reserve and return `name`. If it is in use, prefix `location` and then add a number."""
        name = name[:_MAX_FLAG_NAME_LENGTH] or location
        prefixed_name = location + name[0].upper() + name[1:]
        number = 1
        while True:
            cli_flags = {to_flag_name(name)}
            if is_long:
                cli_flags.add(to_flag_name(get_file_input_name(name)))
            if is_boolean:
                cli_flags.add(f"--no-{to_flag_name(name)[2:]}")
            if self._used_flags.isdisjoint(cli_flags):
                self._used_flags |= cli_flags
                return name
            name = prefixed_name if number == 1 else f"{prefixed_name}{number}"
            number += 1


def _get_location(target: RequestTarget) -> str:
    return target.root.partition(".")[0]


def _get_flag_order(target: RequestTarget) -> tuple[bool, bool, bool]:
    """Sort path parameters first and body fields last. The earlier flag wins a name conflict."""
    return _get_location(target) != "path", not target.required, target.root == "body"
