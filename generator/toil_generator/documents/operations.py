"""Converts a document's operations to the API model."""

from toil_generator.api.model import PARAMETER_LOCATIONS, ApiOperation, Parameter, RequestBody
from toil_generator.api.schemas import TypeSchema
from toil_generator.documents import media_types, swagger
from toil_generator.documents.paths import PathTemplate, parse_path_template
from toil_generator.documents.references import DocumentNode, ReferenceResolver
from toil_generator.documents.schemas import SchemaReader
from toil_generator.text import extract_first_sentence

# The HTTP client sets these headers.
_IGNORED_HEADERS = ("accept", "authorization", "content-length", "content-type", "host")
_LOCATIONS_BY_LOWERCASE = {
    location.lower(): location for location in (*PARAMETER_LOCATIONS, "body", "formData")
}
# Each of these keys marks a path parameter whose value may contain slashes.
_MULTI_SEGMENT_KEYS = ("x-multi-segment", "x-ms-skip-url-encoding", "allowReserved")
_DELIMITED_STYLES = ("spaceDelimited", "pipeDelimited", "tabDelimited")


class OperationReader:
    """Reads the operations of `document`, resolving references with `resolver`.

    Summaries and descriptions are omitted unless `include_prose` is true. Named schemas
    accumulate in `schema_reader`, and messages about ignored parameters in `warnings`.
    """

    def __init__(
        self, document: DocumentNode, resolver: ReferenceResolver, include_prose: bool
    ) -> None:
        self._document = document
        self._resolver = resolver
        self._include_prose = include_prose
        self.schema_reader = SchemaReader(resolver, include_prose)
        self._types = self.schema_reader.types
        self.warnings: list[str] = []

    def read_operation(
        self, method: str, raw_path: str, path_item: DocumentNode, node: DocumentNode
    ) -> ApiOperation:
        """Convert `node`, the operation under `method` in the `path_item` at `raw_path`."""
        broken_references: list[str] = []
        parameter_nodes = [
            self._normalize_location(
                self._resolve_node(child, broken_references), f"{method.upper()} {raw_path}"
            )
            for parent in (path_item, node)
            for child in parent.get_child("parameters").list_items()
        ]
        # An operation's parameter overrides a path item's with the same location and name.
        declared = {
            (child.get_string("in"), child.get_string("name")): child
            for child in parameter_nodes
            if child is not None
        }
        template = parse_path_template(
            raw_path, {name for location, name in declared if location == "path"}
        )
        request = self._resolve_node(node.get_child("requestBody"), broken_references)
        if request.value is None:
            request = swagger.build_request_body(
                list(declared.values()), self._get_inherited_strings(node, "consumes")
            )
        summary = extract_first_sentence(node.get_value("summary"))
        summary = summary or extract_first_sentence(node.get_value("description"))
        operation = ApiOperation(
            method.upper(),
            template.path,
            template.variant,
            id=node.get_string("operationId"),
            tags=sorted(set(node.get_strings("tags"))),
            summary=summary if self._include_prose else "",
            deprecated=node.get_value("deprecated") is True,
            parameters=self._read_parameters(declared, template),
            body=self._read_body(request, broken_references),
            broken_references=broken_references,
            description=self._read_description(node),
        )
        if body := operation.body:
            body.is_placeholder = self._is_placeholder_body(operation.method, body, request)
        for parameter in operation.parameters:
            operation.broken_references += self._find_broken_references(parameter.schema, set())
        self._read_responses(operation, node)
        return operation

    def _resolve_node(self, node: DocumentNode, broken_references: list[str]) -> DocumentNode:
        """Resolve `node`. If that fails, append the failed reference to `broken_references`."""
        resolved = self._resolver.resolve_node(node)
        if resolved.value is None and node.get_value("$ref"):
            broken_references.append(self._resolver.broken_references[-1])
        return resolved

    def _normalize_location(self, node: DocumentNode, label: str) -> DocumentNode | None:
        """Return the parameter `node` with a canonical `in`, or None if it is unusable."""
        location = _LOCATIONS_BY_LOWERCASE.get(node.get_string("in").strip().lower())
        name = node.get_string("name")
        if location and (name or location == "body"):
            return DocumentNode(node.value | {"in": location}, node.file)
        if node.value:
            self.warnings.append(f"The parameter `{name}` of {label} lacks a valid `in` or a name.")
        return None

    def _find_broken_references(
        self, schema: TypeSchema, seen: set[str], include_fields: bool = False
    ) -> list[str]:
        """Return the broken references that leave the input described by `schema` untyped.

        With `include_fields`, the top-level fields of `schema` count as inputs too.
        """
        references_by_schema = self.schema_reader.broken_references
        references = [references_by_schema[schema]] if schema in references_by_schema else []
        if not references_by_schema or schema.ref in seen:
            return references
        parts = [*schema.all_of, *schema.any_of]
        if schema.ref:
            seen.add(schema.ref)
            parts.append(self._types.named_schemas[schema.ref])
        for part in parts:
            references += self._find_broken_references(part, seen, include_fields)
        fields = schema.fields.values() if include_fields else ()
        for child in filter(None, [schema.items, *fields]):
            references += self._find_broken_references(child, seen)
        return references

    def _get_inherited_strings(self, node: DocumentNode, key: str) -> list[str]:
        return node.get_strings(key) or self._document.get_strings(key)

    def _read_parameters(
        self, declared: dict[tuple[str, str], DocumentNode], template: PathTemplate
    ) -> list[Parameter]:
        """Return the path parameters in path order, then the others by location and name."""
        path_parameters = []
        for name in template.parameter_names:
            node = declared.get(("path", name), DocumentNode({}))
            parameter = self._read_parameter("path", name, node)
            parameter.required = True
            if name in template.multi_segment_names or any(
                node.get_value(key) is True for key in _MULTI_SEGMENT_KEYS
            ):
                parameter.style = "segments"
            path_parameters.append(parameter)
        other_parameters = {
            (location, name): self._read_parameter(location, name, node)
            for (location, name), node in declared.items()
            if location in ("query", "header", "cookie")
            if not (location == "header" and name.lower() in _IGNORED_HEADERS)
        }
        for name, value in template.fixed_query.items():
            other_parameters["query", name] = Parameter(
                "query", name, TypeSchema("string", enum=[value]), required=True
            )
        return path_parameters + sorted(
            other_parameters.values(),
            key=lambda parameter: (PARAMETER_LOCATIONS.index(parameter.location), parameter.name),
        )

    def _read_parameter(self, location: str, name: str, node: DocumentNode) -> Parameter:
        node = swagger.convert_parameter(node)
        content = node.get_child("content").list_entries()
        media_type, schema_parent = content[0] if content else ("", node)
        schema = self.schema_reader.read_schema(schema_parent.get_child("schema"))
        schema.help = self.schema_reader.read_help(node) or schema.help
        schema.example = node.value.get("example", schema.example)
        if content:
            # A string with a JSON media type is plain text or already JSON, so it is not quoted.
            is_string = self._types.flatten_schema(schema).type == "string"
            is_json = media_types.is_json(media_types.strip_parameters(media_type))
            style = "json" if is_json and not is_string else ""
        else:
            style = self._read_style(
                node, schema, "form" if location in ("query", "cookie") else "simple"
            )
        required = node.get_value("required") in (True, "true")
        return Parameter(location, name, schema, required, style, self._read_description(node))

    def _read_description(self, node: DocumentNode) -> str:
        return node.get_string("description") if self._include_prose else ""

    def _read_style(self, node: DocumentNode, schema: TypeSchema, default_style: str) -> str:
        """Return the `toil.runtime.Style` of `node`, or an empty string for the default.

        A trailing `*` means `explode: true`.
        """
        style = node.get_string("style") or default_style
        explode = node.get_value("explode")
        explode = explode if isinstance(explode, bool) else style == "form"
        suffix = "*" if explode else ""
        if style in ("label", "matrix"):
            return style + suffix
        if self._types.flatten_schema(schema).type not in ("array", "object", ""):
            return ""
        if style == "deepObject" or (style in _DELIMITED_STYLES and not explode):
            return style
        return "" if default_style + suffix in ("form*", "simple") else default_style + suffix

    def _read_body(self, request: DocumentNode, broken_references: list[str]) -> RequestBody | None:
        content = _index_by_media_type(request)
        if not content:
            return None
        media_type = next(iter(content))
        schema = self.schema_reader.read_schema(content[media_type].get_child("schema"))
        broken_references += self._find_broken_references(schema, set(), include_fields=True)
        flat = self._types.flatten_schema(schema)
        json_patch_schema = TypeSchema("array", items=TypeSchema("object"))
        if media_type == media_types.JSON_PATCH and flat.type != "array":
            schema = json_patch_schema
        elif media_types.JSON_PATCH in content and flat.type != "array":
            # Some frameworks list JSON Patch on every body, with the schema of the other types.
            declared_patch_schema = self._types.flatten_schema(
                self.schema_reader.read_schema(content[media_types.JSON_PATCH].get_child("schema"))
            )
            if media_types.MERGE_PATCH in content or declared_patch_schema.type == "array":
                schema = TypeSchema(any_of=[json_patch_schema, schema])
        elif media_type == media_types.MULTIPART and not flat.fields:
            file_schema = TypeSchema("string", format="binary")
            schema = TypeSchema("object", fields={"file": file_schema}, values=TypeSchema())
        elif not (
            media_types.is_json(media_type)
            or media_type in (media_types.FORM, media_types.MULTIPART)
        ):
            schema = TypeSchema(
                "string", format="" if media_types.is_text(media_type) else "binary"
            )
        styles = {
            name: style
            for name, encoding in content[media_type].get_child("encoding").list_entries()
            if (style := self._read_style(encoding, flat.fields.get(name, TypeSchema()), "form"))
        }
        required = request.get_value("required")
        if not isinstance(required, bool):
            # Vendors often omit `required`, so infer it from the body's required fields.
            required = not self._types.get_writable_fields(schema).keys().isdisjoint(flat.required)
        return RequestBody(sorted(content), schema, required, styles)

    def _is_placeholder_body(self, method: str, body: RequestBody, request: DocumentNode) -> bool:
        """Return whether `body`, read from the `request` of a `method`, can contain no field."""
        flat = self._types.flatten_schema(body.schema)
        if flat.type not in ("object", "") or flat.fields or flat.values or flat.any_of:
            return False
        content = next(iter(_index_by_media_type(request).values()))
        schema_node = self._resolver.resolve_node(content.get_child("schema"))
        is_closed = schema_node.get_value("additionalProperties") is False
        is_bodiless_method = method in ("GET", "HEAD", "DELETE")
        if body.media_types == [media_types.FORM]:
            return is_closed or is_bodiless_method
        return is_closed and is_bodiless_method

    def _read_responses(self, operation: ApiOperation, node: DocumentNode) -> None:
        """Set the response attributes of `operation` from the success responses of `node`."""
        responses = dict(node.get_child("responses").list_entries())
        statuses = [status for status in responses if status.startswith("2")]
        if not statuses and operation.method == "GET" and {"302", "303", "307"} & set(responses):
            operation.returns = "file"  # A GET that only redirects is a download.
            return
        produces = self._get_inherited_strings(node, "produces")
        contents: list[tuple[str, dict[str, DocumentNode]]] = []
        for status in statuses or [status for status in responses if status == "default"]:
            response = swagger.convert_response(
                self._resolver.resolve_node(responses[status]), produces
            )
            if not contents:
                operation.response_headers += [
                    name for name, _ in response.get_child("headers").list_entries()
                ]
            content = _index_by_media_type(response)
            if content and status != "204" and operation.method != "HEAD":
                contents.append((status, content))
            elif status.isdecimal():
                operation.empty_statuses = sorted([*operation.empty_statuses, int(status)])
        if contents:
            self._read_response_content(operation, *contents[0])

    def _read_response_content(
        self, operation: ApiOperation, status: str, content: dict[str, DocumentNode]
    ) -> None:
        media_type = next(iter(content))
        schema = self.schema_reader.read_schema(content[media_type].get_child("schema"))
        is_binary = self._types.flatten_schema(schema).format == "binary"
        if media_types.is_json(media_type) and not is_binary:
            operation.response_schema = schema
            operation.response_example = self._read_example(content[media_type])
            return
        operation.response_media_types = sorted(content)
        if media_types.is_text(media_type):
            operation.returns = "text"
        elif operation.method == "GET" or is_binary or status == "200":
            operation.returns = "file"

    def _read_example(self, media: DocumentNode) -> object:
        """Return the `example` of the media type object `media`, or the first of its `examples`."""
        for _, example in media.get_child("examples").list_entries():
            return self._resolver.resolve_node(example).get_value("value")
        return media.get_value("example")


def _index_by_media_type(node: DocumentNode) -> dict[str, DocumentNode]:
    """Return the content of the request or response `node` by media type, preferred type first."""
    content: dict[str, DocumentNode] = {}
    for name, child in node.get_child("content").list_entries():
        content.setdefault(media_types.strip_parameters(name) or media_types.JSON, child)
    return {name: content[name] for name in sorted(content, key=media_types.get_preference_key)}
