"""Finds a kind in the server's discovery, and decides whether the caller may access it in full."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from toil.extension import (
    Call,
    InvalidInputError,
    Request,
    ToilError,
    UnexpectedResponseError,
    format_input_name,
    format_suggestion,
)

# Servers before 1.30 have only the second version.
_DISCOVERY_MEDIA_TYPES = ",".join(
    f"application/json;g=apidiscovery.k8s.io;v={version};as=APIGroupDiscoveryList"
    for version in ("v2", "v2beta1")
)


class ResourceType(NamedTuple):
    """One version of a kind. `aliases` are its lower-case names without the group."""

    group: str
    version: str
    kind: str
    plural: str
    aliases: frozenset[str]
    is_namespaced: bool
    verbs: tuple[str, ...]

    @property
    def api_version(self) -> str:
        """The `apiVersion` of the kind's objects."""
        return f"{self.group}/{self.version}" if self.group else self.version

    @property
    def qualified_name(self) -> str:
        """The name that is unique in the cluster, such as `ingresses.networking.k8s.io`."""
        return f"{self.plural}.{self.group}" if self.group else self.plural

    def matches_name(self, name: str) -> bool:
        """Return whether `name` is an alias, alone or with `.group` or `.version.group`."""
        alias, _, suffix = name.lower().partition(".")
        return alias in self.aliases and suffix in ("", self.group, f"{self.version}.{self.group}")

    def build_list_path(self, *, in_namespace: bool) -> str:
        """Return the path template of the kind's list, with `{namespace}` if `in_namespace`."""
        scope = "/namespaces/{namespace}" if in_namespace and self.is_namespaced else ""
        return f"/{'apis' if self.group else 'api'}/{self.api_version}{scope}/{self.plural}"

    def build_object_request(self, name: str, namespace: str | None) -> Request[Any]:
        """Return the GET of the object `name`. `namespace` is ignored if the kind has none."""
        if self.is_namespaced and not namespace:
            raise InvalidInputError(
                f"The {self.kind} {name} needs a namespace.",
                f"Pass {format_input_name('namespace')}.",
            )
        path_values = {"name": name}
        if self.is_namespaced and namespace:
            path_values["namespace"] = namespace
        for parameter_name, value in path_values.items():
            validate_path_segment(parameter_name, value)
        path = f"{self.build_list_path(in_namespace=True)}/{{name}}"
        return Request("GET", path, "read", path_values)

    def require_verb(self, verb: str) -> None:
        """Raise `UNSUPPORTED` unless the server accepts `verb` for the kind."""
        if verb not in self.verbs:
            raise ToilError(
                "UNSUPPORTED",
                f"{self.qualified_name} does not support {verb}, only {', '.join(self.verbs)}.",
                "Use the api commands on the command line.",
            )


def validate_path_segment(parameter_name: str, value: str) -> None:
    """Reject a `value` of `parameter_name` that the server would route to a subresource."""
    if re.search("[/%]", value):
        raise InvalidInputError(
            f"The {parameter_name} {value!r} contains / or %.", f"Pass only the {parameter_name}."
        )


class Discovery:
    """The kinds of the server that `call` is connected to. Each root is requested at most once."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self._groups_by_root: dict[str, list[dict[str, Any]]] = {}

    def find_by_name(self, name: str) -> ResourceType:
        """Return the preferred version of the kind that `name` refers to."""
        matches = self._list_matches(name)
        if len(matches) == 1:
            return matches[0]
        if matches:
            qualified_names = " or ".join(match.qualified_name for match in matches)
            raise InvalidInputError(
                f"Several groups have the kind {name}.", f"Pass {qualified_names}."
            )
        plurals = {resource.plural for resource in self._iter_types("/api", "/apis")}
        raise self._build_not_found_error(name, format_suggestion(name.lower(), sorted(plurals)))

    def find_by_kind(self, api_version: str, kind: str) -> ResourceType:
        """Return the type of a manifest's object that has `api_version` and `kind`."""
        for resource in self._iter_types("/apis" if "/" in api_version else "/api"):
            if (resource.api_version, resource.kind) == (api_version, kind):
                return resource
        fix = "Check the kind. Apply a CustomResourceDefinition in a call before its objects."
        if matches := self._list_matches(kind):
            fix = f"Use the kind {matches[0].kind} with the apiVersion {matches[0].api_version}."
        raise self._build_not_found_error(f"{kind} in {api_version}", fix)

    def is_restricted(self, resource: ResourceType) -> bool:
        """Return whether the caller may only read the columns, metadata and status of `resource`.

        A kind outside the catalogue may contain credentials that toil cannot identify.
        """
        if self._call.context.interface != "mcp" or self._is_catalogued(resource):
            return False
        return not any(
            [match.qualified_name for match in self._list_matches(name)]
            == [resource.qualified_name]
            for name in self._read_allowed_kinds()
        )

    def format_kinds_hint(self, resource: ResourceType) -> str:
        """Return the sentence that explains how to lift the restriction on `resource`."""
        connection = self._call.connection
        return (
            f"Have the user add {resource.qualified_name} to `kinds` of the connection "
            f"{connection.name}, or to {connection.get_env_var_name('kinds')}."
        )

    def _read_allowed_kinds(self) -> list[str]:
        connection = self._call.connection
        kinds = connection.keys.get("kinds") or []
        names = kinds.split(",") if isinstance(kinds, str) else kinds
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise ToilError(
                "CONFIG_INVALID",
                f"Connection {connection.name}: kinds must be a list of names, not {kinds!r}.",
                'Write it as ["ingresses.networking.k8s.io"].',
            )
        return [name.strip() for name in names]

    @cached_property
    def _catalogued_paths(self) -> set[str]:
        operations = self._call.area.get_catalogue(self._call.connection.deployment)
        return {operation.path for operation in operations}

    def _is_catalogued(self, resource: ResourceType) -> bool:
        return resource.build_list_path(in_namespace=True) in self._catalogued_paths

    def _list_matches(self, name: str) -> list[ResourceType]:
        """Return one type for each group that has `name`. Core, then catalogued, kinds win."""
        matches: dict[str, ResourceType] = {}
        for root in ("/api", "/apis"):
            for resource in self._iter_types(root):
                if resource.matches_name(name):
                    # Discovery lists a group's versions in order of preference.
                    matches.setdefault(resource.qualified_name, resource)
            if matches:
                break
        return list(filter(self._is_catalogued, matches.values())) or list(matches.values())

    def _iter_types(self, *roots: str) -> Iterator[ResourceType]:
        for root in roots:
            for group in self._fetch_groups(root):
                for version in group.get("versions") or []:
                    yield from _parse_types(group["metadata"].get("name", ""), version)

    def _fetch_groups(self, root: str) -> list[dict[str, Any]]:
        if root not in self._groups_by_root:
            headers = {"Accept": f"{_DISCOVERY_MEDIA_TYPES},application/json"}
            body: Any = self._call.client.json(Request("GET", root, "read", headers=headers))
            kind = body.get("kind") if isinstance(body, dict) else None
            if kind in ("APIVersions", "APIGroupList"):
                raise ToilError(
                    "UNSUPPORTED",
                    "The server has no aggregated discovery.",
                    "It needs Kubernetes 1.28 or later, and a gateway that forwards Accept.",
                )
            if kind != "APIGroupDiscoveryList":
                raise UnexpectedResponseError("an APIGroupDiscoveryList", body)
            self._groups_by_root[root] = body.get("items") or []
        return self._groups_by_root[root]

    def _build_not_found_error(self, description: str, fix: str) -> ToilError:
        stale_groups = {
            group["metadata"]["name"]
            for group in self._fetch_groups("/apis")
            for version in group.get("versions") or []
            if version.get("freshness") == "Stale"
        }
        message = f"The server's discovery has no kind {description}."
        if stale_groups:
            message += f" These groups did not respond: {', '.join(sorted(stale_groups))}."
        return ToilError("NOT_FOUND", message, fix)


def _parse_types(group_name: str, version: dict[str, Any]) -> Iterator[ResourceType]:
    for entry in version.get("resources") or []:
        # An entry without a kind only groups subresources.
        if kind := (entry.get("responseKind") or {}).get("kind"):
            names = [kind, entry["resource"], entry.get("singularResource")]
            yield ResourceType(
                group_name,
                version["version"],
                kind,
                entry["resource"],
                frozenset(name.lower() for name in [*names, *entry.get("shortNames", [])] if name),
                entry["scope"] == "Namespaced",
                tuple(entry.get("verbs") or ()),
            )
