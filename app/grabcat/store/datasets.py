"""A workspace's datasets: photos paired with their true masks."""

import io
import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from grabcat.imaging.pixels import Size
from grabcat.runtime.errors import InputError, NotFoundError, TooLargeError
from grabcat.scoring.datasets.masks import USUAL, Meaning
from grabcat.scoring.datasets.pair import Pair
from grabcat.store.database import Database, new_id, storable_name
from grabcat.store.files import adding_files, delete_files, delete_rows, read_stored
from grabcat.store.folder import Store, Workspace
from grabcat.store.images import StoredImage, get_image
from grabcat.store.revisions import UNCONDITIONAL, Precondition

DatasetOrigin = Literal["generated", "imported", "drawn"]

MOST_DATASETS = 20
_BATCH_PAIRS, _BATCH_BYTES = 100, 16 * 2**20
_SECONDS_PER_BACKGROUND = 5  # more than an import takes to add one
_SELECT = """SELECT *, (SELECT count(*) FROM pairs WHERE dataset = datasets.id) AS count
    FROM datasets WHERE workspace = ?"""


@dataclass(frozen=True)
class Dataset:
    workspace: Workspace
    id: str
    origin: DatasetOrigin
    name: str
    meaning: Meaning
    doubt: str
    backgrounds: int = 0
    count: int = 0
    revision: int = 0  # of the meaning

    @property
    def database(self) -> Database:
        return self.workspace.database

    def check_ready(self) -> None:
        if self.doubt:
            raise InputError("First say what the masks' values mean, under Photos.")

    def pairs(self, start: int = 0, most: int = -1) -> list[Pair]:
        sql = "SELECT * FROM pairs WHERE dataset = ? ORDER BY rowid LIMIT ? OFFSET ?"
        return list(map(self.pair_of, self.database.rows(sql, self.id, most, start)))

    def pair(self, pair_id: str) -> Pair:
        sql = "SELECT * FROM pairs WHERE dataset = ? AND id = ?"
        if rows := self.database.rows(sql, self.id, pair_id):
            return self.pair_of(rows[0])
        raise NotFoundError("That photo is not in the dataset.")

    def pair_of(self, row: sqlite3.Row) -> Pair:
        photo, mask = (
            partial(read_stored, self.workspace.store, file_id)
            for file_id in (row["id"], row["drawn"] or row["mask"])
        )
        size, meaning = Size(row["width"], row["height"]), USUAL if row["drawn"] else self.meaning
        return Pair(row["name"], size, photo, mask, meaning, row["id"], row["drawn"])

    def first_mask(self, pair: Pair) -> bytes:
        """The pair's original mask, even if a drawn mask replaces it."""
        mask_id = self.database.value("SELECT mask FROM pairs WHERE id = ?", pair.id)
        return read_stored(self.workspace.store, str(mask_id))

    def left_out(self) -> dict[str, str]:
        sql = "SELECT path, reason FROM left_out WHERE dataset = ? ORDER BY path"
        return {row["path"]: row["reason"] for row in self.database.rows(sql, self.id)}

    def background_images(self) -> list[StoredImage]:
        """The backgrounds that came with it and are still in the library."""
        sql = "SELECT image FROM dataset_backgrounds WHERE dataset = ? ORDER BY rowid"
        recorded = [image_id for (image_id,) in self.database.rows(sql, self.id)]
        return [get_image(self.workspace, one) for one in recorded or self._older_backgrounds()]

    def _older_backgrounds(self) -> Iterator[str]:
        """Up to format 2, only the number of backgrounds was recorded.

        An import added them straight after its last mask, so their times identify them. A
        background that was added later may be private, and must not be taken for one of them.
        """
        sql = """SELECT files.rowid, mask FROM pairs JOIN files ON files.id = mask
            WHERE dataset = ? ORDER BY files.rowid DESC LIMIT 1"""
        if not self.backgrounds or not (last := self.database.rows(sql, self.id)):
            return
        place, mask_id = last[0]
        try:
            before = (self.workspace.store.files / mask_id).stat().st_mtime
        except FileNotFoundError:
            return
        sql = """SELECT id, CAST(strftime('%s', created) AS INTEGER)
            FROM images JOIN files USING (id)
            WHERE images.workspace = ? AND role = 'background' AND files.rowid > ?
            ORDER BY files.rowid LIMIT ?"""
        for image_id, added in self.database.rows(sql, self.workspace.id, place, self.backgrounds):
            if abs(added - before) > _SECONDS_PER_BACKGROUND:
                return
            before = added
            yield image_id

    def add_pairs(self, pairs: Iterable[Pair]) -> list[str]:
        """Store the pairs and return their ids. They are read in batches to limit memory."""
        pair_ids: list[str] = []
        for batch in _in_batches(pairs):
            contents = [io.BytesIO(file) for _, files in batch for file in files]
            with adding_files(self.workspace, contents) as ids:
                for file_id in ids:
                    self.own_file(file_id)
                for (pair, _), pair_id, mask_id in zip(batch, ids[::2], ids[1::2], strict=True):
                    sql = "INSERT INTO pairs VALUES (?, ?, ?, ?, ?, ?, NULL)"
                    name = storable_name(pair.name)
                    self.database.write(sql, pair_id, self.id, name, *pair.size, mask_id)
            pair_ids += ids[::2]
        return pair_ids

    def remove_pair(self, pair: Pair) -> None:
        query = """SELECT files.id FROM files, pairs
            WHERE pairs.id = ?1 AND files.id IN (pairs.id, mask, drawn)
            UNION SELECT id FROM label_maps WHERE pair = ?1"""
        delete_files(self.workspace, query, pair.id)

    def replace_mask(self, pair: Pair, mask: bytes | None) -> None:
        """Use `mask` for the pair, or its original mask if None. This deletes the pair's scores."""
        with adding_files(self.workspace, [io.BytesIO(mask)] if mask else []) as ids:
            drawn, before = ids[0] if mask else None, self.pair(pair.id).drawn
            if drawn:
                self.own_file(drawn)
            if drawn != before:
                self.database.write("UPDATE pairs SET drawn = ? WHERE id = ?", drawn, pair.id)
                self.database.write("DELETE FROM scores WHERE pair = ?", pair.id)
        if before:
            delete_files(self.workspace, "SELECT ?", before)

    def finish(
        self,
        left_out: dict[str, str],
        backgrounds: Sequence[str],
        precondition: Precondition = UNCONDITIONAL,
        copy_of: str | None = None,
    ) -> None:
        """Mark the dataset as complete. Until then, it is not listed."""
        with self.database.transaction():
            for path, reason in left_out.items():
                self.database.write("INSERT INTO left_out VALUES (?, ?, ?)", self.id, path, reason)
            sql = "UPDATE datasets SET complete = 1, backgrounds = ?, copy_of = ? WHERE id = ?"
            self.database.write(sql, len(backgrounds), copy_of, self.id)
            for image_id in backgrounds:
                sql = "INSERT OR IGNORE INTO dataset_backgrounds VALUES (?, ?)"
                self.database.write(sql, self.id, image_id)
            precondition.record(self.database, self.id)

    def save_meaning(self, meaning: Meaning, precondition: Precondition) -> None:
        """Save what the masks' values mean. If that changes, the dataset's scores are deleted."""
        with self.database.transaction():
            if precondition.is_repeat(self.database):
                return
            precondition.advance(self.database, "The dataset", "datasets", id=self.id)
            before = get_dataset(self.workspace, self.id).meaning
            sql = "UPDATE datasets SET meaning = ?, doubt = '' WHERE id = ?"
            self.database.write(sql, json.dumps(meaning), self.id)
            if meaning != before:
                sql = "DELETE FROM scores WHERE trial IN (SELECT id FROM trials WHERE dataset = ?)"
                self.database.write(sql, self.id)

    def delete(self) -> None:
        sql = "UPDATE datasets SET complete = 0, copy_of = NULL WHERE id = ?"
        delete_rows(self.workspace, sql, self.id)
        # A few hundred at a time, so that others can use the database in between.
        query = "SELECT id FROM dataset_files WHERE dataset = ? LIMIT 200"
        while delete_files(self.workspace, query, self.id):
            pass
        delete_rows(self.workspace, "DELETE FROM datasets WHERE id = ?", self.id)

    def own_file(self, file_id: str) -> None:
        self.database.write("INSERT INTO dataset_files VALUES (?, ?)", file_id, self.id)


def begin_dataset(
    workspace: Workspace, origin: DatasetOrigin, name: str, meaning: Meaning, doubt: str = ""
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
            """INSERT INTO datasets (id, workspace, origin, name, meaning, doubt)
            VALUES (?, ?, ?, ?, ?, ?)""",
            *(dataset.id, workspace.id, origin, name, json.dumps(meaning), doubt),
        )
    return dataset


def list_datasets(workspace: Workspace) -> list[Dataset]:
    """The newest import first, and the generated set last."""
    order = "origin = 'generated', origin = 'drawn', rowid DESC"
    return _select(workspace, f"complete ORDER BY {order}")


def has_evaluated(workspace: Workspace) -> bool:
    """Whether the user has opened Evaluate. The first visit creates the generated dataset."""
    return bool(list_datasets(workspace))


def get_dataset(workspace: Workspace, dataset_id: str) -> Dataset:
    for dataset in _select(workspace, "complete AND id = ?", dataset_id):
        return dataset
    raise NotFoundError("That dataset is not among yours. It may have been deleted.")


def find_dataset_copy(workspace: Workspace, original: str) -> Dataset | None:
    return next(iter(_select(workspace, "copy_of = ?", original)), None)


def link_image(image: StoredImage, pair_id: str) -> None:
    """Record that this library photo is the same picture as the dataset's pair."""
    image.workspace.database.write(
        "INSERT OR IGNORE INTO pair_images VALUES (?, ?)", image.id, pair_id
    )


def linked_image(dataset: Dataset, pair: Pair) -> str | None:
    image_id: str | None = dataset.database.value(
        "SELECT image FROM pair_images WHERE pair = ?", pair.id
    )
    return image_id


def linked_pair(image: StoredImage) -> tuple[Dataset, Pair] | None:
    sql = "SELECT dataset, pair FROM pair_images JOIN pairs ON id = pair WHERE image = ?"
    for dataset_id, pair_id in image.workspace.database.rows(sql, image.id):
        dataset = get_dataset(image.workspace, dataset_id)
        return dataset, dataset.pair(pair_id)
    return None


def remove_incomplete(store: Store) -> None:
    for (workspace_id,) in store.database.rows("SELECT workspace FROM datasets WHERE NOT complete"):
        for dataset in _select(Workspace(store, workspace_id), "NOT complete"):
            dataset.delete()


def _in_batches(pairs: Iterable[Pair]) -> Iterator[list[tuple[Pair, tuple[bytes, bytes]]]]:
    batch, size = [], 0
    for pair in pairs:
        files = pair.photo(), pair.mask()
        batch.append((pair, files))
        size += sum(map(len, files))
        if len(batch) == _BATCH_PAIRS or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _select(workspace: Workspace, condition: str, *values: str) -> list[Dataset]:
    fields = "id", "origin", "name", "doubt", "backgrounds", "count", "revision"
    return [
        Dataset(
            workspace, meaning=json.loads(row["meaning"]), **{name: row[name] for name in fields}
        )
        for row in workspace.database.rows(f"{_SELECT} AND {condition}", workspace.id, *values)
    ]
