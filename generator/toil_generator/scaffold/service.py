"""Drafts an overlay's service settings: base URL, authentication, fixed query and `whoami`."""

import re
from dataclasses import dataclass
from itertools import takewhile
from typing import Any
from urllib.parse import urljoin, urlsplit

from toil_generator.api.model import Api
from toil_generator.compiler.catalogue import CatalogueEntry, DeploymentCatalogue
from toil_generator.compiler.services import get_supplied_keys, is_origin
from toil_generator.diagnostics import YamlMapping
from toil_generator.documents.loader import is_url
from toil_generator.overlay.documents import OverlayDocument
from toil_generator.scaffold.credentials import find_token_parameters
from toil_generator.text import split_words

# The rank of an API key such as `Sudo`, whose name does not suggest that it is a credential.
_NON_CREDENTIAL_RANK = 4
_CREDENTIAL_WORDS = {"authorization", "auth", "token", "key", "apikey", "secret"}
_CURRENT_USER_PATH_PATTERN = re.compile(
    r"/(users?/(me|current|self)|me|myself|whoami|user|current[-_]?user|account)/?$", re.IGNORECASE
)
# The response fields that can identify a user, in order of preference.
USER_NAME_FIELDS = (
    "login username userName user_name email emailAddress name display_name id".split()
)


@dataclass
class SourceDocument:
    """The `api` that was read from `source`, a file or URL, and is recorded under `name`."""

    name: str
    source: str
    api: Api

    @property
    def server_url(self) -> str:
        """The API's first server. It is only a path if the host is unknown."""
        url = next(iter(self.api.servers), "")
        return urljoin(self.source, url or "/").rstrip("/") if is_url(self.source) else url


def split_server_urls(documents: list[SourceDocument]) -> tuple[str, dict[str, str]]:
    """Return the base URL that `documents` share, and the remaining path of each, by name."""
    paths = {document.name: _get_url_path(document.server_url).split("/") for document in documents}
    columns = zip(*paths.values(), strict=False)
    shared_segments = [
        column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)
    ]
    urls = [document.server_url for document in documents]
    first_url = next(filter(is_url, urls), urls[0])
    origin = get_url_origin(first_url)
    prefixes = {
        name: "".join(f"/{segment}" for segment in segments[len(shared_segments) :])
        for name, segments in paths.items()
    }
    return origin + "/".join(shared_segments), prefixes


def list_entries(documents: list[SourceDocument]) -> list[CatalogueEntry]:
    """Return the operations of `documents`, with the paths that a drafted overlay gives them."""
    _, prefixes = split_server_urls(documents)
    catalogue = DeploymentCatalogue(
        [
            OverlayDocument(name, "", prefix, "", [], YamlMapping())
            for name, prefix in prefixes.items()
        ],
        {document.name: document.api for document in documents},
    )
    # If several documents have the same operation, its key refers to the first one.
    return [
        entry for entry in catalogue.entries if catalogue.entries_by_name[entry.key][0] is entry
    ]


def is_complete_url(url: str) -> bool:
    """Return whether `url` has a scheme and a host, and contains no `{placeholder}`."""
    try:
        return is_url(url) and "{" not in url and bool(urlsplit(url).hostname)
    except ValueError:
        return False


def draft_authentication(
    documents: list[SourceDocument], entries: list[CatalogueEntry]
) -> dict[str, Any]:
    """Return the `auth` and `tokenParameters` keys for `documents`, which define `entries`."""
    methods = [method for document in documents for method in document.api.auth]
    auth = _select_auth_methods(methods)
    key_names = [
        name
        for method in auth
        if isinstance(method, dict)
        for location, name in method.items()
        if location != "prefix" and name != "Authorization"
    ]
    targets = find_token_parameters(entries, key_names)
    parameter = next((target for target in targets if target.root != "body"), None)
    if parameter and not methods:
        location, _, name = parameter.root.partition(".")
        auth = [{location: name}]
    keys = {"auth": auth[0] if len(auth) == 1 else auth}
    supplied_keys = get_supplied_keys(keys)
    other_keys = [target.name for target in targets if target.top_level_key not in supplied_keys]
    return keys | {"tokenParameters": sorted(other_keys) or None}


def draft_origins(entries: list[CatalogueEntry], base_url: str) -> list[str]:
    """Return the origins of the separate servers of `entries`, other than that of `base_url`."""
    # Without a default host, any connection's token would go there, even a self-hosted server's.
    if not is_origin(get_url_origin(base_url)):
        return []
    origins = {get_url_origin(entry.operation.server) for entry in entries}
    return sorted(filter(is_origin, origins - {get_url_origin(base_url)}))


def get_url_origin(url: str) -> str:
    """Return `url` without its path. The result is empty if `url` is only a path."""
    return url.removesuffix(_get_url_path(url))


def _select_auth_methods(methods: list[Any]) -> list[Any]:
    """Return the best token method among a document's `methods`, and basic if that is declared."""
    token_methods = [method for method in methods if method != "basic"]
    # An API that has both `key` and `token` parameters uses the key as the application's id.
    selected = sorted(
        token_methods, key=lambda method: (_rank_auth_method(method), method == {"query": "key"})
    )[:1]
    if "basic" in methods:
        selected = [
            method for method in selected if _rank_auth_method(method) < _NON_CREDENTIAL_RANK
        ] + ["basic"]
    # Many documents omit the authentication that their API requires, so send any token.
    return selected or ["bearer", "none"]


def draft_fixed_query(
    documents: list[SourceDocument], entries: list[CatalogueEntry]
) -> dict[str, str]:
    """Return the `query` value: the version of `documents`, if most `entries` require it."""
    version_parameters = [
        parameter
        for entry in entries
        for parameter in entry.get_parameters("query")
        if parameter.required
        and split_words(parameter.name) == ("api", "version")
        and not parameter.schema.enum
    ]
    version = documents[0].api.version
    is_usually_required = len(version_parameters) * 2 > len(entries)
    return {version_parameters[0].name: version} if version and is_usually_required else {}


def draft_whoami(entries: list[CatalogueEntry], supplied_keys: set[str]) -> dict[str, str] | None:
    """Return the `whoami` value, if one of `entries` returns the current user.

    The operation may require no parameter other than those in `supplied_keys`.
    """
    candidates = [
        entry
        for entry in entries
        if entry.operation.method == "GET"
        and entry.effect == "read"
        and _CURRENT_USER_PATH_PATTERN.search(entry.path)
        and not (entry.operation.body or entry.operation.broken_references)
        and supplied_keys.issuperset(
            parameter.key for parameter in entry.operation.parameters if parameter.required
        )
    ]
    # `/user` and `/account` might look up another user, so try them last.
    for entry in sorted(
        candidates, key=lambda entry: (entry.path.endswith(("user", "account")), len(entry.path))
    ):
        fields = entry.types.flatten_schema(entry.operation.response_schema).fields
        if field_name := next((name for name in USER_NAME_FIELDS if name in fields), None):
            return {"operation": entry.key, "take": field_name}
    return None


def _get_url_path(url: str) -> str:
    # `urlsplit` cannot parse server URLs that contain placeholders or lack a scheme.
    return re.sub(r"^[^/]*://[^/]*|^[^/]+", "", url)


def _rank_auth_method(method: Any) -> int:
    """Rank `method`, best first: a long-lived key in a header, then OAuth, then a key elsewhere."""
    if method == "bearer":
        return 2
    if method.get("header") == "Authorization":
        return 1 if method.get("prefix", "").lower().startswith(("token", "api")) else 3
    is_credential = _CREDENTIAL_WORDS.intersection(split_words(next(iter(method.values()))))
    if "header" in method:
        return 0 if is_credential else _NON_CREDENTIAL_RANK
    return 3 if is_credential else _NON_CREDENTIAL_RANK + 1
