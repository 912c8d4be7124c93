"""The part of an area's index that one caller can search."""

from collections.abc import Callable
from dataclasses import dataclass

from toil.config.settings import Settings
from toil.registry.area import Area
from toil.registry.model import Command
from toil.search.index import AreaIndex, get_area_index


@dataclass(frozen=True, eq=False)
class SearchScope:
    """An area's `index`, restricted to what is available to the caller.

    command_ids: the document ids of the available commands.
    effects: the effects whose operations the caller can run through the `api` commands.
    reaches_service: whether any available command uses a connection.
    """

    index: AreaIndex
    command_ids: frozenset[int]
    effects: frozenset[str]
    is_connected: bool
    reaches_service: bool

    @property
    def lacks_connection(self) -> bool:
        """Whether the area requires authentication and has no connection."""
        services = self.index.area.info.services.values()
        return not self.is_connected and any(service.auth for service in services)


def build_search_scope(
    area: Area, settings: Settings, is_available: Callable[[Area, Command], bool]
) -> SearchScope | None:
    """Return the scope of `area` for the deployments of its connections in `settings`.

    If `is_available` rejects every command, return None without reading the catalogue.
    """
    available = {
        command.name: command for command in area.list_commands() if is_available(area, command)
    }
    if not available:
        return None
    connections = sorted(
        settings.get_connections(area).values(), key=lambda connection: not connection.is_default
    )
    deployments = tuple(dict.fromkeys(connection.deployment for connection in connections))
    index = get_area_index(area, deployments or tuple(area.info.services))
    return SearchScope(
        index,
        command_ids=frozenset(
            document_id
            for document_id, command in enumerate(index.commands)
            if command.name in available
        ),
        effects=frozenset(
            effect for effect, command in index.api_commands.items() if command.name in available
        ),
        is_connected=bool(connections),
        reaches_service=any(command.needs_connection for command in available.values()),
    )
