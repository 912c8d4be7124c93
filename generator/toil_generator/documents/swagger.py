"""Converts Swagger 2.0 parameters, request bodies and responses to their OpenAPI 3 form."""

from typing import Any

from toil_generator.documents.media_types import FORM, JSON, MULTIPART, strip_parameters
from toil_generator.documents.references import DocumentNode

_COLLECTION_FORMAT_STYLES = {
    "ssv": "spaceDelimited",
    "tsv": "tabDelimited",
    "pipes": "pipeDelimited",
}


def convert_parameter(node: DocumentNode) -> DocumentNode:
    """Move the inline type of the parameter `node` into a `schema`, unless it already has one."""
    if "schema" in node.value or "content" in node.value:
        return node
    schema = {
        key: value for key, value in node.value.items() if key not in ("required", "description")
    }
    style = {} if "style" in node.value else _convert_collection_format(node)
    return DocumentNode({**node.value, "schema": {"type": "string"} | schema, **style}, node.file)


def build_request_body(parameters: list[DocumentNode], consumes: list[str]) -> DocumentNode:
    """Build a request body from the `body` or `formData` entries of `parameters`.

    `consumes` lists the operation's media types. The result's value is None if there is no body.
    """
    consumes = [strip_parameters(media_type) for media_type in consumes]
    form_types = [media_type for media_type in consumes if media_type in (FORM, MULTIPART)]
    for parameter in parameters:
        if parameter.get_value("in") == "body":
            other_types = [media_type for media_type in consumes if media_type not in form_types]
            content = {
                media_type: {"schema": parameter.get_value("schema")}
                for media_type in other_types or form_types or [JSON]
            }
            return DocumentNode({**parameter.value, "content": content}, parameter.file)
    fields = {
        parameter.get_string("name"): convert_parameter(parameter)
        for parameter in parameters
        if parameter.get_value("in") == "formData"
    }
    if not fields:
        return DocumentNode(None)
    if any(
        "file" in (field.get_value("type"), field.get_child("items").get_value("type"))
        for field in fields.values()
    ):
        form_types = [MULTIPART]
    properties = {
        name: {**(field.get_value("schema") or {}), "description": field.get_value("description")}
        for name, field in fields.items()
    }
    required = [name for name, field in fields.items() if field.get_value("required") is True]
    form = {
        "schema": {"type": "object", "properties": properties, "required": required},
        "encoding": {name: field.value for name, field in fields.items()},
    }
    return DocumentNode({"content": dict.fromkeys(form_types or [FORM], form)})


def convert_response(node: DocumentNode, produces: list[str]) -> DocumentNode:
    """Add `content` to the response `node`, with its `schema` for each type in `produces`."""
    if not isinstance(node.value, dict) or "content" in node.value:
        return node
    # A JSON response without a schema has no body, but a download does not need a schema.
    may_be_json = not produces or any("json" in media_type for media_type in produces)
    if "schema" not in node.value and may_be_json:
        return node
    content = {name: {"schema": node.get_value("schema")} for name in produces or [JSON]}
    return DocumentNode({**node.value, "content": content}, node.file)


def _convert_collection_format(node: DocumentNode) -> dict[str, Any]:
    if node.get_value("type") != "array":
        return {}
    collection_format = node.get_string("collectionFormat")
    default_style = "form" if node.get_value("in") in ("query", "formData") else "simple"
    return {
        "style": _COLLECTION_FORMAT_STYLES.get(collection_format, default_style),
        "explode": collection_format == "multi",
    }
