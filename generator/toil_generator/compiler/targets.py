"""Resolves targets: the parts of a request that an overlay can set, such as `body.owner.id`."""

from dataclasses import dataclass

from toil.errors import format_suggestion
from toil_generator.api.schemas import ANY_SCHEMA, TypeSchema
from toil_generator.api.unions import collect_subtype_fields
from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.compiler.functions import get_parameter_key
from toil_generator.text import to_camel_case


@dataclass(frozen=True)
class RequestTarget:
    """A part of a request.

    root: a parameter's key, `body`, or `query` for an object of arbitrary query parameters.
    keys: the path of field names within `root`.
    """

    root: str
    keys: tuple[str, ...] = ()
    schema: TypeSchema = ANY_SCHEMA
    required: bool = False

    @property
    def name(self) -> str:
        """The fully qualified name, as an overlay writes it."""
        return ".".join((self.root, *self.keys))

    @property
    def top_level_key(self) -> str:
        """The key of the parameter or top-level body field that is, or contains, this target."""
        if self.root == "body":
            return ".".join((self.root, *self.keys[:1]))
        location, _, name = self.root.partition(".")
        return get_parameter_key(location, name)


class TargetError(Exception):
    """A target is unknown or ambiguous. The message is written for the overlay's author."""


class RequestTargets:
    """The targets of the operation `entry`.

    top_level: each parameter and top-level body field, with its unqualified name.
    body: the target for the complete body, if the operation has one.
    """

    def __init__(self, entry: CatalogueEntry) -> None:
        self._entry = entry
        self._types = entry.types
        self.top_level: list[tuple[str, RequestTarget]] = [
            (parameter.name, RequestTarget(parameter.key, (), parameter.schema, parameter.required))
            for parameter in entry.operation.parameters
        ]
        self.body = None
        if body := entry.operation.body:
            flat = self._types.flatten_schema(body.schema)
            fields = self._types.get_writable_fields(flat)
            # For an object with listed fields, the fields are required instead of the body.
            is_required = body.required and (flat.type != "object" or not fields)
            self.body = RequestTarget("body", (), body.schema, is_required)
            required_names = flat.required if body.required else []
            fields |= collect_subtype_fields(self._types, body.schema)
            self.top_level += [
                (name, RequestTarget("body", (name,), schema, name in required_names))
                for name, schema in fields.items()
            ]
        self._by_name: dict[str, list[RequestTarget]] = {}
        self._by_camel_case: dict[str, list[RequestTarget]] = {}
        for name, target in self.top_level:
            self._by_name.setdefault(target.top_level_key, []).append(target)
            self._by_name.setdefault(name, []).append(target)
            self._by_camel_case.setdefault(to_camel_case(name), []).append(target)

    def find_flag_targets(self, flag_name: str) -> list[RequestTarget]:
        """Return the candidate targets for the flag `flag_name`, if it has no `to`."""
        candidates = self._by_name.get(flag_name) or self._by_camel_case.get(flag_name, [])
        if not candidates and flag_name == "body" and self.body:
            flat = self._types.flatten_schema(self.body.schema)
            return [] if flat.type == "object" and flat.is_closed else [self.body]
        return candidates

    def resolve_target(self, name: str) -> RequestTarget:
        """Return the target `name`, whose location is optional, or raise `TargetError`."""
        if name == "query":
            return RequestTarget("query", schema=TypeSchema("object"))
        parts = name.split(".")
        # A vendor's name can contain dots, so use the longest prefix that matches.
        for part_count in range(len(parts), 0, -1):
            prefix = ".".join(parts[:part_count])
            key = prefix.lower() if prefix.startswith("header.") else prefix
            candidates = [self.body] if key == "body" and self.body else self._by_name.get(key, [])
            if len(candidates) > 1:
                raise TargetError(f"{describe_ambiguity(prefix, candidates)} Specify one.")
            if candidates:
                return self._resolve_nested_target(candidates[0], parts[part_count:])
        valid_names = [
            target.name if "." in name else short_name for short_name, target in self.top_level
        ]
        suggestion = format_suggestion(name, valid_names)
        raise TargetError(f"{self._entry.label} has no `{name}`. {suggestion}")

    def _resolve_nested_target(self, target: RequestTarget, keys: list[str]) -> RequestTarget:
        while keys:
            flat = self._types.flatten_schema(target.schema)
            fields = flat.fields | collect_subtype_fields(self._types, target.schema)
            if ".".join(keys) in fields:
                keys = [".".join(keys)]
            key, *keys = keys
            if key not in fields and flat.is_closed:
                message = f"`{target.name}` of {self._entry.label} has no `{key}`."
                raise TargetError(f"{message} {format_suggestion(key, fields)}")
            schema = fields.get(key) or flat.values or ANY_SCHEMA
            is_required = target.required and key in flat.required
            target = RequestTarget(target.root, (*target.keys, key), schema, is_required)
        return target


def describe_ambiguity(name: str, candidates: list[RequestTarget]) -> str:
    """Return a sentence that lists `candidates`, the targets that `name` could refer to."""
    return f"`{name}` could be {' or '.join(target.name for target in candidates)}."
