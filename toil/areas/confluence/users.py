"""Looks up display names, because a mention or a Cloud author contains only a user id."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from toil.areas.confluence.references import is_cloud
from toil.areas.missing_resources import suppress_not_found
from toil.extension import Call, Inputs, ToilError
from toil_generated.confluence.cloud import page as cloud
from toil_generated.confluence.server import page as server

_MAX_BATCH_SIZE = 250
# Data Center needs one request per user.
_MAX_SERVER_LOOKUPS = 50


class UserNameResolver:
    """Looks up each user once per `call`. A failed lookup causes a warning, not an error.

    Mentions are resolved only if `inputs` request Markdown.
    """

    def __init__(self, call: Call, inputs: Inputs) -> None:
        self._call = call
        self._is_markdown = not inputs.get("raw") and inputs.get("format") != "storage"
        self._names: dict[str, str | None] = {}
        self._has_failed = False

    def resolve_mentions(self, *storages: str) -> dict[str, str]:
        """Return the names of the users in the XHTML `storages`, keyed as "accountid:ID"."""
        if not self._is_markdown:
            return {}
        scheme, attribute = (
            ("accountid", "account-id") if is_cloud(self._call) else ("userkey", "userkey")
        )
        pattern = rf"""ri:{attribute}=["']([\w:-]+)"""
        user_ids = [
            user_id
            for text in storages
            if "<ri:user" in text
            for user_id in re.findall(pattern, text)
        ]
        return {
            f"{scheme}:{user_id}": name for user_id, name in self._resolve_names(user_ids).items()
        }

    def add_mention_names(self, rows: list[Any]) -> list[Any]:
        """Return `rows`, each with the names of all mentioned users under `mentioned`."""
        texts = (((row.get("body") or {}).get("storage") or {}).get("value") for row in rows)
        names = self.resolve_mentions(*filter(None, texts))
        return [row | {"mentioned": names} for row in rows] if names else rows

    def build_author_transform(
        self, get_account_id: Callable[[Any], str | None]
    ) -> Callable[[list[Any]], list[Any]]:
        """Return a transform that adds `author` to rows. `get_account_id` reads a row's id."""

        def add_authors(rows: list[Any]) -> list[Any]:
            user_ids = list(map(get_account_id, rows))
            names = self._resolve_names(filter(None, user_ids))
            return [
                row | {"author": names.get(user_id or "", user_id)}
                for row, user_id in zip(rows, user_ids, strict=True)
            ]

        return add_authors

    def _resolve_names(self, user_ids: Iterable[str]) -> dict[str, str]:
        requested_ids = dict.fromkeys(user_ids)
        missing_ids = [user_id for user_id in requested_ids if user_id not in self._names]
        if not is_cloud(self._call) and len(self._names) + len(missing_ids) > _MAX_SERVER_LOOKUPS:
            del missing_ids[_MAX_SERVER_LOOKUPS - len(self._names) :]
            message = f"Only the first {_MAX_SERVER_LOOKUPS} mentioned users' names were resolved."
            self._call.warn("NAMES", message)
        if missing_ids and not self._has_failed:
            self._names |= dict.fromkeys(missing_ids)
            try:
                self._names.update(self._fetch_names(missing_ids))
            except ToilError as error:
                if error.code == "CANCELLED":
                    raise
                self._has_failed = True
                self._call.warn("NAMES", f"Some user names could not be resolved: {error.message}")
        return {user_id: name for user_id in requested_ids if (name := self._names.get(user_id))}

    def _fetch_names(self, user_ids: list[str]) -> Iterator[tuple[str, str | None]]:
        client = self._call.client
        if is_cloud(self._call):
            for start in range(0, len(user_ids), _MAX_BATCH_SIZE):
                batch = user_ids[start : start + _MAX_BATCH_SIZE]
                response = cloud.create_bulk_user_lookup(client, body={"accountIds": batch})
                for user in response.get("results", []):
                    yield user["accountId"], user.get("displayName")
            return
        for user_id in user_ids:
            with suppress_not_found():  # a deleted user
                yield user_id, server.get_user(client, key=user_id).get("displayName")
