"""Finds the documented response to a request, for any area that the current settings load."""

from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from toil.config.settings import Settings
from toil.registry.area import GeneratedArea
from toil_generator.commands.build import build_area
from toil_generator.project import Project
from toil_generator.testing.documented_responses import DocumentedResponses, build_variant_response


@cache
def _load_documented_responses(area_directory):
    area = GeneratedArea(area_directory)
    build = build_area(Project(Path(area_directory).parents[2]), area.name)
    return DocumentedResponses(area, build.compiled_area)


def _find_call_variant(area_name, request):
    settings = Settings()
    area = settings.areas.get_area(area_name)
    if not isinstance(area, GeneratedArea):
        return None
    segments = request.path.split("/")
    if connection := next(iter(settings.get_connections(area).values()), None):
        api_prefix = urlsplit(connection.api_url).path
        candidates = [(connection.deployment, request.path.removeprefix(api_prefix))]
    else:
        # Until `connections add` has saved a connection, any deployment and prefix is possible.
        candidates = [
            (deployment, "/".join(["", *segments[start:]]))
            for start in range(1, len(segments))
            for deployment in area.info.services
        ]
    responses = _load_documented_responses(area.directory)
    for deployment, path in candidates:
        if variant := responses.find_variant(deployment, request.method, path):
            return variant
    return None


def build_documented_response(area_name, request):
    """Return a response to `request`, or None if the overlay does not use its operation."""
    variant = _find_call_variant(area_name, request)
    return build_variant_response(variant, request) if variant else None
