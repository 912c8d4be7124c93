"""Selects the connection with which toil-gen reads a document or a list of tools."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from toil._internal.call_state import CallState
from toil.clients.write_policy import WritePolicy
from toil.config.connection import Connection, get_origin
from toil.config.connection_loader import load_connections, select_connection
from toil.config.settings import Settings
from toil.errors import ToilError
from toil.registry.area import Area, GeneratedArea
from toil.registry.model import DEFAULT_DEPLOYMENT, AreaInfo, Service
from toil_generator.compiler.services import build_base_service
from toil_generator.diagnostics import Diagnostics, GeneratorError, YamlMapping
from toil_generator.documents.loader import download_document, reject_url_password
from toil_generator.overlay.documents import get_services
from toil_generator.project import Project

# A new area's `auth` is in the document that has yet to be downloaded.
_NEW_AREA_SERVICE = {"auth": ["bearer", "basic", "none"]}


@dataclass
class AuthenticatedDownloader:
    """Downloads documents with the credentials of `connection`, within `timeout` seconds."""

    connection: Connection
    timeout: float

    def download_document(self, url: str) -> bytes:
        """Return the content at `url`. Only the connection's origin receives its credentials."""
        from toil.clients.http.client import HttpClient

        reject_url_password(url)
        connection = self.connection
        try:
            if get_origin(url) != connection.origin:
                return self._download_anonymously(url)
            client = HttpClient(WritePolicy(connection, "read"), CallState(), self.timeout)
            return client.download_link(url).read()
        except ValueError:
            raise GeneratorError(f"{url}: Not a valid URL.") from None
        except ImportError as error:
            raise GeneratorError(
                f"{url}: The area's hooks cannot be imported before it is built: {error}. "
                "Download the document, and pass the file with --document."
            ) from None
        except ToilError as error:
            raise GeneratorError(f"{url}: {error.message} {error.fix}") from None

    def _download_anonymously(self, url: str) -> bytes:
        try:
            return download_document(url)
        except GeneratorError as error:
            raise GeneratorError(
                f"{error}\nNo credentials were sent, because the connection "
                f"`{self.connection.name}` is for {self.connection.origin}."
            ) from None


def create_area_downloader(
    project: Project, overlay: YamlMapping, connection_name: str
) -> AuthenticatedDownloader:
    """Return a downloader for the connection `connection_name` of the area of `overlay`."""
    services = {name: _build_service(keys) for name, keys in get_services(overlay).items()}
    info = AreaInfo(
        overlay["area"],
        "",
        services,
        [],
        settings=overlay.get("settings", []),
        hooks=overlay.get("hooks"),
    )
    directory = project.get_package_directory(info.name)
    if info.hooks and directory.is_dir():
        GeneratedArea(directory).import_package()  # the hooks' module can import the typed client
    settings = Settings()
    return AuthenticatedDownloader(
        select_area_connection(project, info, settings, connection_name), settings.timeout
    )


def create_new_area_downloader(
    area: str, connection_name: str | None
) -> AuthenticatedDownloader | None:
    """Return a downloader for `area`, which does not exist yet, or None if it has no connection.

    The connection is `connection_name` if that is defined, and otherwise the one that the
    `TOIL_<AREA>_*` variables define.
    """
    settings = Settings()
    new_area = Area(AreaInfo(area, "", {DEFAULT_DEPLOYMENT: _build_service(_NEW_AREA_SERVICE)}, []))
    directory = settings.config_file.parent
    connection = None
    if connection_name:
        connections = load_connections(new_area, settings.config, settings.env_vars, directory)
        connection = connections.get(connection_name)
    if connection is None:
        connections = load_connections(new_area, {}, settings.env_vars, directory)
        connection = next(
            (candidate for candidate in connections.values() if candidate.is_default),
            Connection(area, new_area, {}, is_default=True),
        )
    # The origin never comes from the document's URL, which may be that of a third party.
    if connection.has_base_url:
        return AuthenticatedDownloader(connection, settings.timeout)
    if connection_name:
        raise GeneratorError(
            f"--connection {connection_name} has no baseUrl, because the area `{area}` is new. "
            f"Set {connection.get_env_var_name('baseUrl')} and "
            f"{connection.get_env_var_name('token')}."
        )
    return None


def select_area_connection(
    project: Project, info: AreaInfo, settings: Settings, connection_name: str | None
) -> Connection:
    """Return the connection `connection_name`, in `settings`, of the area `info` in `project`.

    Without `connection_name`, return the default connection, or else the first.
    """
    area = Area(info)
    # Saved connections belong to the area that toil loads, which may be another with this name.
    loaded_area = settings.areas.find_area(info.name)
    is_same_area = isinstance(loaded_area, GeneratedArea) and (
        loaded_area.directory.resolve() == project.get_package_directory(info.name).resolve()
    )
    connections = load_connections(
        area,
        settings.config if is_same_area else {},
        settings.env_vars,
        settings.config_file.parent,
    )
    if connection_name is None and not any(
        connection.is_default for connection in connections.values()
    ):
        connection_name = next(iter(connections), None)
    try:
        return select_connection(area, connections, connection_name)
    except ToilError as error:
        raise GeneratorError(f"{error.message} {error.fix}") from None


def _build_service(service_keys: Mapping[str, Any]) -> Service:
    return build_base_service(service_keys, Diagnostics(""))
