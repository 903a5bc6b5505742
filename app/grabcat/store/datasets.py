"""A workspace's datasets: photos paired with their true masks."""

import io
import json
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import Size
from grabcat.imaging.read import read_image
from grabcat.runtime.errors import InputError, NotFoundError, TooLargeError
from grabcat.store.database import Database, new_id
from grabcat.store.files import adding_file, adding_files, delete_files, file_path
from grabcat.store.folder import Store, Workspace
from grabcat.store.names import storable_name

Origin = Literal["generated", "imported", "drawn"]

MOST_DATASETS = 20
_BATCH_PAIRS, _BATCH_BYTES = 100, 16 * 2**20
_SELECT = """SELECT *, (SELECT count(*) FROM pairs WHERE dataset = datasets.id) AS count
    FROM datasets WHERE workspace = ? AND complete"""


class Pair(NamedTuple):
    id: str
    name: str
    size: Size
    mask: str
    drawn: str | None

    @classmethod
    def of(cls, row: sqlite3.Row) -> "Pair":
        size = Size(row["width"], row["height"])
        return cls(row["id"], row["name"], size, row["mask"], row["drawn"])


class NewPair(NamedTuple):
    name: str
    size: Size
    photo: bytes
    mask: bytes


@dataclass(frozen=True)
class Dataset:
    workspace: Workspace
    id: str
    origin: Origin
    name: str
    meaning: dict[str, Any]
    doubt: str
    backgrounds: int = 0
    count: int = 0

    @property
    def database(self) -> Database:
        return self.workspace.database

    def check_ready(self) -> None:
        if self.doubt:
            raise InputError("First say what the masks' values mean, under Photos.")

    def pairs(self, start: int = 0, most: int = -1) -> list[Pair]:
        sql = "SELECT * FROM pairs WHERE dataset = ? ORDER BY rowid LIMIT ? OFFSET ?"
        return list(map(Pair.of, self.database.rows(sql, self.id, most, start)))

    def pair(self, pair_id: str) -> Pair:
        sql = "SELECT * FROM pairs WHERE dataset = ? AND id = ?"
        if rows := self.database.rows(sql, self.id, pair_id):
            return Pair.of(rows[0])
        raise NotFoundError("That photo is not in the dataset.")

    def photo(self, pair: Pair) -> Photo:
        path, owner = file_path(self.workspace, pair.id), (self.workspace.id, pair.id)
        return Photo(owner, pair.size, lambda: read_image(path), self.workspace.store.cache)

    def left_out(self) -> dict[str, str]:
        sql = "SELECT path, reason FROM left_out WHERE dataset = ? ORDER BY path"
        return {row["path"]: row["reason"] for row in self.database.rows(sql, self.id)}

    def add_file(self, content: bytes) -> str:
        with adding_file(self.workspace, io.BytesIO(content)) as file_id:
            self._own(file_id)
        return file_id

    def add_pairs(self, pairs: Iterable[NewPair]) -> list[str]:
        """Returns their ids. Only a batch of them is in memory at once."""
        pair_ids: list[str] = []
        for batch in _in_batches(pairs):
            contents = [io.BytesIO(file) for pair in batch for file in (pair.photo, pair.mask)]
            with adding_files(self.workspace, contents) as ids:
                for file_id in ids:
                    self._own(file_id)
                for pair, pair_id, mask_id in zip(batch, ids[::2], ids[1::2], strict=True):
                    sql = "INSERT INTO pairs VALUES (?, ?, ?, ?, ?, ?, NULL)"
                    name = storable_name(pair.name)
                    self.database.write(sql, pair_id, self.id, name, *pair.size, mask_id)
            pair_ids += ids[::2]
        return pair_ids

    def remove_pair(self, pair: Pair) -> None:
        delete_files(self.workspace, [pair.id, pair.mask, *filter(None, [pair.drawn])])

    def finish(self, left_out: dict[str, str], backgrounds: int) -> None:
        """Until this is called, the dataset is not listed."""
        with self.database.transaction():
            for path, reason in left_out.items():
                self.database.write("INSERT INTO left_out VALUES (?, ?, ?)", self.id, path, reason)
            sql = "UPDATE datasets SET complete = 1, backgrounds = ? WHERE id = ?"
            self.database.write(sql, backgrounds, self.id)

    def save_meaning(self, meaning: dict[str, Any]) -> None:
        """Scores under another meaning no longer hold, and are dropped."""
        with self.database.transaction():
            sql = "UPDATE datasets SET meaning = ?, doubt = '' WHERE id = ?"
            self.database.write(sql, json.dumps(meaning), self.id)
            if meaning != self.meaning:
                sql = "DELETE FROM scores WHERE trial IN (SELECT id FROM trials WHERE dataset = ?)"
                self.database.write(sql, self.id)

    def delete(self) -> None:
        _delete(self.workspace, self.id)

    def _own(self, file_id: str) -> None:
        self.database.write("INSERT INTO dataset_files VALUES (?, ?)", file_id, self.id)


def begin_dataset(
    workspace: Workspace, origin: Origin, name: str, meaning: dict[str, Any], doubt: str = ""
) -> Dataset:
    name = storable_name(name)
    dataset = Dataset(workspace, new_id(), origin, name, meaning, doubt)
    with workspace.database.transaction():
        sql = "SELECT id FROM datasets WHERE workspace = ? AND origin = 'imported'"
        if (
            origin == "imported"
            and len(workspace.database.rows(sql, workspace.id)) >= MOST_DATASETS
        ):
            raise TooLargeError(f"You can keep {MOST_DATASETS} datasets. Delete one first.")
        workspace.database.write(
            "INSERT INTO datasets VALUES (?, ?, ?, ?, ?, ?, 0, 0)",
            *(dataset.id, workspace.id, origin, name, json.dumps(meaning), doubt),
        )
    return dataset


def list_datasets(workspace: Workspace) -> list[Dataset]:
    """The newest import first, and the generated set last."""
    order = "origin = 'generated', origin = 'drawn', rowid DESC"
    rows = workspace.database.rows(f"{_SELECT} ORDER BY {order}", workspace.id)
    return [_from_row(workspace, row) for row in rows]


def has_evaluated(workspace: Workspace) -> bool:
    """The generated dataset is made on the first visit to Evaluate."""
    return bool(list_datasets(workspace))


def get_dataset(workspace: Workspace, dataset_id: str) -> Dataset:
    if rows := workspace.database.rows(f"{_SELECT} AND id = ?", workspace.id, dataset_id):
        return _from_row(workspace, rows[0])
    raise NotFoundError("That dataset is not among yours. It may have been deleted.")


def remove_incomplete(store: Store) -> None:
    for row in store.database.rows("SELECT id, workspace FROM datasets WHERE NOT complete"):
        _delete(Workspace(store, row["workspace"]), row["id"])


def _in_batches(pairs: Iterable[NewPair]) -> Iterator[list[NewPair]]:
    batch, size = [], 0
    for pair in pairs:
        batch.append(pair)
        size += len(pair.photo) + len(pair.mask)
        if len(batch) == _BATCH_PAIRS or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _delete(workspace: Workspace, dataset_id: str) -> None:
    database = workspace.database
    database.write("UPDATE datasets SET complete = 0 WHERE id = ?", dataset_id)
    # A few hundred at a time, so that others can use the database in between.
    sql = "SELECT id FROM dataset_files WHERE dataset = ? LIMIT 200"
    while rows := database.rows(sql, dataset_id):
        delete_files(workspace, [row["id"] for row in rows])
    database.write("DELETE FROM datasets WHERE id = ?", dataset_id)
    database.erase_history()


def _from_row(workspace: Workspace, row: sqlite3.Row) -> Dataset:
    described = row["origin"], row["name"], json.loads(row["meaning"]), row["doubt"]
    return Dataset(workspace, row["id"], *described, row["backgrounds"], row["count"])
