"""Every example of every bundled command, on each deployment that has it."""

import importlib
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.support.documented_responses import build_documented_response
from toil._internal.naming import to_tool_name
from toil.config.settings import Settings
from toil.registry import catalogue
from toil.registry.area import GeneratedArea
from toil.registry.loader import AreaRegistry, list_bundled_area_names
from toil_generator.testing import examples

ROOT = Path(__file__).parents[2]
AREAS = [AreaRegistry(list).get_area(name) for name in list_bundled_area_names()]
GENERATED_AREAS = [area for area in AREAS if isinstance(area, GeneratedArea)]


def load_vendor_module(area):
    return importlib.import_module(f"tests.vendors.{to_tool_name(area.name)}")


class Example(examples.Example):
    """An example, with the methods that only toil's own tests need."""

    def set_up(self, server, connect):
        """Connect the area to the mock `server`, and create the files that the example uses."""
        connect(self.area.name, server.url, **self.connection_keys)
        server.response = self.build_response
        self.reset_workspace()

    def build_response(self, request):
        """Return the vendor module's response to `request`, merged into the documented one."""
        return self.merge_response(request, build_documented_response(self.area.name, request))

    def run_with_response(self, server, index, response):
        """Run the example, with `response` returned for the request at `index`."""
        server.requests.clear()
        self.reset_workspace()
        server.response = lambda request: (
            response if len(server.requests) == index + 1 else self.build_response(request)
        )
        return self.run_through_cli()

    def is_write(self, request):
        operation, _ = self.match_operation(request)
        return bool(operation) and "read" not in (operation.effect, self.command.effect)

    def match_operation(self, request):
        """Return the catalogued operation of `request`, and its path without the API prefix."""
        connection = next(iter(Settings().get_connections(self.area).values()))
        path = request.path.removeprefix(urlsplit(connection.api_url).path)
        operations = self.area.get_catalogue(self.deployment)
        return catalogue.match_operation(operations, request.method, path), path


EXAMPLES = [
    Example(**vars(example))
    for area in GENERATED_AREAS
    for example in examples.iter_examples(area, vars(load_vendor_module(area)))
]


def list_examples(area):
    return [example for example in EXAMPLES if example.area is area]


def parametrize_examples(examples=EXAMPLES):
    return pytest.mark.parametrize("example", examples, ids=lambda example: example.name)


def parametrize_areas(areas=GENERATED_AREAS):
    return pytest.mark.parametrize("area", areas, ids=lambda area: area.name)
