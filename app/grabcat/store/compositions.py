"""Saved compositions, as they are read and drawn."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from pydantic import BaseModel

from grabcat.cutout.dressing import Light
from grabcat.cutout.scene import Layer, Placement, Scene, full_size
from grabcat.imaging.photo import SCREEN_SIDE
from grabcat.imaging.pixels import Size, has_alpha
from grabcat.imaging.read import read_own_file
from grabcat.imaging.resize import resize_smoothly
from grabcat.runtime.arrays import Pixels
from grabcat.runtime.errors import NotFoundError
from grabcat.store.files import delete_files, file_path
from grabcat.store.folder import Workspace
from grabcat.store.images import StoredImage


class Origin(BaseModel):
    """How a layer was made."""

    name: str
    light: Light
    edges: str
    actions: list[str]  # the kinds of selection step, in order of first use
    settings: list[dict[str, Any]]  # of the segmentations that segments were taken from


class StoredLayer(BaseModel):
    id: str
    source: str | None  # the photo, while it exists
    width: int
    height: int
    origin: Origin
    placement: Placement


@dataclass(frozen=True)
class Composition:
    workspace: Workspace
    id: str
    name: str
    frame: Size
    background: str
    background_file: str | None
    revision: int
    layers: list[StoredLayer]

    @property
    def full_size(self) -> Size:
        return full_size(self.frame, [(layer.height, layer.placement) for layer in self.layers])

    @property
    def cache_owner(self) -> tuple[str, str]:
        return self.workspace.id, self.id

    def find_layer(self, layer_id: str) -> StoredLayer:
        for layer in self.layers:
            if layer.id == layer_id:
                return layer
        raise NotFoundError("That layer is not in the composition. It may have been deleted.")

    def backdrop(self, screen: bool) -> Pixels | str | None:
        if self.background_file:
            return self._pixels(self.background_file, screen)
        return self.background if self.background.startswith("#") else None

    def drawable(self, layer: StoredLayer, screen: bool) -> Layer:
        pixels = self._pixels(layer.id, screen)
        rgba = (
            pixels
            if has_alpha(pixels)
            else np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2RGBA), np.uint8)
        )
        return Layer(rgba, layer.origin.light, layer.placement)

    def scene(self, screen: bool = False) -> Scene:
        layers = [self.drawable(layer, screen) for layer in self.layers]
        return Scene(self.frame, self.backdrop(screen), layers)

    def delete(self) -> None:
        files = [layer.id for layer in self.layers]
        delete_files(self.workspace, [*files, self.background_file or ""])
        self.workspace.database.write("DELETE FROM compositions WHERE id = ?", self.id)
        self.workspace.database.erase_history()
        self.workspace.store.cache.forget(self.cache_owner)

    def remember(self, file_id: str, pixels: Pixels) -> None:
        """Spare the decoding of what has just been stored."""
        self._cached(file_id, "pixels", lambda: np.ascontiguousarray(pixels))

    def _pixels(self, file_id: str, screen: bool) -> Pixels:
        def full() -> Pixels:
            path = file_path(self.workspace, file_id)
            return self._cached(file_id, "pixels", lambda: read_own_file(path))

        def small() -> Pixels:
            pixels = full()
            return resize_smoothly(pixels, Size.of(pixels).within(SCREEN_SIDE))

        return self._cached(file_id, "screen", small) if screen else full()

    def _cached(self, file_id: str, form: str, compute: Callable[[], Pixels]) -> Pixels:
        return self.workspace.store.cache.get(((self.workspace.id, file_id), form), compute)


def get_composition(workspace: Workspace, composition_id: str) -> Composition:
    for composition in _select(workspace, "id = ?", composition_id):
        return composition
    raise NotFoundError("That composition is not in your library. It may have been deleted.")


def list_compositions(workspace: Workspace) -> list[Composition]:
    return _select(workspace, "TRUE")


def made_from(image: StoredImage) -> list[Composition]:
    uses = "background_source = ? OR id IN (SELECT composition FROM layers WHERE source = ?)"
    return _select(image.workspace, uses, image.id, image.id)


def _select(workspace: Workspace, condition: str, *values: str) -> list[Composition]:
    def layers(composition_id: str) -> list[StoredLayer]:
        sql = "SELECT * FROM layers WHERE composition = ? ORDER BY position"
        return [
            StoredLayer(
                **{name: row[name] for name in ("id", "source", "width", "height")},
                origin=Origin.model_validate_json(row["origin"]),
                placement=Placement.model_validate_json(row["placement"]),
            )
            for row in workspace.database.rows(sql, composition_id)
        ]

    sql = f"SELECT * FROM compositions WHERE workspace = ? AND ({condition}) ORDER BY rowid DESC"
    return [
        Composition(
            workspace=workspace,
            frame=Size(row["width"], row["height"]),
            layers=layers(row["id"]),
            **{
                name: row[name]
                for name in ("id", "name", "background", "background_file", "revision")
            },
        )
        for row in workspace.database.rows(sql, workspace.id, *values)
    ]
