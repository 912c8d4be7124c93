"""Converts a parsed Swagger 2.0 or OpenAPI 3 document to the API model."""

from collections import Counter
from pathlib import Path
from typing import Any

from toil_generator.api.model import Api, ApiOperation
from toil_generator.diagnostics import GeneratorError
from toil_generator.documents.loader import is_url
from toil_generator.documents.operations import OperationReader
from toil_generator.documents.references import DocumentNode, ReferenceResolver
from toil_generator.documents.servers import (
    assign_operation_servers,
    list_server_urls,
    read_auth_methods,
    read_servers,
)
from toil_generator.text import extract_first_sentence

HTTP_METHODS = ("get", "head", "options", "post", "patch", "put", "delete", "trace", "query")


def normalize_document(content: Any, source: str, include_prose: bool = True) -> Api:
    """Convert the parsed document `content`, which was read from the file or URL `source`.

    Summaries and descriptions are omitted unless `include_prose` is true.
    """
    document = DocumentNode(content)
    if not (
        document.get_string("openapi").startswith("3")
        or document.get_string("swagger").startswith("2")
    ):
        raise GeneratorError(
            f"{source}: Not an OpenAPI document: it has neither `openapi: 3.x` nor `swagger: 2.0`."
        )
    resolver = ReferenceResolver(content, None if is_url(source) else Path(source))
    reader = OperationReader(document, resolver, include_prose)
    server_urls: dict[ApiOperation, list[str]] = {}
    for section in ("paths", "x-ms-paths"):
        for raw_path, node in resolver.resolve_node(document.get_child(section)).list_entries():
            if raw_path.startswith("x-"):
                continue
            path_item = resolver.resolve_node(node)
            if path_item.value is None and node.value is not None:
                raise GeneratorError(
                    f"{source}: {describe_broken_reference(raw_path, node.get_string('$ref'))}"
                )
            nodes_by_method = {
                method: resolver.resolve_node(child)
                for method, child in path_item.list_entries()
                if method.lower() in HTTP_METHODS and isinstance(child.value, dict)
            }
            for method, child in nodes_by_method.items():
                operation = reader.read_operation(method, raw_path, path_item, child)
                operation.has_sibling_methods = len(nodes_by_method) > 1
                server_urls[operation] = list_server_urls(child) or list_server_urls(path_item)
    operations = list(server_urls)
    if not operations:
        raise GeneratorError(f"{source}: Has no operations under `paths`.")
    warnings = reader.warnings + [
        f"The reference `{reference}` cannot be resolved, so its value has no type."
        for reference in sorted(set(resolver.broken_references))
    ]
    return Api(
        _disambiguate_operations(operations),
        reader.schema_reader.types,
        assign_operation_servers(read_servers(document), server_urls),
        read_auth_methods(document, resolver),
        prose=include_prose,
        title=extract_first_sentence(document.get_child("info").get_value("title"), 80),
        version=document.get_child("info").get_string("version"),
        warnings=[f"{source}: {warning}" for warning in warnings],
    )


def describe_broken_reference(label: str, reference: str) -> str:
    """Return the error for the path or operation `label`, whose `reference` is unresolvable."""
    return (
        f"{label} needs `{reference}`, which cannot be resolved. "
        "References are resolved only within the document and to files in its directory."
    )


def _disambiguate_operations(operations: list[ApiOperation]) -> list[ApiOperation]:
    """Number the variants of `operations` whose keys are equal, and return them all sorted."""
    key_counts: Counter[str] = Counter()
    for operation in operations:
        key_counts[operation.key] += 1
        if key_counts[operation.key] > 1:
            operation.variant += f"#{key_counts[operation.key]}"
    return sorted(
        operations,
        key=lambda operation: (
            operation.path,
            operation.variant,
            HTTP_METHODS.index(operation.method.lower()),
        ),
    )
