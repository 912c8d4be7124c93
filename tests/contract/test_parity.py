"""The CLI and MCP accept the same inputs, send the same requests and return the same envelope."""

from tests.support.examples import (
    AREAS,
    EXAMPLES,
    GENERATED_AREAS,
    parametrize_areas,
    parametrize_examples,
)
from tests.support.interfaces import serve_mcp
from toil_generator.testing.parity import check_example, find_unshared_inputs


@parametrize_examples()
def test_cli_and_mcp_produce_same_requests_and_envelope(example, server, connect):
    example.set_up(server, connect)
    with serve_mcp(areas=[example.area.name]) as session:
        failures = check_example(example, server, session).failures
    assert not failures, "\n".join(failures)


@parametrize_areas(AREAS)
def test_cli_and_mcp_accept_same_inputs(area):
    for command in area.list_commands():
        assert find_unshared_inputs(command) == [], command.name


def test_every_command_has_an_example_on_each_of_its_deployments():
    covered = {(example.command.name, example.deployment) for example in EXAMPLES}
    assert covered == {
        (command.name, deployment)
        for area in GENERATED_AREAS
        for command in area.list_commands()
        for deployment in area.info.services
        if command.name.split()[1] != "api"
        if any(route.deployment in (None, deployment) for route in command.routes)
    }
