"""The SQLite connection, its transactions and its migrations."""

import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

from grabcat.runtime.errors import DISK_FULL, NotFoundError, StoreError

# One folder of SQL files for each format version. A released folder never changes.
MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("[0-9]*"))
FORMAT_VERSION = len(MIGRATIONS)


def new_id() -> str:
    return secrets.token_hex(12)


class Database:
    """One connection, shared by all threads in turn."""

    def __init__(self, path: Path) -> None:
        self._lock = threading.RLock()
        self._connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        self._connection.row_factory = sqlite3.Row
        try:
            self._migrate(path.parent)
            for pragma in (
                "journal_mode=WAL",
                "synchronous=FULL",
                "foreign_keys=ON",
                "secure_delete=ON",
            ):
                self.rows(f"PRAGMA {pragma}")
        except BaseException:
            self.close()
            raise

    def _migrate(self, folder: Path) -> None:
        """Upgrade the database to the current format.

        Each migration is one transaction, so a crash leaves either the old format or the new one.
        Foreign keys are not enforced yet, so a migration can rebuild a table without losing the
        rows that refer to it.
        """
        version = self.value("PRAGMA user_version")
        if version > FORMAT_VERSION:
            raise StoreError(
                f"{folder} was written by a newer GrabCat (store format {version}; this one "
                f"reads up to {FORMAT_VERSION}). Upgrade GrabCat to open it."
            )
        if version == FORMAT_VERSION:
            return
        self.rows("PRAGMA secure_delete=ON")
        try:
            # This fails while another program has the database open. Format 1 had no lock file.
            self.rows("PRAGMA journal_mode=DELETE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise StoreError(f"An older GrabCat is using {folder}. Stop it first.") from error
        for number, migration in enumerate(MIGRATIONS[version:], version + 1):
            files = sorted(migration.glob("*.sql"))
            script = "".join(file.read_text(encoding="utf-8") for file in files)
            self._connection.executescript(f"BEGIN; {script} PRAGMA user_version={number}; COMMIT;")

    def value(self, sql: str, *parameters: object) -> Any:
        """The first column of the first row, or None if there is no row."""
        rows = self.rows(sql, *parameters)
        return rows[0][0] if rows else None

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
                raise NotFoundError(
                    "The item that this belongs to has just been deleted."
                ) from error
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode == sqlite3.SQLITE_FULL:
                    raise StoreError(DISK_FULL) from error
                raise StoreError(f"This could not be saved: {error}.") from error

    def snapshot(self) -> AbstractContextManager[object]:
        """Block other threads' writes, so that several reads see the same data."""
        return self._lock

    def erase_history(self) -> None:
        """Empty the write-ahead log, which would otherwise keep copies of deleted rows."""
        with suppress(sqlite3.OperationalError):  # on a full disk, the next deletion will do it
            self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def without_overwriting(self) -> Iterator[None]:
        """Turn down secure deletion, which needs as much free disk space as the deleted rows."""
        with self._lock:
            self.rows("PRAGMA secure_delete=FAST")
            try:
                yield
            finally:
                self.rows("PRAGMA secure_delete=ON")

    def close(self) -> None:
        with self._lock:
            self._connection.close()


_LONGEST_NAME = 200


def storable_name(name: str) -> str:
    """Make a name valid Unicode and not empty. A long name loses its start, not its extension."""
    return name.encode(errors="replace").decode()[-_LONGEST_NAME:].strip() or "Untitled"
