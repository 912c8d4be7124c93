"""Reads a connection from a kubeconfig. It never runs a program that the file names."""

import base64
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from toil.areas.kubernetes.yaml_documents import parse_documents
from toil.extension import (
    ImportedConnection,
    InvalidInputError,
    format_input_name,
    format_suggestion,
    read_text,
)

_CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----")
_PRIVATE_KEY = re.compile(r"-----BEGIN ((?:RSA |EC )?PRIVATE KEY)-----[^-]+-----END \1-----")
_IMPERSONATION_KEYS = ("as", "as-uid", "as-groups", "as-user-extra")
_IGNORED_CLUSTER_KEYS = ("insecure-skip-tls-verify", "tls-server-name")


class _Section:
    """The `fields` of one context, cluster or user, which `label` names, in the file at `path`."""

    def __init__(self, fields: Mapping[str, Any], label: str, path: Path) -> None:
        self.fields = fields
        self.label = label
        self._path = path

    def get_string(self, key: str) -> str:
        value = self.fields.get(key)
        if value is not None and not isinstance(value, str):
            raise self.build_error(f"has a {key} that is not a string", "Put it in quotes.")
        return (value or "").strip()

    def read_file(self, key: str) -> str:
        """Return the text of the file that `key` names, relative to the kubeconfig, or ""."""
        file_name = self.get_string(key)
        return read_text(self._path.parent / file_name) if file_name else ""

    def read_pem(self, key: str, block_pattern: re.Pattern[str]) -> str:
        """Return the blocks that match `block_pattern` in `<key>-data`, else in the file `key`."""
        if not (self.get_string(f"{key}-data") or self.get_string(key)):
            return ""
        try:
            embedded_text = base64.b64decode(self.get_string(f"{key}-data")).decode()
        except ValueError:
            raise self.build_error(f"has invalid base64 in {key}-data", "Copy it again.") from None
        # A file can have both a certificate and its key, and only the store may receive the key.
        blocks = [
            match[0] for match in block_pattern.finditer(embedded_text or self.read_file(key))
        ]
        if not blocks:
            raise self.build_error(f"has no valid {key}", "Use an unencrypted PEM block.")
        return "\n".join(blocks).replace("\r\n", "\n") + "\n"

    def build_error(self, problem: str, fix: str) -> InvalidInputError:
        return InvalidInputError(f"{self._path}: the {self.label} {problem}.", fix)


def read_kubeconfig(path: Path, context_name: str | None) -> ImportedConnection:
    """Return the connection of `context_name`, or of the current context, in the file `path`."""
    documents = parse_documents(read_text(path), str(path))
    if len(documents) != 1 or not isinstance(documents[0], dict):
        raise InvalidInputError(f"{path} is not a kubeconfig.", "Pass a file with one mapping.")
    [kubeconfig] = documents
    context_name = context_name or kubeconfig.get("current-context")
    context = _find_section(kubeconfig, "context", context_name, path)
    cluster = _find_section(kubeconfig, "cluster", context.fields.get("cluster"), path)
    user = _Section({}, "user", path)
    if context.fields.get("user"):
        user = _find_section(kubeconfig, "user", context.fields["user"], path)
    if any(user.fields.get(key) for key in _IMPERSONATION_KEYS):
        raise user.build_error(
            "impersonates another user, and toil would have the original user's permissions",
            "Use a context whose user has no `as` key.",
        )
    imported = ImportedConnection(
        _build_keys(context, cluster),
        token=user.read_file("tokenFile").strip() or user.get_string("token"),
        ca_certificates=cluster.read_pem("certificate-authority", _CERTIFICATE),
        client_certificate=user.read_pem("client-certificate", _CERTIFICATE),
        client_key=user.read_pem("client-key", _PRIVATE_KEY),
    )
    if bool(imported.client_certificate) != bool(imported.client_key):
        raise user.build_error("has only one of client-certificate and client-key", "Add both.")
    notes = [
        f"The {cluster.label} has {key}, which toil ignores: it verifies the server's host name."
        for key in _IGNORED_CLUSTER_KEYS
        if cluster.fields.get(key)
    ]
    if not (imported.token or imported.client_key):
        notes.append(
            f"The {user.label} has no static token or client certificate, and toil never runs an "
            "exec plugin or an auth provider, so the connection needs a separate token."
        )
    return imported._replace(notes=notes)


def _find_section(kubeconfig: dict[str, Any], kind: str, name: Any, path: Path) -> _Section:
    entries = kubeconfig.get(f"{kind}s")
    entries = entries if isinstance(entries, list) else []
    entries = [entry for entry in entries if isinstance(entry, dict) and "name" in entry]
    matches = [entry.get(kind) or {} for entry in entries if entry["name"] == name]
    if len(matches) == 1 and isinstance(matches[0], dict):
        return _Section(matches[0], f"{kind} {name}", path)
    if matches:
        raise InvalidInputError(
            f"{path}: the {kind} {name} is repeated, or is not a mapping.", "Correct it."
        )
    names = [str(entry["name"]) for entry in entries]
    if not names:
        raise InvalidInputError(
            f"{path} has no {kind}s.",
            "Pass the output of: kubectl config view --flatten --minify",
        )
    if not name and kind == "context":
        raise InvalidInputError(
            f"{path} has no current-context.",
            f"Pass {format_input_name('context')}. {format_suggestion('', names)}",
        )
    raise InvalidInputError(f"{path} has no {kind} {name}.", format_suggestion(str(name), names))


def _build_keys(context: _Section, cluster: _Section) -> dict[str, str]:
    server, proxy = cluster.get_string("server"), cluster.get_string("proxy-url")
    if not server:
        raise cluster.build_error("has no server", "Add the API server's URL.")
    if "@" in proxy:
        raise cluster.build_error(
            "has credentials in proxy-url, which toil does not write to its config file",
            "Remove proxy-url, and set HTTPS_PROXY instead.",
        )
    keys = {
        "baseUrl": server if "://" in server else f"https://{server}",
        "proxy": proxy,
        "namespace": context.get_string("namespace"),
    }
    return {key: value for key, value in keys.items() if value}
