"""Files that appear and vanish together with their rows.

While a row is being added or deleted, its file is named `<id>.part`. After a crash the store keeps
such a file if the row exists and removes it if not.
"""

import errno
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from grabcat.runtime.errors import StoreError
from grabcat.runtime.parallel import parallel_map
from grabcat.store.database import DISK_FULL, new_id
from grabcat.store.folder import Workspace
from grabcat.store.quota import check_room


def file_path(workspace: Workspace, file_id: str) -> Path:
    return workspace.store.files / file_id


@contextmanager
def adding_file(workspace: Workspace, source: IO[bytes]) -> Iterator[str]:
    """Store `source` and yield its id inside a transaction, for the rows that use it."""
    with adding_files(workspace, [source]) as (file_id,):
        yield file_id


@contextmanager
def adding_files(workspace: Workspace, sources: Sequence[IO[bytes]]) -> Iterator[list[str]]:
    """Several at once, with one transaction and one look at the quota."""
    parts = [file_path(workspace, new_id()).with_suffix(".part") for _ in sources]
    try:
        sizes = parallel_map(lambda job: _write(*job), list(zip(parts, sources, strict=True)))
        with workspace.database.transaction():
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
        part.replace(part.with_suffix(""))


def delete_files(workspace: Workspace, file_ids: Sequence[str]) -> None:
    """Delete the files, the rows that refer to them, and whatever is cached of them."""
    database = workspace.database
    parts = []
    try:
        with database.transaction():
            for file_id in file_ids:
                sql = "DELETE FROM files WHERE id = ? AND workspace = ?"
                path = file_path(workspace, file_id)
                if database.write(sql, file_id, workspace.id) and path.exists():
                    parts.append(path.replace(path.with_suffix(".part")))
    except BaseException:
        for part in parts:
            part.replace(part.with_suffix(""))
        raise
    for part in parts:
        part.unlink()
    for file_id in file_ids:
        workspace.store.cache.forget((workspace.id, file_id))
    database.erase_history()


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
