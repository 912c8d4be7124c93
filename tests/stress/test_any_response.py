"""A response of the wrong type, or one without an optional field, is never an internal error."""

import json
import random
import re
from copy import deepcopy

from tests.stress.fuzzing import (
    CASE_MULTIPLIER,
    assert_no_internal_error,
    iter_paths,
    replace_value,
)
from tests.support.examples import list_examples, parametrize_areas
from tests.support.interfaces import assert_success
from tests.support.loopback import Reply

MALFORMED_BODIES = [None, {}, "text", 7, True, "", 1e300, {"a": None}]


@parametrize_areas()
def test_response_of_wrong_type_causes_no_internal_error(area, server, connect, monkeypatch):
    monkeypatch.setattr("toil.clients.pagination.MAX_PAGES", 3)
    failures = {}
    for example in list_examples(area):
        example.set_up(server, connect)
        server.requests.clear()
        assert_success(example.run_through_cli())
        request_count = len(server.requests)
        if request_count == 0:
            continue
        rng = random.Random(example.name)
        for _ in range(2 * CASE_MULTIPLIER):
            body = json.dumps(rng.choice(MALFORMED_BODIES))
            response = Reply(body.encode(), headers={"Content-Type": "application/json"})
            index = rng.randrange(request_count)
            try:
                assert_no_internal_error(example.run_with_response(server, index, response))
            except AssertionError as error:
                failures[example.name, index, body] = str(error)[:200]
    assert not failures


def remove_value(document, path):
    modified = parent = deepcopy(document)
    for key in path[:-1]:
        parent = parent[key]
    del parent[path[-1]]
    return modified


@parametrize_areas()
def test_views_accept_null_or_missing_field(area, server, connect):
    failures = {}
    for example in list_examples(area):
        routes = example.command.routes
        if not all(route.step and route.view for route in routes):
            continue
        example.set_up(server, connect)
        server.requests.clear()
        assert_success(example.run_through_cli())
        is_list = example.command.returns == "rows"
        # Modify the last response or, for a list, the response with its first page.
        index = len(server.requests) - 1
        while is_list and index and server.requests[index - 1].path == server.requests[index].path:
            index -= 1
        body = example.build_response(server.requests[index])
        field_names = set(
            re.findall(r"\w+", str([(route.view, route.row_filter) for route in routes]))
        )
        paths = [path for path in iter_paths(body) if path and path[-1] in field_names]
        # A top-level container object, such as `fields`, is not optional.
        paths = [path for path in paths if len(path) > 1 or not isinstance(body[path[0]], dict)]
        rng = random.Random(example.name)
        for path in rng.sample(paths, min(len(paths), 4 * CASE_MULTIPLIER)):
            modified = rng.choice([replace_value(body, path, None), remove_value(body, path)])
            try:
                assert_no_internal_error(example.run_with_response(server, index, modified))
            except AssertionError as error:
                failures[example.name, path] = str(error)[:200]
    assert not failures
