"""The SQLite connection, its transactions and its migrations."""

import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grabcat.runtime.errors import NotFoundError, StoreError

# One folder of SQL files for each format version. A released folder never changes.
MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("[0-9]*"))
FORMAT_VERSION = len(MIGRATIONS)
DISK_FULL = "The disk is full, so this was not saved. Free some space and try again."


def new_id() -> str:
    return secrets.token_hex(12)


class Database:
    """One connection, shared by all threads in turn."""

    def __init__(self, path: Path) -> None:
        self._lock = threading.RLock()
        self._connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        self._connection.row_factory = sqlite3.Row
        version = self.rows("PRAGMA user_version")[0][0]
        if version > FORMAT_VERSION:
            self.close()
            raise StoreError(
                f"{path.parent} was written by a newer GrabCat (store format {version}; this one "
                f"reads up to {FORMAT_VERSION}). Upgrade GrabCat to open it."
            )
        for pragma in (
            "journal_mode=WAL",
            "synchronous=FULL",
            "foreign_keys=ON",
            "secure_delete=ON",
        ):
            self.rows(f"PRAGMA {pragma}")
        for number, migration in enumerate(MIGRATIONS[version:], version + 1):
            files = sorted(migration.glob("*.sql"))
            script = "".join(file.read_text(encoding="utf-8") for file in files)
            self._connection.executescript(f"BEGIN; {script} PRAGMA user_version={number}; COMMIT;")

    def rows(self, sql: str, *parameters: object) -> list[sqlite3.Row]:
        with self._lock:
            return self._connection.execute(sql, parameters).fetchall()

    def write(self, sql: str, *parameters: object) -> int:
        """Run one statement durably, alone or within `transaction`; return the rows it changed."""
        with self.transaction():
            return self._connection.execute(sql, parameters).rowcount

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._lock:
            if self._connection.in_transaction:
                yield
                return
            try:
                with self._connection:
                    self._connection.execute("BEGIN IMMEDIATE")
                    yield
            except sqlite3.IntegrityError as error:
                raise NotFoundError("What this belongs to has just been deleted.") from error
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode == sqlite3.SQLITE_FULL:
                    raise StoreError(DISK_FULL) from error
                raise StoreError(f"This could not be saved: {error}.") from error

    def erase_history(self) -> None:
        """Empty the write-ahead log, which would otherwise keep copies of deleted rows."""
        self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self._lock:
            self._connection.close()
