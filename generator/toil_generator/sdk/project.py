"""Assembles an SDK's files: a Python project with one client package for each of an area's APIs."""

from dataclasses import dataclass
from fnmatch import fnmatch
from urllib.parse import urlsplit

from jinja2 import Environment, PackageLoader, StrictUndefined

from toil.config.connection import get_origin
from toil.registry.model import Service
from toil_generator.compiler.area import CompiledArea
from toil_generator.compiler.functions import ClientPackage
from toil_generator.render.formatting import format_python_files
from toil_generator.render.literals import render_literal
from toil_generator.sdk.document import SdkOperation, build_sdk_document
from toil_generator.sdk.engine import generate_sources
from toil_generator.sdk.names import to_identifier
from toil_generator.sdk.runtime import OperationServer
from toil_generator.sdk.vendoring import copy_runtime

_TEMPLATES = Environment(
    loader=PackageLoader("toil_generator.sdk"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["literal"] = render_literal


@dataclass
class SdkClient:
    """A package of an SDK, with the dotted name `module`, that calls `operations` on `service`."""

    module: str
    service: Service
    operations: list[SdkOperation]

    @property
    def default_url(self) -> str:
        """The URL to which paths are appended, or an empty string if the overlay has no host."""
        if not self.service.base_url:
            return ""
        host = urlsplit(self.service.base_url).netloc.lower()
        if patterns := [pattern for pattern in self.service.api_urls if fnmatch(host, pattern)]:
            return self.service.api_urls[max(patterns, key=len)]
        return self.service.base_url.rstrip("/") + self.service.api_prefix

    def build_operation_servers(self) -> dict[str, OperationServer]:
        """Return the server of each of `operations` that has its own, by method and path."""
        servers = {}
        for entry in (operation.function.variant.entry for operation in self.operations):
            if entry.server:
                url, origin = entry.server.url, get_origin(entry.server.url)
                if self.default_url and origin == get_origin(self.default_url):
                    url = urlsplit(url).path or "/"
                is_listed = origin in map(get_origin, self.service.origins)
                servers[entry.label] = OperationServer(
                    url, entry.server.prefix_segment_count, is_listed, self.default_url
                )
        return servers


@dataclass
class SdkProject:
    """The `files` of an SDK, keyed by path, and its `clients`."""

    files: dict[str, str]
    clients: list[SdkClient]


def render_sdk(area: CompiledArea, version: str) -> SdkProject:
    """Return the SDK of `area`, whose distribution has the version number `version`."""
    package_name = f"{area.info.name.replace('-', '_')}_sdk"
    sources = {f"{package_name}/__init__.py": ""}
    sources |= _move_files(copy_runtime(package_name), package_name)
    clients = []
    for package, service in _select_services(area).items():
        module = package_name
        if package.module_prefix:
            module += f".{to_identifier(package.module_prefix)}"
        document = build_sdk_document(area.info.name, package)
        client = SdkClient(module, service, document.operations)
        modules = generate_sources(document, package_name)
        modules["_base_client.py"] = modules["client.py"]
        modules["client.py"] = _render_template("client.py", client=client, root=package_name)
        sources |= _move_files(modules, module.replace(".", "/"))
        clients.append(client)
    files = format_python_files(sources)
    files[f"{package_name}/py.typed"] = ""
    for name in ("pyproject.toml", "README.md"):
        files[name] = _render_template(
            name, area=area.info.name, root=package_name, version=version, clients=clients
        )
    return SdkProject(files, clients)


def _select_services(area: CompiledArea) -> dict[ClientPackage, Service]:
    """Return each client package with its first deployment's service, and all their schemes."""
    services: dict[ClientPackage, Service] = {}
    for deployment, package in area.client_packages.items():
        service = area.info.services[deployment]
        first = services.setdefault(package, service)
        services[package] = first._replace(auth=list(dict.fromkeys(first.auth + service.auth)))
    return services


def _move_files(sources: dict[str, str], directory: str) -> dict[str, str]:
    return {f"{directory}/{name}": source for name, source in sources.items()}


def _render_template(file_name: str, **variables: object) -> str:
    return _TEMPLATES.get_template(f"{file_name}.jinja").render(variables)
