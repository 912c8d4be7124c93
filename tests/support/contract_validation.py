"""Validates requests against the vendor's API document, with openapi-core."""

import json
import re
import subprocess
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from openapi_core import Config, OpenAPI
from openapi_core.exceptions import OpenAPIError
from openapi_core.testing import MockRequest
from werkzeug.datastructures import ImmutableMultiDict

from tests.support import requirements
from tests.support.examples import ROOT, load_vendor_module
from toil_generator.documents.loader import read_document
from toil_generator.documents.patches import apply_patches
from toil_generator.overlay.documents import get_service_documents, get_services
from toil_generator.project import Project

_PLACEHOLDER = re.compile(r"\{([^}]*)\}")
_CONFIG = Config(
    spec_validator_cls=None,
    extra_media_type_deserializers=dict.fromkeys(
        [
            *(f"application/{kind}-patch+json" for kind in ("json", "merge", "strategic-merge")),
            "application/apply-patch+yaml",  # toil sends the JSON subset of YAML
        ],
        lambda body, **parameters: json.loads(body),
    ),
)


@cache
def _load_documents(area, deployment):
    """Return (overlay entry, patched OpenAPI 3 content) for each document of `deployment`."""
    overlay, diagnostics = Project(ROOT).read_overlay(area.name)
    documents = []
    for document_entry in get_service_documents(get_services(overlay)[deployment], diagnostics):
        file_name = load_vendor_module(area).DOCUMENTS[document_entry.name]
        content = read_document(str(requirements.get_vendor_document(file_name)))
        content = apply_patches(content, document_entry.patches, diagnostics)
        if "swagger" in content:
            content = _convert_swagger(content)
        documents.append((document_entry, content))
    return documents


def _convert_swagger(swagger):
    converter = requirements.get_node_modules() / "swagger2openapi" / "swagger2openapi.js"
    with tempfile.TemporaryDirectory() as directory:
        source, target = Path(directory, "in.json"), Path(directory, "out.json")
        source.write_text(json.dumps(swagger))
        command = [
            requirements.find_program("node"),
            converter,
            "--patch",
            "--warnOnly",
            source,
            "-o",
            target,
        ]
        subprocess.run(command, check=True, capture_output=True)
        return json.loads(target.read_bytes())


def find_contracts(area, deployment, operation):
    """Return the contracts of `operation`, matched by path or else by operation id.

    There can be several, because some documents repeat a path with different query strings.
    """
    method = operation.method.lower()
    path_matches, id_matches = [], []
    for document_entry, document in _load_documents(area, deployment):
        for path, path_item in (document["paths"] | document.get("x-ms-paths", {})).items():
            if method not in path_item:
                continue
            if document_entry.rewrite_path(path.partition("?")[0]) == operation.path:
                path_matches.append(Contract(operation, document, path_item))
            elif path_item[method].get("operationId") == operation.id:
                id_matches.append(Contract(operation, document, path_item))
    return path_matches or id_matches


def assert_matches_any(contracts, request, path):
    """Raise an error unless `request` satisfies at least one of `contracts`."""
    for contract in contracts[:-1]:
        with suppress(OpenAPIError, AssertionError):
            return contract.assert_matches(request, path)
    return contracts[-1].assert_matches(request, path)


class Contract:
    """The definition of `operation` in the vendor's `document`."""

    def __init__(self, operation, document, path_item):
        self._operation = operation
        self._document = document
        self._path_item = path_item
        self._definition = path_item[operation.method.lower()]

    def assert_matches(self, request, path):
        """Raise an error unless `request` is valid. `path` is its path without the API prefix."""
        self._validate_request(request, path)
        self._check_names(request)

    def get_example_response(self):
        """Return the example of the first successful JSON response, or None."""
        for status, response in self._definition.get("responses", {}).items():
            if not str(status).startswith("2"):
                continue
            for media_type, media in self._resolve_reference(response).get("content", {}).items():
                if "json" in media_type:
                    return self._parse_example(media)
        return None

    def _parse_example(self, media):
        first_named_example = next(iter(media.get("examples", {}).values()), None)
        example = media.get("example") or self._resolve_reference(first_named_example).get("value")
        if isinstance(example, dict) and "$ref" in example:
            example = self._resolve_reference(example).get("value")
        try:
            return json.loads(example) if isinstance(example, str) else example
        except ValueError:
            return None

    @property
    def _parameters(self):
        """The parameters of the path item, overridden by those of the operation."""
        parameters = {}
        for owner in (self._path_item, self._definition):
            for parameter in map(self._resolve_reference, owner.get("parameters", [])):
                parameters[parameter["in"], parameter["name"]] = parameter
        return list(parameters.values())

    def _validate_request(self, request, path):
        # openapi-core cannot match a path parameter that contains slashes, so the request is
        # validated under a synthetic path with one encoded segment per parameter.
        names = _PLACEHOLDER.findall(self._operation.path)
        pattern = "(.+?)".join(map(re.escape, _PLACEHOLDER.split(self._operation.path)[::2]))
        values = re.fullmatch(pattern, path).groups()
        # A path parameter that the overlay strips is part of the connection's base URL.
        parameters = [
            parameter
            for parameter in self._parameters
            if parameter["in"] != "path" or parameter["name"] in names
        ]
        definition = {
            **self._definition,
            "parameters": parameters,
            "security": [],
            "servers": [{"url": "/"}],
        }
        body = self._resolve_reference(definition.get("requestBody", {}))
        media_by_type = {
            name.partition(";")[0]: media for name, media in body.get("content", {}).items()
        }
        if body:
            definition["requestBody"] = {**body, "content": media_by_type}
        path_item = {request.method.lower(): definition}
        template = "/".join(["/op", *(f"{{{name}}}" for name in names)])
        document = {**self._document, "paths": {template: path_item}, "security": []}
        content_type = request.headers.get("content-type", "")
        if not request.body and media_by_type:
            content_type = next(iter(media_by_type))
        OpenAPI.from_dict(document, _CONFIG).validate_request(
            MockRequest(
                "http://127.0.0.1",
                request.method.lower(),
                "/".join(["/op", *(quote(unquote(value), safe="") for value in values)]),
                args=ImmutableMultiDict(parse_qsl(urlsplit(request.target).query, True)),
                headers=request.headers,
                data=request.body or None,
                content_type=content_type,
            )
        )

    def _check_names(self, request):
        """Reject unknown query parameters and body fields, which openapi-core accepts."""
        valid_names = {parameter["name"] for parameter in self._parameters}
        for name in request.query:
            assert {name, name.partition("[")[0]} & valid_names, f"unknown query parameter {name}"
        content = self._resolve_reference(self._definition.get("requestBody", {})).get(
            "content", {}
        )
        assert content or not request.body, (
            "the request has a body, but the operation declares none"
        )
        if "json" in (media_type := request.headers.get("content-type", "")):
            media = content.get(media_type) or next(iter(content.values()))
            self._check_fields(request.json, [media.get("schema", {})], "body")

    def _check_fields(self, value, schemas, field_path):
        schemas = [branch for schema in schemas for branch in self._list_branches(schema)]
        if isinstance(value, list):
            for item in value:
                self._check_fields(
                    item, [schema["items"] for schema in schemas if "items" in schema], field_path
                )
        elif isinstance(value, dict):
            property_maps = [schema["properties"] for schema in schemas if schema.get("properties")]
            allows_extra_fields = any(
                schema.get("additionalProperties", False) is not False for schema in schemas
            )
            for name, item in value.items():
                field_schemas = [
                    properties[name] for properties in property_maps if name in properties
                ]
                assert field_schemas or allows_extra_fields or not property_maps, (
                    f"unknown field {field_path}.{name}"
                )
                self._check_fields(item, field_schemas, f"{field_path}.{name}")

    def _list_branches(self, schema, max_depth=5):
        """Return `schema` and the schemas that it combines, down to `max_depth` levels."""
        schema = self._resolve_reference(schema)
        branches = [schema]
        if max_depth > 0:
            for keyword in ("allOf", "anyOf", "oneOf"):
                for subschema in schema.get(keyword, []):
                    branches += self._list_branches(subschema, max_depth - 1)
        return branches

    def _resolve_reference(self, node):
        while isinstance(node, dict) and "$ref" in node:
            keys, node = node["$ref"].split("/")[1:], self._document
            for key in keys:
                key = unquote(key).replace("~1", "/").replace("~0", "~")
                node = node[int(key) if isinstance(node, list) else key]
        return node if isinstance(node, dict) else {}
