"""The public interface for handlers and hooks, which docs/extending.md describes.

A name is imported on first use, so that loading an area does not load the HTTP client.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from toil._internal.durations import parse_duration
    from toil._internal.files import expand_user_path, parse_json_object, read_text
    from toil._internal.hunks import format_hunks
    from toil._internal.json_codec import parse_json, to_text
    from toil._internal.naming import format_command_name, format_input_name
    from toil._internal.rows import (
        InMemoryRows,
        PagedRows,
        Position,
        RowPage,
        to_paged_rows,
        verify_if_empty,
    )
    from toil._internal.text_stream import TextStream, iter_blocks
    from toil.clients.error_mapping import build_auth_error, extract_error_text
    from toil.clients.http.bodies import FORM, JSON, JSON_PATCH, MERGE_PATCH, MULTIPART
    from toil.clients.http.client import HttpClient
    from toil.clients.pagination import MAX_PAGES
    from toil.clients.parameters import render_path
    from toil.clients.polling import UnfinishedTaskError, poll_task
    from toil.clients.redaction import REDACTION_MASK
    from toil.clients.response_rules import RuleMatch
    from toil.clients.response_validation import UnexpectedResponseError
    from toil.clients.streaming_client import create_streaming_client
    from toil.clients.unusable_response import UnsentResponse
    from toil.clients.write_policy import WritePolicy
    from toil.config.connection import Connection
    from toil.config.credential_store import read_external_secret
    from toil.config.git import Remote
    from toil.core.call import Call
    from toil.core.inputs import Inputs, validate_input
    from toil.core.partial_writes import build_partial_write_error
    from toil.core.remote_inputs import get_remote_path
    from toil.core.values import encode_json_document
    from toil.errors import (
        MAX_SUGGESTED_CHOICES,
        InvalidInputError,
        ToilError,
        format_suggestion,
        to_toil_error,
    )
    from toil.registry.area import Area
    from toil.registry.empty_values import is_empty
    from toil.registry.expressions import FUNCTIONS, build_quote_function, get_current_time
    from toil.registry.hooks import ImportedConnection
    from toil.registry.model import (
        DEFAULT_DEPLOYMENT,
        AreaInfo,
        Auth,
        Command,
        Input,
        Poll,
        ResponseRule,
        Route,
        Service,
        Slices,
    )
    from toil.results.slices import Slicer
    from toil.runtime import Client, Download, Paging, Request, Rows, Upload

__all__ = [
    "DEFAULT_DEPLOYMENT",
    "FORM",
    "FUNCTIONS",
    "JSON",
    "JSON_PATCH",
    "MAX_PAGES",
    "MAX_SUGGESTED_CHOICES",
    "MERGE_PATCH",
    "MULTIPART",
    "REDACTION_MASK",
    "Area",
    "AreaInfo",
    "Auth",
    "Call",
    "Client",
    "Command",
    "Connection",
    "Download",
    "HttpClient",
    "ImportedConnection",
    "InMemoryRows",
    "Input",
    "Inputs",
    "InvalidInputError",
    "PagedRows",
    "Paging",
    "Poll",
    "Position",
    "Remote",
    "Request",
    "ResponseRule",
    "Route",
    "RowPage",
    "Rows",
    "RuleMatch",
    "Service",
    "Slicer",
    "Slices",
    "TextStream",
    "ToilError",
    "UnexpectedResponseError",
    "UnfinishedTaskError",
    "UnsentResponse",
    "Upload",
    "WritePolicy",
    "build_auth_error",
    "build_partial_write_error",
    "build_quote_function",
    "create_streaming_client",
    "encode_json_document",
    "expand_user_path",
    "extract_error_text",
    "format_command_name",
    "format_hunks",
    "format_input_name",
    "format_suggestion",
    "get_current_time",
    "get_remote_path",
    "is_empty",
    "iter_blocks",
    "parse_duration",
    "parse_json",
    "parse_json_object",
    "poll_task",
    "read_external_secret",
    "read_text",
    "render_path",
    "to_paged_rows",
    "to_text",
    "to_toil_error",
    "validate_input",
    "verify_if_empty",
]

_NAMES_BY_MODULE = {
    "toil._internal.durations": ["parse_duration"],
    "toil.registry.expressions": ["FUNCTIONS", "build_quote_function", "get_current_time"],
    "toil._internal.files": ["expand_user_path", "parse_json_object", "read_text"],
    "toil._internal.hunks": ["format_hunks"],
    "toil._internal.json_codec": ["parse_json", "to_text"],
    "toil._internal.naming": ["format_command_name", "format_input_name"],
    "toil._internal.rows": [
        "InMemoryRows",
        "PagedRows",
        "Position",
        "RowPage",
        "to_paged_rows",
        "verify_if_empty",
    ],
    "toil._internal.text_stream": ["TextStream", "iter_blocks"],
    "toil.clients.error_mapping": ["build_auth_error", "extract_error_text"],
    "toil.clients.http.bodies": ["FORM", "JSON", "JSON_PATCH", "MERGE_PATCH", "MULTIPART"],
    "toil.clients.http.client": ["HttpClient"],
    "toil.clients.pagination": ["MAX_PAGES"],
    "toil.clients.parameters": ["render_path"],
    "toil.clients.polling": ["UnfinishedTaskError", "poll_task"],
    "toil.clients.redaction": ["REDACTION_MASK"],
    "toil.clients.response_rules": ["RuleMatch"],
    "toil.clients.response_validation": ["UnexpectedResponseError"],
    "toil.clients.streaming_client": ["create_streaming_client"],
    "toil.clients.unusable_response": ["UnsentResponse"],
    "toil.clients.write_policy": ["WritePolicy"],
    "toil.config.connection": ["Connection"],
    "toil.config.credential_store": ["read_external_secret"],
    "toil.config.git": ["Remote"],
    "toil.core.call": ["Call"],
    "toil.core.inputs": ["Inputs", "validate_input"],
    "toil.core.partial_writes": ["build_partial_write_error"],
    "toil.core.remote_inputs": ["get_remote_path"],
    "toil.core.values": ["encode_json_document"],
    "toil.errors": [
        "InvalidInputError",
        "MAX_SUGGESTED_CHOICES",
        "ToilError",
        "format_suggestion",
        "to_toil_error",
    ],
    "toil.registry.area": ["Area"],
    "toil.registry.empty_values": ["is_empty"],
    "toil.registry.hooks": ["ImportedConnection"],
    "toil.registry.model": [
        "AreaInfo",
        "Auth",
        "Command",
        "DEFAULT_DEPLOYMENT",
        "Input",
        "Poll",
        "ResponseRule",
        "Route",
        "Service",
        "Slices",
    ],
    "toil.results.slices": ["Slicer"],
    "toil.runtime": ["Client", "Download", "Paging", "Request", "Rows", "Upload"],
}
_MODULES_BY_NAME = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES_BY_NAME:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(_MODULES_BY_NAME[name]), name)
