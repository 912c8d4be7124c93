"""Reads a document's server URLs and authentication methods."""

import glob
import json
import re
from collections import Counter
from fnmatch import fnmatchcase
from typing import Any

from toil_generator.api.model import PATH_PARAMETER_PATTERN, ApiOperation
from toil_generator.documents.references import DocumentNode, ReferenceResolver

# A security scheme has no field for a prefix before the token, so vendors put it in a description.
_TOKEN_PREFIX_PATTERN = re.compile(
    r"\b(Token token=|(?:Api-?Token|Api-?Key|GenieKey|SSWS|Bearer|Bot|OAuth) "
    r"|(?<=[\"'`])[Tt]oken(?=[\"'`])|(?<=[\"'`:] )Token |(?<=[\"'`])[Tt]oken )"
)


def read_servers(document: DocumentNode) -> list[str]:
    """Return the server URLs of `document`. A server without a host is returned as a path."""
    if "swagger" in document.value:
        host, path = document.get_string("host"), document.get_string("basePath")
        schemes = document.get_strings("schemes")
        scheme = "http" if "http" in schemes and "https" not in schemes else "https"
        origin = host if "://" in host or not host else f"{scheme}://{host}"
        urls = [f"{origin.rstrip('/')}/{path.lstrip('/')}"]
    else:
        urls = list_server_urls(document)
    return [url.rstrip("/") for url in urls if url.rstrip("/")]


def list_server_urls(node: DocumentNode) -> list[str]:
    """Return the URLs in `servers` of `node`, which is a document, a path item or an operation."""
    urls = map(_expand_server_url, node.get_child("servers").list_items())
    return [url.rstrip("/") or "/" for url in urls if url]


def assign_operation_servers(
    document_urls: list[str], urls_by_operation: dict[ApiOperation, list[str]]
) -> list[str]:
    """Set `server` of each operation in `urls_by_operation` that the API's first server lacks.

    Return the API's servers: `document_urls`, or the most common URL if the document has none and
    every operation has its own.
    """
    if not document_urls and all(urls_by_operation.values()):
        url_counts = Counter(urls[0] for urls in urls_by_operation.values())
        document_urls = [url for url, _ in url_counts.most_common(1) if url != "/"]
    default_url = next(iter(document_urls), "/")
    for operation, urls in urls_by_operation.items():
        if urls and not any(_matches_server_url(url, default_url) for url in urls):
            operation.server = urls[0]
    return document_urls


def _matches_server_url(template: str, url: str) -> bool:
    """Return whether `url` is `template`, with any value for each `{name}` in it."""
    literals = PATH_PARAMETER_PATTERN.split(template)[::2]
    return url.count("/") == template.count("/") and fnmatchcase(
        url, "*".join(map(glob.escape, literals))
    )


def read_auth_methods(document: DocumentNode, resolver: ReferenceResolver) -> list[Any]:
    """Return the distinct security schemes of `document` as values of an overlay's `auth`.

    `resolver` resolves the schemes that are references.
    """
    schemes = [
        *document.get_child("components").get_child("securitySchemes").list_entries(),
        *document.get_child("securityDefinitions").list_entries(),
    ]
    methods = [
        _convert_security_scheme(title, resolver.resolve_node(scheme)) for title, scheme in schemes
    ]
    methods_by_json = {json.dumps(method): method for method in methods if method}
    return [methods_by_json[text] for text in sorted(methods_by_json)]


def _expand_server_url(server: DocumentNode) -> str:
    """Return the URL of `server`, with each `{name}` replaced by its default if it has one."""
    variables = server.get_child("variables")
    url = PATH_PARAMETER_PATTERN.sub(
        lambda match: variables.get_child(match[1]).get_string("default") or match[0],
        server.get_string("url"),
    )
    return f"https:{url}" if url.startswith("//") else url.strip()


def _convert_security_scheme(title: str, scheme: DocumentNode) -> Any:
    """Return the overlay's `auth` value for `scheme`, or None if toil does not support it."""
    scheme_type, http_scheme = scheme.get_string("type").lower(), scheme.get_string("scheme")
    name, location = scheme.get_string("name"), scheme.get_string("in")
    if "basic" in (scheme_type, http_scheme.lower()):
        return "basic"
    if scheme_type in ("oauth2", "openidconnect") or (
        scheme_type == "http" and http_scheme.lower() in ("bearer", "")
    ):
        return "bearer"
    if scheme_type == "http":
        return {"header": "Authorization", "prefix": f"{http_scheme} "}
    if scheme_type != "apikey" or not name or location not in ("header", "query", "cookie"):
        return None
    if name.lower() != "authorization":
        return {location: name}
    match = _TOKEN_PREFIX_PATTERN.search(scheme.get_string("description"))
    prefix = match[0].strip() if match else ""
    mentions_bearer = re.search("bearer|jwt", title + json.dumps(scheme.value), re.IGNORECASE)
    if prefix == "Bearer" or (mentions_bearer and not prefix):
        return "bearer"
    if not prefix:
        return {"header": "Authorization"}
    return {"header": "Authorization", "prefix": prefix if prefix.endswith("=") else f"{prefix} "}
