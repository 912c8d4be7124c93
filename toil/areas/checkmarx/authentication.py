"""Exchanges an API key for the short-lived access token that authenticates requests."""

import base64
import json
import re
import time
from typing import Any

from toil.extension import FORM, Connection, HttpClient, Request, ToilError, build_auth_error

_DEFAULT_CLIENT_ID = "ast-app"
_EXPIRY_MARGIN_SECONDS = 30
_MULTI_TENANT_URL = re.compile(r"https://((?:[a-z0-9-]+\.)?)ast\.checkmarx\.net")

# Maps an API URL and an API key to the access token and its expiry time.
_token_cache: dict[tuple[str, str], tuple[str, float]] = {}


def authenticate(connection: Connection, key: str, client: HttpClient, renew: bool) -> str:
    """Return an access token for `connection`, from the cache or in exchange for the API `key`.

    `client` sends the exchange. `renew` forces one, after the server has rejected the cached token.
    """
    token, expires_at = _token_cache.get((connection.api_url, key), ("", 0.0))
    if renew or time.time() >= expires_at:
        token, lifetime_seconds = _exchange_api_key(connection, key, client)
        expires_at = time.time() + lifetime_seconds - _EXPIRY_MARGIN_SECONDS
        _token_cache[connection.api_url, key] = token, expires_at
    return token


def _exchange_api_key(
    connection: Connection, api_key: str, client: HttpClient
) -> tuple[str, float]:
    """Return a new access token and its lifetime in seconds."""
    issuer, client_id = _parse_claims(api_key)
    tenant = connection.get_string("tenant") or issuer.partition("/realms/")[2].strip("/")
    if not tenant:
        raise ToilError(
            "AUTH",
            f"The token of {connection.name} is not a Checkmarx One API key.",
            "Create one under Identity and Access Management, API Keys, and copy the complete key.",
        )
    authentication_url = get_authentication_url(connection.base_url, issuer)
    client.connection = connection.replace_keys({**connection.keys, "baseUrl": authentication_url})
    request: Request[Any] = Request(
        "POST",
        "/auth/realms/{tenant}/protocol/openid-connect/token",
        "read",
        path_values={"tenant": tenant},
        body={"grant_type": "refresh_token", "client_id": client_id, "refresh_token": api_key},
        media_types=(FORM,),
    )
    try:
        response = client.json(request)
    except ToilError as error:
        # OAuth rejects an expired or revoked key with 400.
        if error.details.get("status") in (400, 403):
            raise build_auth_error(connection, error.message, error.details["status"]) from None
        raise
    if not isinstance(response, dict) or not response.get("access_token"):
        raise build_auth_error(connection, "Checkmarx returned no access token.", 200)
    return response["access_token"], response.get("expires_in", float("inf"))


def get_authentication_url(base_url: str, issuer: str) -> str:
    """Return the URL at which a key from `issuer` is exchanged for access to `base_url`.

    Each region of the multi-tenant cloud has an `iam` host. Any other `issuer` is ignored, so a key
    cannot direct the exchange to another host.
    """
    region = _MULTI_TENANT_URL.fullmatch(base_url.lower())
    iam_url = region and f"https://{region[1]}iam.checkmarx.net"
    return iam_url if iam_url and issuer.startswith(f"{iam_url}/") else base_url


def _parse_claims(api_key: str) -> tuple[str, str]:
    """Return the issuer and the client id in `api_key`, which is a JWT."""
    try:
        claims = json.loads(base64.urlsafe_b64decode(api_key.split(".")[1] + "=="))
        return str(claims["iss"]), claims.get("azp", _DEFAULT_CLIENT_ID)
    except (ValueError, LookupError, TypeError):
        return "", _DEFAULT_CLIENT_ID
