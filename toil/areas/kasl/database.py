"""Opens kasl's SQLite database for one read-only transaction."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from toil.areas.kasl import schemas
from toil.areas.kasl.config import get_data_directory
from toil.extension import Call, ToilError

LOCK_TIMEOUT_SECONDS = 5.0


@dataclass(frozen=True)
class Database:
    """A `connection` inside a read transaction, and the database's `schema` version."""

    connection: sqlite3.Connection
    schema: int

    def fetch_rows(self, query: str, *values: Any) -> list[sqlite3.Row]:
        """Run the SQL `query` with the parameters `values`, and return all its rows."""
        return self.connection.execute(query, values).fetchall()

    def format_columns(self, min_schema: int, *names: str) -> str:
        """Return a select list of `names`, with NULL for each if the schema predates them."""
        return ", ".join(name if self.schema >= min_schema else "NULL" for name in names)


@contextmanager
def open_database(call: Call) -> Iterator[Database]:
    """Open the database in the data directory of `call`, and check its schema version.

    kasl's watcher cannot write during the transaction, so send no request inside the `with` block.
    """
    file = get_data_directory(call) / "kasl.db"
    if not os.path.isfile(file):  # noqa: PTH113 - Path.is_file raises without permission
        env_var_name = call.connection.get_env_var_name("dataDir")
        raise ToilError(
            "NOT_CONFIGURED",
            f"There is no kasl database at {file}.",
            f"Run kasl once, or set {env_var_name} to its data directory.",
        )
    schema = 0
    try:
        with closing(
            sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True, timeout=0)
        ) as connection:
            connection.row_factory = sqlite3.Row
            schema = _begin_transaction(call, connection)
            _check_schema(call, file, schema)
            yield Database(connection, schema)
    except sqlite3.Error as error:
        raise _build_read_error(file, schema, error) from None


def _begin_transaction(call: Call, connection: sqlite3.Connection) -> int:
    """Acquire the read lock, and return the schema version.

    This polls for the lock, because SQLite's busy timeout cannot be cancelled.
    """
    deadline = time.monotonic() + LOCK_TIMEOUT_SECONDS
    connection.execute("BEGIN")
    while True:
        try:
            tables = connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'migrations'")
            if not tables.fetchall():
                return 0
            return connection.execute("SELECT max(version) FROM migrations").fetchone()[0] or 0
        except sqlite3.OperationalError as error:
            if not _is_locked(error) or time.monotonic() > deadline:
                raise
        call.state.cancellation.sleep(0.02)


def _check_schema(call: Call, file: Path, schema: int) -> None:
    if schema < schemas.MIN_SUPPORTED:
        message = f"{file} has schema {schema}, and toil needs {schemas.MIN_SUPPORTED} or later."
        raise ToilError("UNSUPPORTED", message, "Upgrade kasl and run it once, to migrate it.")
    if schema > schemas.MAX_SUPPORTED:
        call.warn(
            "NEWER_SCHEMA",
            f"kasl's schema is {schema}, and toil supports up to {schemas.MAX_SUPPORTED}. Newer "
            "columns and tables are ignored, so totals may differ from kasl's. Upgrade toil.",
        )


def _is_locked(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")


def _build_read_error(file: Path, schema: int, error: sqlite3.Error) -> ToilError:
    if _is_locked(error):
        message = f"{file} stayed locked for {LOCK_TIMEOUT_SECONDS:g}s."
        return ToilError("CONFLICT", message, "Try again when kasl is idle.", transient=True)
    if schema > schemas.MAX_SUPPORTED:
        message = f"toil cannot read kasl's schema {schema}: {error}."
        return ToilError("UNSUPPORTED", message, "Upgrade toil.")
    fix = "Check that it is kasl's database and that you may read it, then run kasl once."
    return ToilError("CONFIG_INVALID", f"Cannot read {file}: {error}.", fix)
