"""A photo's selection, stored as a list of steps. Undo and redo move the current step."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from grabcat.segmentation.settings import Settings
from grabcat.store.database import Database
from grabcat.store.folder import Workspace
from grabcat.store.images import StoredImage
from grabcat.store.quota import check_room
from grabcat.store.revisions import Position, Precondition, UndoStack

MOST_STEPS = 2000
SELECTION_STEPS = UndoStack("The selection", "images", "selection_steps", "image")

_BEGUN = """SELECT 1 FROM selection_steps
    WHERE image = {} AND json_extract(operation, '$.action') != 'split' LIMIT 1"""


@dataclass(frozen=True)
class StoredSelection:
    """A selection at one revision. Changing it fails if the stored one has changed since."""

    image: StoredImage
    position: Position
    packed: bytes | None  # the mask; None before the first step

    @classmethod
    def of(cls, image: StoredImage) -> "StoredSelection":
        with image.workspace.database.snapshot():
            position = SELECTION_STEPS.position(image.workspace.database, image.id)
            return cls(image, position, packed_step(image, position.step, "mask"))

    def operations(self, first: int, last: int) -> list[dict[str, Any]]:
        sql = """SELECT operation FROM selection_steps
            WHERE image = ? AND step BETWEEN ? AND ? ORDER BY step"""
        return [json.loads(row[0]) for row in self._database.rows(sql, self.image.id, first, last)]

    def push(
        self,
        operation: Mapping[str, Any],
        mask: bytes,
        region: bytes | None,
        key: str | None,
        settings: Settings | None = None,
    ) -> "StoredSelection":
        """Add a step. If `settings` are given, they are saved in the same transaction."""
        with self._changing(settings):
            check_room(self.image.workspace, len(mask) + len(region or b""))
            precondition = Precondition(self.position.revision, key)
            SELECTION_STEPS.push(
                self._database, self.image.id, precondition, json.dumps(operation), mask, region
            )
            return self.of(self.image)

    def move_to(self, step: int, key: str | None, settings: Settings | None) -> "StoredSelection":
        with self._changing(settings):
            precondition = Precondition(self.position.revision, key)
            SELECTION_STEPS.move_to(self._database, self.image.id, precondition, step)
            return self.of(self.image)

    @property
    def _database(self) -> Database:
        return self.image.workspace.database

    @contextmanager
    def _changing(self, settings: Settings | None) -> Iterator[None]:
        with self._database.transaction():
            if settings:
                sql = "UPDATE images SET settings = ? WHERE id = ?"
                self._database.write(sql, settings.model_dump_json(), self.image.id)
            yield


def packed_step(image: StoredImage, step: int, part: Literal["mask", "region"]) -> bytes | None:
    sql = f"SELECT {part} FROM selection_steps WHERE image = ? AND step = ?"
    packed: bytes | None = image.workspace.database.value(sql, image.id, step)
    return packed


def selection_revision(image: StoredImage) -> int:
    """Read only the revision, which is faster than loading the mask."""
    return SELECTION_STEPS.position(image.workspace.database, image.id).revision


def has_begun(image: StoredImage) -> bool:
    """Whether anything has ever been selected or cleared."""
    return bool(image.workspace.database.value(_BEGUN.format("?"), image.id))


class Progress(NamedTuple):
    """How far the work on a photo's selection has come."""

    revision: int
    begun: bool
    last_step: dict[str, Any]  # the current step; empty if there is none


def progress_of_all(workspace: Workspace) -> dict[str, Progress]:
    """The progress of every image, by id. No mask is read."""
    sql = f"""SELECT id, revision, EXISTS ({_BEGUN.format("images.id")}),
        (SELECT operation FROM selection_steps WHERE image = images.id AND step = images.step)
        FROM images WHERE workspace = ?"""
    return {
        image_id: Progress(revision, bool(begun), json.loads(step or "{}"))
        for image_id, revision, begun, step in workspace.database.rows(sql, workspace.id)
    }
