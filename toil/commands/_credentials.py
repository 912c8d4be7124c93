"""Reads, tests, stores and deletes the secrets of a connection, for `connections`."""

import getpass
import os
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from toil._internal import files
from toil._internal.naming import format_input_name
from toil.commands._probe import create_probe_call, probe_connection
from toil.config import credential_store
from toil.config.connection import Connection
from toil.config.connection_loader import read_env_headers
from toil.config.headers import SecretValue, is_secret_header, merge_headers, validate_headers
from toil.core.call import Call
from toil.errors import InvalidInputError, ToilError


def authenticate_and_save(
    call: Call,
    connection: Connection,
    save_entry: Callable[[dict[str, Any]], None],
    imported_token: str = "",
) -> dict[str, Any]:
    """Read the secrets for `connection` as `call` specifies, test them, and store them.

    `save_entry` then receives the connection's entry for the config file. If any step fails,
    nothing remains stored. Return the status row of the test. With an `imported_token`, or a new
    `clientKey` in `connection`, there is no prompt for a token.
    """
    service = connection.service
    if connection.has_base_url or (service.needs_token and not service.is_stdio_server):
        _ = connection.origin, connection.proxy  # These reject an invalid URL before the prompt.
    connection.validate_keys()
    headers = _parse_header_flags(call, connection)
    stdin_lines = _read_stdin_lines(call)
    # A token in an environment variable is not stored, so this works without a credential store.
    token = environment_token = _get_environment_token(call, connection)
    imported_key = None if connection.is_saved else connection.get_string("clientKey")
    if imported_token or imported_key:
        token = credential_store.normalize_token(imported_token) if imported_token else None
    elif not token and (stdin_lines is not None or service.needs_token):
        token = _read_secret(call, f"Token for {connection.name}", stdin_lines)
    for name in call.inputs.get("secretHeader", []):
        headers[name] = SecretValue(_read_secret(call, f"Value of {name}", stdin_lines))

    saved_headers = connection.headers
    # Headers from environment variables may be needed to pass a gateway, and are not saved.
    environment_headers = read_env_headers(connection, call.settings.env_vars)
    test_headers = merge_headers(merge_headers(saved_headers, environment_headers), headers)
    connection = connection.replace_keys(
        {**connection.keys, "token": token, "headers": test_headers}
    )
    if prepare_connection := connection.area.hooks.prepare_connection:
        connection = prepare_connection(
            connection, lambda candidate: create_probe_call(call, candidate).client
        )
    row = probe_connection(call, connection)

    entry = {
        key: value for key, value in connection.keys.items() if key not in ("token", "headers")
    }
    references = []
    try:
        if token and token != environment_token:
            entry["token"] = credential_store.store_token(connection, token)
            references.append(entry["token"])
        if imported_key == _get_environment_client_key(call, connection):
            del entry["clientKey"]
        elif imported_key:
            entry["clientKey"] = credential_store.store_token(
                connection, imported_key, credential_store.CLIENT_KEY
            )
            references.append(entry["clientKey"])
        for name, value in headers.items():
            if is_secret_header(name, value):
                headers[name] = credential_store.store_token(connection, value, name)
                references.append(headers[name])
        if saved_headers or headers:
            entry["headers"] = merge_headers(saved_headers, headers)
        save_entry(entry)
    except BaseException:
        delete_secrets(call, references)
        raise
    return row


def delete_secrets(call: Call, references: Iterable[str]) -> None:
    """Delete `references` from the credential store. A failure is a warning on `call`."""
    for reference in references:
        try:
            credential_store.delete_token(reference)
        except ToilError as error:
            call.warn(error.code, f"{error.message} Its entry {reference} was not deleted.")


def _parse_header_flags(call: Call, connection: Connection) -> dict[str, str]:
    """Return the `header` input, and validate the names in `secretHeader` before any prompt."""
    headers = {}
    for header in call.inputs.get("header", []):
        if not (match := re.fullmatch(r"([^:=]+)[:=](.*)", header)):
            # The message omits the text, which may be a secret.
            raise InvalidInputError(
                f"{format_input_name('header')} has no value.", "Write it as 'Name: value'."
            )
        headers[match[1].strip()] = match[2].strip()
    placeholders = dict.fromkeys(call.inputs.get("secretHeader", []), "placeholder")
    validate_headers(headers | placeholders, connection.name)
    return headers


def _get_environment_token(call: Call, connection: Connection) -> str | None:
    if connection.is_saved or call.inputs.get("tokenStdin"):
        return None
    return call.settings.env_vars.get(connection.get_env_var_name("token"))


def _get_environment_client_key(call: Call, connection: Connection) -> str:
    return call.settings.env_vars.get(connection.get_env_var_name("clientKey"), "").strip()


def _read_stdin_lines(call: Call) -> Iterator[str] | None:
    """Return the token, then each secret header's value. Extra lines join the last value."""
    if not (call.inputs.get("tokenStdin") and call.context.read_stdin):
        return None
    text = files.decode_text(call.context.read_stdin(), "Standard input")
    return iter(text.strip().split("\n", len(call.inputs.get("secretHeader", []))))


def _read_secret(call: Call, prompt: str, stdin_lines: Iterator[str] | None) -> str:
    if stdin_lines is not None:
        if (secret := next(stdin_lines, None)) is None:
            raise InvalidInputError(
                f"Standard input has no line for: {prompt}.",
                f"Pipe in the token, then one line for each {format_input_name('secretHeader')}.",
            )
    elif call.context.interface == "cli" and os.isatty(0):
        try:
            secret = getpass.getpass(f"{prompt} (not shown): ")
        except EOFError:
            secret = ""
    else:
        raise InvalidInputError(
            "There is no terminal to prompt for the token.", "Pipe it in with --token-stdin."
        )
    try:
        return credential_store.normalize_token(secret)
    except ToilError as error:
        raise InvalidInputError(error.message, error.fix) from None
