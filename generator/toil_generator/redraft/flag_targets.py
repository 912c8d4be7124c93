"""Identifies a flag by the part of the request that it sets, because its name can be edited."""

from typing import Any

from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.compiler.targets import RequestTarget, RequestTargets, TargetError


class FlagTargets:
    """The targets of the operation `entry`, by their full names, such as `query.state`."""

    def __init__(self, entry: CatalogueEntry) -> None:
        self._types = entry.types
        self._targets = RequestTargets(entry)

    def list_top_level_names(self) -> list[str]:
        """Return the names of the parameters and of the top-level body fields."""
        return [target.name for _, target in self._targets.top_level]

    def find_flag_target(self, flag_name: str, definition: Any) -> str | None:
        """Return the target of the flag `flag_name` with `definition`, if it has exactly one."""
        if not isinstance(definition, dict):
            return None
        if "to" not in definition:
            candidates = self._targets.find_flag_targets(flag_name)
            return candidates[0].name if len(candidates) == 1 else None
        target = self._resolve_target(definition["to"])
        return target.name if target else None

    def qualify_name(self, name: str) -> str:
        """Return the full name of the target `name`, whose location is optional."""
        target = self._resolve_target(name)
        return target.name if target else name

    def is_declared(self, name: str) -> bool:
        """Return whether the document lists the target `name`, as opposed to merely allowing it."""
        target = self._resolve_target(name)
        if target is None or not target.keys:
            return target is not None
        parent = self._resolve_target(".".join((target.root, *target.keys[:-1])))
        fields = self._types.get_writable_fields(
            self._types.flatten_schema(parent.schema if parent else None)
        )
        return target.keys[-1] in fields

    def is_required(self, name: str) -> bool:
        """Return whether the target `name` exists, and every request must set it."""
        target = self._resolve_target(name)
        return target is not None and target.required

    def bind_definition(self, flag_name: str, definition: Any, target: str) -> dict[str, Any]:
        """Return `definition`, with `to` if the flag `flag_name` needs it to set `target`."""
        other_keys = {key: value for key, value in definition.items() if key != "to"}
        is_default = self.find_flag_target(flag_name, other_keys) == target
        return other_keys if is_default else {"to": target, **other_keys}

    def _resolve_target(self, name: Any) -> RequestTarget | None:
        try:
            return self._targets.resolve_target(name) if isinstance(name, str) else None
        except TargetError:
            return None
