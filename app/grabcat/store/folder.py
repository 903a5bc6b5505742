"""The data folder, and the workspaces in it."""

import sqlite3
from dataclasses import dataclass
from pathlib import Path

from grabcat.runtime.cache import Cache
from grabcat.runtime.errors import StoreError
from grabcat.store.database import Database, new_id

CACHE_BYTES = 768 * 2**20


class Store:
    def __init__(self, folder: Path) -> None:
        self.files = folder / "files"
        self.cache = Cache(CACHE_BYTES)
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.files.mkdir(mode=0o700, exist_ok=True)
            self.database = Database(folder / "grabcat.sqlite")
            self.owner = self._owner_workspace()
            self._remove_stray_files()
        except (OSError, sqlite3.Error) as error:
            reason = getattr(error, "strerror", error)
            raise StoreError(
                f"Cannot keep data in {folder}: {reason}. Choose another folder with --data-dir."
            ) from error

    def close(self) -> None:
        self.database.close()

    def _owner_workspace(self) -> "Workspace":
        with self.database.transaction():
            if rows := self.database.rows("SELECT id FROM workspaces WHERE is_owner"):
                return Workspace(self, rows[0]["id"])
            owner = Workspace(self, new_id())
            self.database.write("INSERT INTO workspaces (id, is_owner) VALUES (?, 1)", owner.id)
            return owner

    def _remove_stray_files(self) -> None:
        """Remove what a crash left between a file and its row. Other people's files stay."""
        with self.database.transaction():
            kept = {row["id"] for row in self.database.rows("SELECT id FROM files")}
            for path in self.files.glob("[0-9a-f]" * len(self.owner.id) + ".part"):
                if path.stem in kept:
                    path.replace(path.with_suffix(""))
                else:
                    path.unlink()


@dataclass(frozen=True)
class Workspace:
    """One person's share of the store. Every query for rows or files names it."""

    store: Store
    id: str

    @property
    def is_owner(self) -> bool:
        return self.id == self.store.owner.id

    @property
    def database(self) -> Database:
        return self.store.database
