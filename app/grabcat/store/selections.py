"""A photo's selection: a list of steps, of which undo and redo choose how many are in force."""

import json
from dataclasses import dataclass

import numpy as np

from grabcat.cutout.history import ForgetClick, Steps, mask_without, resolved, standing_hints
from grabcat.cutout.masks import pack_mask, unpack_mask
from grabcat.cutout.operations import Operation, SmartClick
from grabcat.runtime.arrays import Mask
from grabcat.runtime.errors import ConflictError, TooLargeError
from grabcat.store.images import StoredImage, found
from grabcat.store.quota import check_room

MOST_STEPS = 2000


@dataclass(frozen=True)
class Selection:
    image: StoredImage
    revision: int  # rises with every change, undo included
    step: int
    steps: int
    packed: bytes | None

    @classmethod
    def of(cls, image: StoredImage) -> "Selection":
        rows = image.workspace.database.rows(
            """SELECT revision, step,
                (SELECT count(*) FROM selection_steps WHERE image = id),
                (SELECT mask FROM selection_steps WHERE image = id AND step = images.step)
            FROM images WHERE id = ?""",
            image.id,
        )
        return cls(image, *found(rows))

    def mask(self) -> Mask:
        return self._unpack(self.packed)

    def history(self) -> Steps:
        sql = """SELECT step, operation FROM selection_steps
            WHERE image = ? AND step <= ? ORDER BY step"""
        rows = self.image.workspace.database.rows(sql, self.image.id, self.step)
        return {number: json.loads(operation) for number, operation in rows}

    def expect(self, revision: int | None) -> "Selection":
        if revision is not None and revision != self.revision:
            raise _conflict()
        return self

    def apply(self, operation: Operation | ForgetClick) -> tuple["Selection", Mask]:
        """Add a step, in place of any that could be redone; returns the new mask too."""
        if self.step >= MOST_STEPS:
            raise TooLargeError(
                f"A selection holds {MOST_STEPS:,} steps. Open the photo anew to go on."
            )
        photo, history = self.image.photo, self.history()
        if isinstance(operation, SmartClick):
            operation = resolved(operation, history)
        if isinstance(operation, ForgetClick):
            mask = mask_without(operation.step, history, photo, self._mask_after)
        else:
            mask = self.mask()
            operation.apply(mask, photo, list(standing_hints(history).values()))
        packed = pack_mask(mask)
        # A click that changes nothing now still steers later ones.
        unchanged = packed == self.packed if self.packed else not mask.any()
        if unchanged and not isinstance(operation, SmartClick | ForgetClick):
            return self, mask
        database, step = self.image.workspace.database, self.step + 1
        with database.transaction():
            check_room(self.image.workspace, len(packed))
            self._move_to(step)
            sql = "DELETE FROM selection_steps WHERE image = ? AND step >= ?"
            database.write(sql, self.image.id, step)
            sql = "INSERT INTO selection_steps VALUES (?, ?, ?, ?)"
            database.write(sql, self.image.id, step, operation.model_dump_json(), packed)
        return Selection(self.image, self.revision + 1, step, step, packed), mask

    def move(self, steps: int) -> "Selection":
        """Undo (-1) or redo (1), if there is such a step."""
        if not 0 <= self.step + steps <= self.steps:
            return self
        with self.image.workspace.database.transaction():
            self._move_to(self.step + steps)
            return self.of(self.image)

    def _mask_after(self, step: int) -> Mask:
        sql = "SELECT mask FROM selection_steps WHERE image = ? AND step = ?"
        rows = self.image.workspace.database.rows(sql, self.image.id, step)
        return self._unpack(rows[0]["mask"] if rows else None)

    def _unpack(self, packed: bytes | None) -> Mask:
        size = self.image.size
        return unpack_mask(packed, size) if packed else np.zeros(size.shape, bool)

    def _move_to(self, step: int) -> None:
        sql = "UPDATE images SET step = ?, revision = revision + 1 WHERE id = ? AND revision = ?"
        if not self.image.workspace.database.write(sql, step, self.image.id, self.revision):
            raise _conflict()


def _conflict() -> ConflictError:
    return ConflictError("The selection was changed in another tab. Check it, then try again.")
