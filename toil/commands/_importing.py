"""Imports a connection from another program's file, through the area's `import_connection` hook."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from toil._internal import files
from toil._internal.naming import format_input_name
from toil.config.connection import PATH_KEYS
from toil.core.inputs import Inputs
from toil.errors import InvalidInputError
from toil.registry.area import Area
from toil.registry.hooks import ImportedConnection


def read_imported_connection(area: Area, inputs: Inputs) -> ImportedConnection:
    """Return what the file in `inputs` specifies for `area`, except what other inputs override."""
    if "kubeconfig" not in inputs:
        if "context" in inputs:
            flag = format_input_name("kubeconfig")
            raise InvalidInputError(
                f"{format_input_name('context')} needs {flag}.", f"Pass {flag} too."
            )
        return ImportedConnection()
    if area.hooks.import_connection is None:
        raise InvalidInputError(
            f"{area.name} cannot import a connection.", f"Omit {format_input_name('kubeconfig')}."
        )
    path = Path(files.to_absolute_path(inputs["kubeconfig"]))
    imported = area.hooks.import_connection(path, inputs.get("context"))
    if "caFile" in inputs:
        imported = imported._replace(ca_certificates="")
    if inputs.get("tokenStdin") or "clientCert" in inputs:
        imported = imported._replace(client_certificate="", client_key="")
    return imported._replace(token="") if inputs.get("tokenStdin") else imported


@contextmanager
def save_certificates(name: str, imported: ImportedConnection) -> Iterator[dict[str, str]]:
    """Write the certificates of `imported` for the connection `name`, and yield their keys.

    The files are deleted if the block raises.
    """
    contents = {"caFile": imported.ca_certificates, "clientCert": imported.client_certificate}
    keys: dict[str, str] = {}
    try:
        for key in filter(contents.get, contents):
            with suppress(OSError):  # `write_bytes` reports the error
                files.get_toil_home().mkdir(mode=0o700, exist_ok=True)
            path = _get_certificate_directory() / f"{name}.{key}.{os.urandom(4).hex()}.pem"
            files.write_bytes(path, contents[key].encode(), mode=0o600)
            keys[key] = str(path)
        yield keys
    except BaseException:
        delete_certificates(keys)
        raise


def delete_certificates(keys: Mapping[str, Any]) -> None:
    """Delete the files in a connection's `keys` that `save_certificates` wrote."""
    for key in PATH_KEYS:
        path = Path(str(keys.get(key)))
        if path.parent == _get_certificate_directory():
            with suppress(OSError):  # a certificate is no secret
                path.unlink()


def _get_certificate_directory() -> Path:
    return files.get_toil_home() / "imported-certificates"
