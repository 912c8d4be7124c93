"""Compiles a deployment's service keys into a registry `Service`."""

import re
from collections.abc import Mapping
from itertools import filterfalse
from typing import Any

from toil._internal.json_codec import to_text
from toil.registry.model import Auth, McpServer, SecretFields, Service
from toil_generator.compiler.context import DeploymentContext
from toil_generator.compiler.functions import get_parameter_key
from toil_generator.compiler.overlaps import find_overlapping_operations
from toil_generator.compiler.preconditions import prepare_read_step
from toil_generator.compiler.responses import build_omits_empty, build_response_rules
from toil_generator.compiler.targets import RequestTargets
from toil_generator.diagnostics import Diagnostics, YamlMapping

_AUTH_LOCATIONS = ("basic", "header", "query", "cookie")
_ORIGIN_PATTERN = re.compile(r"https?://([\w.-]+|\[[\da-fA-F:]+\])(:(?P<port>[0-9]{1,5}))?")
_MAX_PORT = 65535


def get_supplied_keys(service: Mapping[str, Any]) -> set[str]:
    """Return the keys of the parameters and body fields that `service` sets in requests."""
    keys = {get_parameter_key("header", name) for name in service.get("headers", {})}
    keys |= {get_parameter_key("query", name) for name in service.get("query", {})}
    keys |= set(map(_normalize_key, service.get("tokenParameters") or []))
    for method in _get_auth_methods(service):
        if isinstance(method, dict):
            locations = method.keys() & {"header", "query", "cookie"}
            keys |= {get_parameter_key(location, method[location]) for location in locations}
    return keys


def build_base_service(service: Mapping[str, Any], diagnostics: Diagnostics) -> Service:
    """Compile the URLs and authentication of `service`, and add errors to `diagnostics`.

    These need no document, so the result can be used to list an MCP server's tools.
    """
    methods = _get_auth_methods(service)
    auth = [_build_auth(method, diagnostics) for method in methods if method != "none"]
    return Service(
        base_url=service.get("baseUrl"),
        hosts=service.get("hosts", []),
        api_prefix=service.get("apiPrefix", "").rstrip("/"),
        api_urls=service.get("apiUrls", {}),
        auth=auth,
        token_optional=bool(auth) and "none" in methods,
        headers={name: to_text(value) for name, value in service.get("headers", {}).items()},
        query={name: to_text(value) for name, value in service.get("query", {}).items()},
        mcp=_build_mcp_server(service["mcp"]) if "mcp" in service else None,
    )


def build_service(context: DeploymentContext) -> Service:
    """Compile the service of `context`.

    Call this after compiling the commands, because it needs the effects with which they call
    each operation.
    """
    service, diagnostics = context.service, context.diagnostics
    base = build_base_service(service, diagnostics)
    if base.mcp:
        _check_mcp(service, base, diagnostics)
    whoami = None
    if "whoami" in service and (builder := prepare_read_step(context, service["whoami"], [])):
        whoami = builder.build_step("whoami")
    if "rows" in service:
        context.expressions.check_untyped(service, "rows")
    remote_patterns = service.get_mapping("remote")
    for name in remote_patterns:
        diagnostics.check_pattern(remote_patterns, name)
    lowered_calls = [
        (variant.entry, variant.effect)
        for variant in context.client_package.list_variants()
        if variant.effect != variant.entry.effect
    ]
    return base._replace(
        whoami=whoami,
        redirect_confirms=service.get("redirectConfirms", False),
        auth_failure=service.get("authFailure", {}),
        rate_limit=service.get("rateLimit", {}),
        remote=remote_patterns,
        secret_fields=_build_secret_fields(service["hide"]) if "hide" in service else None,
        quoting=dict(service.get("quoting", {})),
        overlapping_operations=find_overlapping_operations(
            context.catalogue.entries, lowered_calls
        ),
        response_rules=build_response_rules(context),
        omits_empty=build_omits_empty(context),
        origins=_build_origins(service, diagnostics),
        operation_servers={
            entry.label: entry.server for entry in context.catalogue.entries if entry.server
        },
        token_parameters=_build_token_parameters(context),
    )


def is_origin(url: str) -> bool:
    """Return whether `url` consists of an HTTP or HTTPS scheme, a host and an optional port."""
    match = _ORIGIN_PATTERN.fullmatch(url)
    return match is not None and int(match["port"] or 0) <= _MAX_PORT


def _build_origins(service: YamlMapping, diagnostics: Diagnostics) -> list[str]:
    origins = [origin.rstrip("/") for origin in service.get("origins", [])]
    for origin in filterfalse(is_origin, origins):
        message = f"`{origin}` is not an origin. Write it as https://host or https://host:port."
        diagnostics.add_error(service, "origins", message)
    return origins


def _build_token_parameters(context: DeploymentContext) -> dict[str, list[str]]:
    """Map each key in `tokenParameters` of `context` to the operations that require it."""
    labels_by_key: dict[str, list[str]] = {
        _normalize_key(key): [] for key in context.service.get("tokenParameters", [])
    }
    if not labels_by_key:
        return {}
    for entry in context.catalogue.entries:
        for _, target in RequestTargets(entry).top_level:
            if target.required and target.top_level_key in labels_by_key:
                labels_by_key[target.top_level_key].append(entry.label)
    return {key: labels for key, labels in labels_by_key.items() if labels}


def _normalize_key(key: str) -> str:
    return get_parameter_key(*key.split(".", 1))


def _get_auth_methods(service: Mapping[str, Any]) -> list[Any]:
    methods = service.get("auth", "bearer")
    return methods if isinstance(methods, list) else [methods]


def _build_auth(method: str | YamlMapping, diagnostics: Diagnostics) -> Auth:
    if isinstance(method, str):
        return Auth("basic") if method == "basic" else Auth("header", prefix="Bearer ")
    locations: list[Any] = [location for location in _AUTH_LOCATIONS if location in method]
    if len(locations) != 1:
        diagnostics.add_error(
            method,
            None,
            f"An `auth` mapping must have exactly one of {', '.join(_AUTH_LOCATIONS)}.",
        )
        return Auth("basic")
    if locations == ["basic"]:
        return Auth("basic", user=method["basic"])
    prefix = method.get("prefix", "")
    # `prefix: token` means `token <token>`. YAML strips a trailing space unless it is quoted.
    return Auth(
        locations[0], method[locations[0]], f"{prefix} " if prefix[-1:].isalnum() else prefix
    )


def _build_mcp_server(definition: Mapping[str, Any]) -> McpServer:
    return McpServer(
        command=definition.get("command", []),
        token_variable=definition.get("tokenVariable", ""),
        base_url_variable=definition.get("baseUrlVariable", ""),
        env=dict(definition.get("env", {})),
    )


def _check_mcp(service: YamlMapping, base: Service, diagnostics: Diagnostics) -> None:
    mcp = service.get_mapping("mcp")
    if mcp and not base.is_stdio_server:
        diagnostics.add_error(
            service, "mcp", "Environment variables require `command`. For a URL, write `mcp: {}`."
        )
    elif base.is_stdio_server and bool(base.auth) != ("tokenVariable" in mcp):
        diagnostics.add_error(service, "mcp", "Specify either `tokenVariable` or `auth: none`.")
    elif base.is_stdio_server and base.base_url and "baseUrlVariable" not in mcp:
        diagnostics.add_error(
            service, "baseUrl", "To pass `baseUrl` to a stdio server, specify `baseUrlVariable`."
        )
    if base.query or any(auth.location == "query" for auth in base.auth):
        diagnostics.add_error(
            service, "mcp", "An MCP server cannot receive query parameters from `query` or `auth`."
        )


def _build_secret_fields(hide: list[str] | YamlMapping) -> SecretFields:
    if isinstance(hide, list):
        return SecretFields(hide)
    return SecretFields(hide["fields"], hide.get("under", ""), hide.get("exceptDeletes", False))
