"""The data folder, and the workspaces in it."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from grabcat.runtime.errors import StoreError
from grabcat.store.database import Database, new_id

Result = TypeVar("Result")

# Deleting rows first writes to the database's log, which fails on a full disk. A reserve file of
# this size is removed to make room.
_RESERVE_BYTES = 2**19
_ID_GLOB = "[0-9a-f]" * len(new_id())


class Store:
    def __init__(
        self, folder: Path, address: str = "", on_delete: Callable[[str], None] = lambda _: None
    ) -> None:
        """A second server that tries to open the folder shows `address` in its error.

        `on_delete` is called with the id of each deleted file.
        """
        self.files, self.on_delete = folder / "files", on_delete
        self._reserve = folder / "grabcat.reserve"
        with _opening(folder), ExitStack() as opened:
            opened.callback(_lock(folder).release)
            self.files.mkdir(mode=0o700, exist_ok=True)
            path = self._database_path(folder)
            self._reserve.unlink(missing_ok=True)  # a server must start on a full disk too
            (folder / "grabcat.address").write_text(address, encoding="utf-8")
            self.database = opened.enter_context(closing(Database(path)))
            self.owner = self._owner_workspace()
            self._remove_stray_files()
            self._fill_reserve()
            self.close = opened.pop_all().close

    def even_if_full(self, delete: Callable[[], Result]) -> Result:
        """Run `delete`, freeing disk space and retrying if it fails. It must be safe to repeat."""
        with suppress(StoreError):
            return delete()
        self._reserve.unlink(missing_ok=True)
        try:
            with suppress(StoreError):
                return delete()
            self.database.erase_history()
            with self.database.without_overwriting():
                return delete()
        finally:
            self._fill_reserve()

    def _fill_reserve(self) -> None:
        with suppress(OSError):
            self._reserve.write_bytes(os.urandom(_RESERVE_BYTES))  # zeros might be compressed

    def _database_path(self, folder: Path) -> Path:
        path = folder / "grabcat.sqlite"
        if not (path.exists() and path.stat().st_size) and any(self.files.glob(_ID_GLOB)):
            raise StoreError(
                f"{folder} holds photos, but its database {path.name} is missing or empty. Put it "
                "back from a backup, or choose another folder with --data-dir."
            )
        return path

    def _owner_workspace(self) -> "Workspace":
        if not (owner := self.database.value("SELECT id FROM workspaces WHERE is_owner")):
            sql = "INSERT INTO workspaces (id, is_owner) VALUES (?, 1)"
            self.database.write(sql, owner := new_id())
        return Workspace(self, owner)

    def _remove_stray_files(self) -> None:
        """Keep or remove the .part files that a crash left. Unknown files are not touched."""
        for path in self.files.glob(f"{_ID_GLOB}.part"):
            if self.database.rows("SELECT 1 FROM files WHERE id = ?", path.stem):
                path.replace(path.with_suffix(""))
            else:
                path.unlink()


@dataclass(frozen=True)
class Workspace:
    """One user's part of the store. Lookups filter by it, so users see only their own data."""

    store: Store
    id: str

    @property
    def is_owner(self) -> bool:
        return self.id == self.store.owner.id

    @property
    def database(self) -> Database:
        return self.store.database


def check_not_in_use(folder: Path) -> None:
    with _opening(folder):
        _lock(folder).release()


def _lock(folder: Path) -> FileLock:
    """Lock the data folder. The operating system frees the lock even if the process crashes."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = FileLock(folder / "grabcat.lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        address = ""
        with suppress(OSError):
            address = (folder / "grabcat.address").read_text(encoding="utf-8")
        raise StoreError(
            f"GrabCat is already running on {folder}, at {address or 'an address not yet known'}. "
            "Use that one, or choose another folder with --data-dir."
        ) from None
    return lock


@contextmanager
def _opening(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        reason = getattr(error, "strerror", error)
        raise StoreError(
            f"Cannot keep data in {folder}: {reason}. Choose another folder with --data-dir."
        ) from error
