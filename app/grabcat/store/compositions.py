"""Saved compositions. Each owns a copy of every picture that one of its steps shows."""

import json
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from grabcat.compose.background import Background, BackgroundField
from grabcat.compose.canvas import Canvas
from grabcat.compose.effects import Light
from grabcat.compose.scene import Placement, full_size
from grabcat.imaging.headers import Dpi
from grabcat.imaging.pixels import Size
from grabcat.runtime.errors import NotFoundError
from grabcat.store.database import new_id, storable_name
from grabcat.store.files import delete_files
from grabcat.store.folder import Workspace
from grabcat.store.images import StoredImage
from grabcat.store.revisions import Position, Precondition, UndoStack

MOST_UNDONE = 100
COMPOSITION_STEPS = UndoStack("The composition", "compositions", "composition_steps", "composition")

_COPIES = """SELECT id, composition, source FROM layers
    UNION ALL SELECT id, composition, source FROM composition_backgrounds"""
# Matches copies of backgrounds that were deleted from the library. No other copy exists, so these
# are kept and can still be chosen.
_ORPHANED = "source IS NULL AND background LIKE 'image:%'"


class Arrangement(BaseModel):
    """One step of a composition."""

    model_config = ConfigDict(frozen=True)

    frame: Size  # the background's shape, which the canvas takes unless one is chosen
    canvas: str | None = None
    round: bool = False
    background: BackgroundField
    background_file: str | None
    layers: dict[str, Placement]  # by id, from back to front

    @property
    def surface(self) -> Canvas:
        return Canvas.parse(self.canvas) if self.canvas else Canvas(self.frame, exact=False)

    def changed(self, **fields: object) -> "Arrangement":
        return self.model_copy(update=fields)


class LayerOrigin(BaseModel):
    """How a layer was made."""

    name: str
    light: Light
    edges: str
    actions: list[str]  # the tools used besides segments, in order of first use
    settings: list[dict[str, Any]]  # of the segmentations that segments were taken from
    plugins: list[str] = []  # digests of the plugins that the segmentations used
    dpi: Dpi | None = None


class StoredLayer(BaseModel):
    id: str
    source: str | None  # the photo, while it exists
    width: int
    height: int
    origin: LayerOrigin
    placement: Placement


class BackgroundCopy(NamedTuple):
    id: str
    background: Background
    source: str | None  # the picture in the library, while it exists
    frame: Size

    @property
    def is_only_copy(self) -> bool:
        return self.background.kind == "image" and self.source is None


@dataclass(frozen=True)
class Composition:
    workspace: Workspace
    id: str
    name: str
    created: str | None  # in UTC; None if it was made in store format 1
    position: Position
    can_undo: bool
    arrangement: Arrangement
    layers: list[StoredLayer]
    backgrounds: list[BackgroundCopy]

    @property
    def can_redo(self) -> bool:
        return self.position.step < self.position.last

    @property
    def full_size(self) -> Size:
        heights = [(layer.height, layer.placement) for layer in self.layers]
        return full_size(self.arrangement.surface, heights)

    @property
    def dpi(self) -> Dpi | None:
        return next((layer.origin.dpi for layer in self.layers if layer.origin.dpi), None)

    def shows(self, image: StoredImage) -> bool:
        behind = (one for one in self.backgrounds if one.id == self.arrangement.background_file)
        return image.id in (*(one.source for one in behind), *(one.source for one in self.layers))

    def find_layer(self, layer_id: str) -> StoredLayer:
        for layer in self.layers:
            if layer.id == layer_id:
                return layer
        raise NotFoundError("That layer is not in the composition. It may have been deleted.")

    def on_background(self, copy_id: str) -> "Composition":
        """Return the composition as it would look with another of its stored backgrounds."""
        for copy in self.backgrounds:
            if copy.id == copy_id:
                arrangement = self.arrangement.changed(frame=copy.frame, background_file=copy.id)
                return replace(self, arrangement=arrangement)
        raise NotFoundError("The composition no longer keeps that background.")

    def last_placement(self, layer_id: str) -> Placement | None:
        """Where a layer was in the latest step that has it."""
        sql = "SELECT arrangement FROM composition_steps WHERE composition = ? ORDER BY step DESC"
        for (text,) in self.workspace.database.rows(sql, self.id):
            if placement := Arrangement.model_validate_json(text).layers.get(layer_id):
                return placement
        return None

    def rename(self, name: str) -> None:
        sql = "UPDATE compositions SET name = ? WHERE id = ?"
        self.workspace.database.write(sql, storable_name(name), self.id)

    def reloaded(self) -> "Composition":
        return get_composition(self.workspace, self.id)

    def push(
        self, precondition: Precondition, change: Callable[["Composition"], Arrangement]
    ) -> None:
        """Add an undo step. `change` gets the latest composition and returns its arrangement."""
        database = self.workspace.database
        with database.transaction():
            now = self.reloaded()
            precondition.check(now.position.revision, COMPOSITION_STEPS.thing)
            if (step := change(now).model_dump_json()) == now.arrangement.model_dump_json():
                precondition.advance(database, COMPOSITION_STEPS.thing, "compositions", id=self.id)
                return
            COMPOSITION_STEPS.push(database, self.id, precondition, step)
            sql = "DELETE FROM composition_steps WHERE composition = ? AND step <= ?"
            database.write(sql, self.id, now.position.step - MOST_UNDONE)

    def move(self, steps: Literal[-1, 1], precondition: Precondition) -> None:
        """Undo or redo, if there is such a step."""
        with self.workspace.database.transaction():
            now = self.reloaded()
            possible = now.can_redo if steps > 0 else now.can_undo
            step = now.position.step + steps if possible else now.position.step
            COMPOSITION_STEPS.move_to(self.workspace.database, self.id, precondition, step)

    def delete_unused(self) -> None:
        """Delete the copies that no step shows any more."""
        query = f"""SELECT id FROM ({_COPIES}) WHERE composition = ?1
            AND id NOT IN (SELECT id FROM composition_backgrounds WHERE {_ORPHANED})
            AND NOT EXISTS (SELECT 1 FROM composition_steps
                WHERE composition = ?1 AND instr(arrangement, id))"""
        delete_files(self.workspace, query, self.id)

    def forget(self, image: StoredImage) -> None:
        """Delete the copies of a picture that is no longer shown, and clear the undo history."""
        sql = """DELETE FROM composition_steps
            WHERE composition = ?1 AND step != (SELECT step FROM compositions WHERE id = ?1)"""
        query = f"SELECT id FROM ({_COPIES}) WHERE composition = ? AND source = ?"
        delete_files(
            self.workspace,
            query,
            self.id,
            image.id,
            then=partial(self.workspace.database.write, sql, self.id),
        )
        self.delete_unused()

    def delete(self) -> None:
        row = partial(
            self.workspace.database.write, "DELETE FROM compositions WHERE id = ?", self.id
        )
        query = f"SELECT id FROM ({_COPIES}) WHERE composition = ?"
        delete_files(self.workspace, query, self.id, then=row)


def insert_composition(
    workspace: Workspace, name: str, first: Arrangement, precondition: Precondition
) -> str:
    database, composition_id = workspace.database, new_id()
    with database.transaction():
        sql = """INSERT INTO compositions (id, workspace, name, created)
            VALUES (?, ?, ?, CURRENT_TIMESTAMP)"""
        database.write(sql, composition_id, workspace.id, name)
        sql = "INSERT INTO composition_steps VALUES (?, 0, ?)"
        database.write(sql, composition_id, first.model_dump_json())
        precondition.record(database, composition_id)
    return composition_id


def insert_layer(
    image: StoredImage, composition_id: str, file_id: str, size: Size, origin: LayerOrigin
) -> None:
    sql = "INSERT INTO layers VALUES (?, ?, ?, ?, ?, ?)"
    image.workspace.database.write(
        sql, file_id, composition_id, image.id, *size, origin.model_dump_json()
    )


def insert_background(workspace: Workspace, composition_id: str, copy: BackgroundCopy) -> None:
    sql = "INSERT INTO composition_backgrounds VALUES (?, ?, ?, ?, ?, ?)"
    workspace.database.write(
        sql, copy.id, composition_id, str(copy.background), copy.source, *copy.frame
    )


def get_composition(workspace: Workspace, composition_id: str) -> Composition:
    for composition in _select(workspace, "id = ?", composition_id):
        return composition
    raise NotFoundError("That composition is not in your library. It may have been deleted.")


def list_compositions(workspace: Workspace) -> list[Composition]:
    return _select(workspace, "TRUE")


def made_from(image: StoredImage) -> list[Composition]:
    """The compositions that hold a copy of the image, either to show it or only for undo."""
    return _select(
        image.workspace, f"id IN (SELECT composition FROM ({_COPIES}) WHERE source = ?)", image.id
    )


def begun_from(image: StoredImage) -> Composition | None:
    """The newest composition that was started from this photo and still shows it."""
    first = "(SELECT source FROM layers WHERE composition = compositions.id ORDER BY rowid LIMIT 1)"
    found = _select(image.workspace, f"{first} = ?", image.id)
    return next((composition for composition in found if composition.shows(image)), None)


def _select(workspace: Workspace, condition: str, *values: str) -> list[Composition]:
    sql = f"""SELECT id, name, created FROM compositions
        WHERE workspace = ? AND {condition} ORDER BY rowid DESC"""
    with workspace.database.snapshot():
        return [
            _load(workspace, *row) for row in workspace.database.rows(sql, workspace.id, *values)
        ]


def _load(workspace: Workspace, composition_id: str, name: str, created: str | None) -> Composition:
    def rows(table: str, condition: str = "TRUE", *values: object) -> list[sqlite3.Row]:
        sql = f"SELECT * FROM {table} WHERE composition = ? AND {condition}"
        return workspace.database.rows(sql, composition_id, *values)

    position = COMPOSITION_STEPS.position(workspace.database, composition_id)
    *earlier, now = rows("composition_steps", "step IN (?2 - 1, ?2) ORDER BY step", position.step)
    arrangement = Arrangement.model_validate_json(now["arrangement"])
    copies = {row["id"]: dict(row, origin=json.loads(row["origin"])) for row in rows("layers")}
    layers = [StoredLayer(**copies[key], placement=at) for key, at in arrangement.layers.items()]
    backgrounds = [
        BackgroundCopy(
            row["id"],
            Background.parse(row["background"]),
            row["source"],
            Size(row["width"], row["height"]),
        )
        for row in rows("composition_backgrounds")
    ]
    return Composition(
        workspace,
        composition_id,
        name,
        created,
        position,
        bool(earlier),
        arrangement,
        layers,
        backgrounds,
    )
