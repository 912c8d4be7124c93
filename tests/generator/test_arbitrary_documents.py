"""For any document, the drafted overlay compiles and the document's text never becomes code."""

import ast

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from toil_generator.api import record
from toil_generator.compiler.area import compile_area
from toil_generator.diagnostics import Diagnostics
from toil_generator.documents.normalize import normalize_document
from toil_generator.overlay.loader import load_overlay
from toil_generator.render.client import render_client_files
from toil_generator.scaffold.filters import OperationFilter
from toil_generator.scaffold.overlay import draft_overlay
from toil_generator.scaffold.service import SourceDocument

EDGE_CASE_NAMES = [
    *("body", "Body", "bodyFile", "limit", "query", "class", "self", "client", "url", "models"),
    *("cache", "noCache", "no_cache", "a.b", "a", "path.a", "$top", "top", "+1", "-1", "名", "l"),
    *("clear", "file", "null", "<<", "__x", 'a"b', "a\nb", "a\\", "a: b", "#", "x" * 80, "page"),
]
names = st.sampled_from(EDGE_CASE_NAMES) | st.text(min_size=1, max_size=4)
leaf_schemas = st.fixed_dictionaries(
    {},
    optional={
        "type": st.sampled_from(["string", "integer", "number", "boolean", "array", "object", "x"])
        | st.just(["string", "integer", "null"]),
        "enum": st.lists(names | st.integers(-2, 2) | st.none() | st.booleans(), max_size=3),
        "format": st.sampled_from(["binary", "date"]),
        "description": st.text(max_size=6),
        "example": names,
        "nullable": st.booleans(),
        "readOnly": st.booleans(),
        "minimum": st.integers(-3, 3),
        "maximum": st.integers(-3, 3),
    },
) | st.sampled_from([{"$ref": "#/components/schemas/S"}, True, None])
schemas = st.recursive(
    leaf_schemas,
    lambda children: (
        st.fixed_dictionaries(
            {"properties": st.dictionaries(names, children, max_size=4)},
            optional={
                "required": st.lists(names, max_size=9),
                "additionalProperties": st.booleans(),
            },
        )
        | st.dictionaries(
            st.sampled_from(["oneOf", "allOf"]), st.lists(children, max_size=2), max_size=2
        )
        | st.fixed_dictionaries({"items": children})
    ),
    max_leaves=6,
)
media_types = st.sampled_from(["application/json", "multipart/form-data", "text/csv", "image/png"])
contents = st.fixed_dictionaries(
    {
        "content": st.dictionaries(
            media_types, st.fixed_dictionaries({"schema": schemas}), max_size=2
        )
    },
    optional={"required": st.booleans()},
)
locations = st.sampled_from(["path", "query", "header", "cookie"])
parameter_fields = {"name": names, "in": locations, "schema": schemas, "required": st.booleans()}
operations = st.fixed_dictionaries(
    {"parameters": st.lists(st.fixed_dictionaries(parameter_fields), max_size=4)},
    optional={
        "operationId": names,
        "summary": st.text(max_size=6),
        "requestBody": contents,
        "responses": st.fixed_dictionaries({"200": contents}),
    },
)
paths = st.lists(names | names.map("{{{}}}".format), max_size=3).map(
    lambda segments: "/" + "/".join(segments)
)
path_items = st.dictionaries(st.sampled_from(["get", "post", "patch"]), operations, min_size=1)


@settings(max_examples=150, suppress_health_check=list(HealthCheck))
@given(st.dictionaries(paths, path_items, min_size=1, max_size=2), schemas)
def test_every_operation_becomes_a_command(tmp_path, document_paths, schema):
    components = {"schemas": {"S": schema or {}}}
    api = normalize_document(
        {"openapi": "3.1.0", "paths": document_paths, "components": components}, "api.json"
    )
    text = draft_overlay(
        "harbour", [SourceDocument("api", "api.json", api)], OperationFilter(), tmp_path
    )
    diagnostics = Diagnostics("overlay.yaml")
    apis = {"api": record.load_record(record.dump_record(api), "api")}
    area = compile_area(load_overlay(text, diagnostics), apis, diagnostics)
    assert len(area.commands) == sum(map(len, document_paths.values()))
    for name, code in render_client_files(area.client_packages["default"]).items():
        compile(code, name, "exec")
        calls = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call)]
        called_names = {ast.unparse(call.func).partition(".")[0] for call in calls}
        assert called_names <= {"client", "Request", "Paging", "TypedDict"}
