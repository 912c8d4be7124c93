"""Builders for the operations in the tests of drafts."""

from toil_generator.documents.normalize import normalize_document
from toil_generator.scaffold.service import SourceDocument, list_entries

STRING, INTEGER, BOOLEAN = {"type": "string"}, {"type": "integer"}, {"type": "boolean"}


def build_object(required=(), /, **fields):
    return {"type": "object", "properties": fields, "required": list(required)}


def build_parameter(name, location="query", schema=STRING, **keys):
    return {"name": name, "in": location, "schema": schema, **keys}


def build_operation(*parameters, body=None, response=None, media_type="application/json", **keys):
    """Return an operation with `parameters`, and with the schemas `body` and `response`."""
    operation = {"parameters": list(parameters), **keys}
    if body:
        operation["requestBody"] = {"required": True, "content": {media_type: {"schema": body}}}
    if response:
        operation["responses"] = {"200": {"content": {"application/json": {"schema": response}}}}
    return operation


def build_entries(paths):
    """Return the catalogue entries of a document with `paths`."""
    api = normalize_document({"openapi": "3.1.0", "paths": paths}, "api.json")
    return list_entries([SourceDocument("api", "api.json", api)])
