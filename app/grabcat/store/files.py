"""Files that are added and deleted together with their database rows.

While a row is being added or deleted, its file is named `<id>.part`. After a crash the store keeps
such a file if the row exists and removes it if not.
"""

import errno
import os
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from grabcat.runtime.errors import DISK_FULL, BusyError, NotFoundError, StoreError
from grabcat.runtime.parallel import parallel_map
from grabcat.store.database import new_id
from grabcat.store.folder import Store, Workspace
from grabcat.store.quota import check_room

_MOST_SECONDS_OPEN = 2


def open_file(store: Store, file_id: str) -> IO[bytes]:
    path = store.files / file_id
    # A new file is still named .part just after its row is committed, and may be renamed between
    # these attempts.
    for name in (path, path.with_suffix(".part"), path):
        try:
            return name.open("rb")
        except FileNotFoundError:
            continue
        except OSError as error:
            raise StoreError(f"This picture's file cannot be read: {error.strerror}.") from error
    raise NotFoundError(
        "This picture's file is missing from GrabCat's data folder. Put it back from a backup, "
        "or delete the picture and add it again."
    )


def read_stored(store: Store, file_id: str) -> bytes:
    with open_file(store, file_id) as file:
        return file.read()


@contextmanager
def adding_file(workspace: Workspace, source: IO[bytes]) -> Iterator[str]:
    """Store `source` and yield its id inside a transaction, for the rows that use it."""
    with adding_files(workspace, [source]) as (file_id,):
        yield file_id


@contextmanager
def adding_files(workspace: Workspace, sources: Sequence[IO[bytes]]) -> Iterator[list[str]]:
    """Like `adding_file` for several files, with one transaction and one quota check."""
    parts = [workspace.store.files / f"{new_id()}.part" for _ in sources]
    try:
        sizes = parallel_map(lambda job: _write(*job), list(zip(parts, sources, strict=True)))
        _sync_folder(workspace.store)
        with workspace.database.transaction():
            if sizes:
                check_room(workspace, sum(sizes))
            for part, size in zip(parts, sizes, strict=True):
                sql = "INSERT INTO files VALUES (?, ?, ?)"
                workspace.database.write(sql, part.stem, workspace.id, size)
            yield [part.stem for part in parts]
    except BaseException:
        for part in parts:
            part.unlink(missing_ok=True)
        raise
    for part in parts:
        with suppress(BusyError):  # a .part file is still readable, and is renamed at next start
            _rename(part, "")


def delete_files(
    workspace: Workspace, query: str, *values: object, then: Callable[[], object] | None = None
) -> int:
    """Delete the files whose ids `query` selects, with the rows that refer to them; return how
    many there were. `then` runs in the same transaction."""
    store, database = workspace.store, workspace.database

    def delete() -> int:
        parts = []
        try:
            with database.transaction():
                file_ids = [row[0] for row in database.rows(query, *values)]
                for file_id in file_ids:
                    sql, path = (
                        "DELETE FROM files WHERE id = ? AND workspace = ?",
                        store.files / file_id,
                    )
                    if database.write(sql, file_id, workspace.id) and path.exists():
                        parts.append(_rename(path, ".part"))
                if then:
                    then()
                if parts:
                    _sync_folder(store)
        except BaseException:
            for part in parts:
                _rename(part, "")
            raise
        for part in parts:
            with suppress(PermissionError):  # if it is open on Windows, the next start removes it
                part.unlink()
        for file_id in file_ids:
            store.on_delete(file_id)
        if file_ids or then:
            database.erase_history()
        return len(file_ids)

    return store.even_if_full(delete)


def delete_rows(workspace: Workspace, sql: str, *values: object) -> None:
    """Run a DELETE or similar statement on rows that have no file. It works on a full disk too."""
    workspace.store.even_if_full(lambda: workspace.database.write(sql, *values))
    workspace.database.erase_history()


def _rename(path: Path, suffix: str) -> Path:
    """Change the suffix, with retries. Windows cannot rename a file that is open elsewhere."""
    deadline = time.monotonic() + _MOST_SECONDS_OPEN
    while True:
        try:
            return path.replace(path.with_suffix(suffix))
        except PermissionError as error:
            if time.monotonic() > deadline:
                raise BusyError("A picture's file is in use. Try again in a moment.") from error
            time.sleep(0.02)


def _sync_folder(store: Store) -> None:
    """Flush the folder to disk, or a power cut could keep a row but lose its file."""
    # Windows and some network drives cannot sync a folder.
    with suppress(OSError):
        folder = os.open(store.files, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _write(path: Path, source: IO[bytes]) -> int:
    source.seek(0)
    try:
        with path.open("wb") as file:
            shutil.copyfileobj(source, file)
            file.flush()
            os.fsync(file.fileno())
            return file.tell()
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        raise StoreError(DISK_FULL if full else f"This was not saved: {error.strerror}.") from error
