"""Validates requests and views against the vendors' API documents."""

import json
from dataclasses import replace

import pytest
from openapi_core.exceptions import OpenAPIError

from tests.support import requirements
from tests.support.contract_validation import assert_matches_any, find_contracts
from tests.support.examples import (
    EXAMPLES,
    ROOT,
    load_vendor_module,
    parametrize_areas,
    parametrize_examples,
)
from tests.support.interfaces import assert_success
from toil_generator.commands.recording import refresh_area
from toil_generator.project import Project

pytestmark = pytest.mark.real


def find_request_contracts(example, request):
    operation, path = example.match_operation(request)
    assert operation, f"{request.method} {request.path} is in no document"
    return find_contracts(example.area, example.deployment, operation), operation, path


@parametrize_examples()
def test_requests_match_vendor_document(example, server, connect):
    example.set_up(server, connect)
    assert_success(example.run_through_cli())
    undocumented_prefixes = getattr(load_vendor_module(example.area), "UNDOCUMENTED", ())
    undocumented_query = getattr(load_vendor_module(example.area), "UNDOCUMENTED_QUERY", "")
    for request in server.requests:
        request.target = request.target.replace(undocumented_query, "")
        if not request.path.startswith(undocumented_prefixes):
            contracts, operation, path = find_request_contracts(example, request)
            assert_matches_any(contracts, request, path)
            assert f"{operation.method} {operation.path}" in example.command.operations


def has_response_view(example):
    routes = [
        route for route in example.command.routes if route.deployment in (None, example.deployment)
    ]
    return all(route.view and route.step and not route.row_filter for route in routes)


@parametrize_examples([example for example in EXAMPLES if has_response_view(example)])
def test_views_extract_values_from_documented_examples(example, server, connect):
    example.set_up(server, connect)
    assert_success(example.run_through_cli())
    last_request = server.requests[-1]
    sample = find_request_contracts(example, last_request)[0][0].get_example_response()

    def build_response(request):
        if sample and (request.method, request.path) == (last_request.method, last_request.path):
            return sample
        return example.build_response(request)

    server.response = build_response
    if example.command.returns == "rows":
        example = replace(example, inputs=example.inputs | {"limit": 1, "all": False})

    result = assert_success(example.run_through_cli())

    if sample:
        for view in result if isinstance(result, list) else [result]:
            assert not isinstance(view, dict) or any(value is not None for value in view.values())


@pytest.mark.parametrize(
    "corrupt_request",
    [
        lambda request: replace(request, body=json.dumps({"title": 5}).encode()),
        lambda request: replace(request, body=json.dumps({"body": "no title"}).encode()),
        lambda request: replace(request, body=json.dumps({"title": "T", "titel": "T"}).encode()),
        lambda request: replace(request, target=request.target + "?stat=open"),
    ],
)
def test_invalid_request_fails_validation(corrupt_request, server, connect):
    example = next(example for example in EXAMPLES if example.name.startswith("gitea_issue_create"))
    example.set_up(server, connect)
    assert_success(example.run_through_cli())
    contracts, _, path = find_request_contracts(example, server.requests[-1])

    with pytest.raises((OpenAPIError, AssertionError)):
        assert_matches_any(contracts, corrupt_request(server.requests[-1]), path)


@parametrize_areas()
def test_recorded_api_matches_vendor_document(area):
    document_arguments = [
        f"{name}={requirements.get_vendor_document(file_name)}"
        for name, file_name in load_vendor_module(area).DOCUMENTS.items()
    ]
    recorded = refresh_area(Project(ROOT), area.name, document_arguments).spec_files
    assert recorded == {
        path.name: path.read_text("utf-8")
        for path in (ROOT / "specs" / area.name).glob("*.api.json")
    }
