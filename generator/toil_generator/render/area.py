"""Renders all the files of a generated area: the registry's JSON files and the typed client."""

from typing import Any

from toil.registry.model import Command
from toil.registry.serialization import encode_entry
from toil_generator.compiler.area import CompiledArea
from toil_generator.json_format import format_multiline_json
from toil_generator.render.client import render_client_files, render_package_init
from toil_generator.render.formatting import format_python_files


def render_area(area: CompiledArea) -> dict[str, str]:
    """Return the text of each file of `area`, keyed by its path within the area's package."""
    sources = {"__init__.py": render_package_init()}
    # Deployments can share a client package.
    for client_package in dict.fromkeys(area.client_packages.values()):
        sources |= render_client_files(client_package)
    files = format_python_files(sources)
    # Write `format` even though it has its default value, because a later toil can change that.
    info = encode_entry(area.info) | {"format": area.info.format}
    files["area.json"] = format_multiline_json(info, lambda path: len(path) < 3)
    commands_by_resource: dict[str, list[Any]] = {}
    for command in area.commands:
        encoded = encode_entry(_deduplicate_routes(command, list(area.info.services)))
        commands_by_resource.setdefault(command.name.split()[1], []).append(encoded)
    for resource, commands in commands_by_resource.items():
        files[f"commands/{resource}.json"] = format_multiline_json(
            commands, _is_multiline_command_path
        )
    for deployment, operations in area.catalogues.items():
        files[f"catalogue/{deployment}.json"] = format_multiline_json(
            encode_entry(operations), lambda path: not path
        )
    for deployment, index in area.response_indexes.items():
        files[f"responses/{deployment}.json"] = format_multiline_json(
            encode_entry(index), lambda path: len(path) < 2
        )
    return files


def _deduplicate_routes(command: Command, deployments: list[str]) -> Command:
    """If `command` has the same routes on all `deployments`, keep one copy with no deployment."""
    first_routes, *other_routes = (
        [route._replace(deployment=None) for route in command.routes if route.deployment == name]
        for name in deployments
    )
    is_shared = first_routes and all(routes == first_routes for routes in other_routes)
    return command._replace(routes=first_routes) if is_shared else command


def _is_multiline_command_path(path: tuple[str, ...]) -> bool:
    return len(path) < 2 or path[1:] in (("inputs",), ("routes",))
