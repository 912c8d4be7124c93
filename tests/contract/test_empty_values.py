"""An empty value is never read as "no filter", and never erases a field."""

import re
from dataclasses import replace

import pytest

import toil
from tests.support.examples import AREAS, EXAMPLES, parametrize_examples
from tests.support.interfaces import assert_error, assert_success
from toil.registry.inputs import get_inputs_by_name, list_clearable_names
from toil_generator.testing.isolation import freeze_clock

EMPTY_VALUES = {"string": ["", " "], "array": [[], [""]], "object": [{}]}
EMPTY_MEANS_ABSENT_PATTERN = re.compile(r"cursor|clear|(add|remove)[A-Z]\w*")
UPDATE_ACTION_PATTERN = re.compile(r"update|edit|assign|move|merge|scale|restrict|label")


def get_empty_values(spec):
    values = EMPTY_VALUES.get(spec.schema.get("type", "string"), [""])
    return values[:1] if spec.name in ("find", "grep") else values


def run_example(example, server, **overrides):
    server.requests.clear()
    example.reset_workspace()
    envelope = toil.run(example.command.name, **example.inputs | overrides)
    boundary = re.compile(rb"[0-9a-f]{32}")
    return envelope, [
        (request.method, request.target, boundary.sub(b"", request.body))
        for request in server.requests
    ]


@pytest.fixture
def frozen_clock():
    with freeze_clock():
        yield


@parametrize_examples()
@pytest.mark.usefixtures("frozen_clock")
def test_empty_value_is_rejected_or_means_absent(example, server, connect):
    example.set_up(server, connect)
    command = example.command
    is_create = command.effect == "write" and not UPDATE_ACTION_PATTERN.search(
        command.name.split()[-1]
    )
    for name, spec in get_inputs_by_name(command).items():
        if name == "replace" or (name == "body" and "section" in example.inputs):
            continue
        for value in get_empty_values(spec):
            envelope, requests = run_example(example, server, **{name: value})
            if envelope["ok"]:
                assert EMPTY_MEANS_ABSENT_PATTERN.fullmatch(name) or (
                    is_create and not spec.required
                ), name
                assert requests == run_example(example, server, **{name: None})[1], name
            else:
                assert (envelope["error"]["code"], requests) == ("INVALID_INPUT", []), name


@pytest.mark.parametrize("area", AREAS, ids=lambda area: area.name)
def test_empty_filter_is_rejected_by_every_read(area, server, connect):
    connect(area.name, server.url)
    for command in (command for command in area.list_commands() if command.effect == "read"):
        is_api = command.name.split()[1] == "api"
        for spec in command.inputs:
            if not (is_api and spec.name == "body"):
                envelope = toil.run(command.name, **{spec.name: ""})
                assert (
                    assert_error(envelope, "INVALID_INPUT")["message"] == f"{spec.name} is empty."
                )
    assert server.requests == []


@parametrize_examples([example for example in EXAMPLES if list_clearable_names(example.command)])
def test_clear_changes_the_request(example, server, connect):
    example.set_up(server, connect)
    names = list_clearable_names(example.command)
    specs = get_inputs_by_name(example.command)
    inputs = {
        name: value
        for name, value in example.inputs.items()
        if specs[name].required or name == "allowWrite"
    }
    if "version" in specs:
        inputs["version"] = 3
    minimal_example = replace(example, inputs=inputs)
    _, requests_without_clear = run_example(minimal_example, server)
    for name in names:
        envelope, requests = run_example(minimal_example, server, clear=[name])
        if envelope["ok"] or envelope["error"]["code"] != "UNSUPPORTED":
            assert_success(envelope)
            assert requests != requests_without_clear, name
