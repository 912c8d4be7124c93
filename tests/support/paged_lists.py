"""Builds OpenAPI descriptions of list operations, for the tests of paging inference."""

STRING, INTEGER, BOOLEAN = {"type": "string"}, {"type": "integer"}, {"type": "boolean"}


def build_object(**fields):
    return {"type": "object", "properties": fields}


def add_description(schema, description):
    return schema | {"description": description}


ROWS = {"type": "array", "items": build_object(id=STRING)}


def build_operation(query, response, body=None, headers=(), example=None, **keys):
    """Return an operation with the parameter schemas `query` and the `response` schema."""
    media = {"schema": response} | ({"example": example} if example else {})
    parameters = [
        {"name": name, "in": "query", "schema": schema}
        | {key: schema[key] for key in ("description", "style", "required") if key in schema}
        for name, schema in query.items()
    ]
    success = {"content": {"application/json": media}, "headers": {name: {} for name in headers}}
    operation = {"parameters": parameters, "responses": {"200": success}, **keys}
    if body:
        operation["requestBody"] = {"content": {"application/json": {"schema": body}}}
    return operation
