"""The steps that build a selection. Each changes a full-size mask in place."""

from collections.abc import Callable, Sequence
from typing import Annotated, Literal

import cv2
import numpy as np
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

from grabcat.cutout import clean_up
from grabcat.cutout.by_model import Extent
from grabcat.cutout.selector import Hint, Model, Selector, check_points, subject_in_box
from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import has_alpha
from grabcat.runtime.arrays import Mask
from grabcat.runtime.errors import InputError
from grabcat.segmentation.pipeline import segment_photo
from grabcat.segmentation.regions import look_up
from grabcat.segmentation.settings import MOST_SEGMENTS, Settings
from grabcat.segmentation.views import check_segments

Point = tuple[NonNegativeInt, NonNegativeInt]
Path = Annotated[list[Point], Field(min_length=1, max_length=2000, description="Full-size [x, y].")]


class BaseOperation(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class ChooseSegments(BaseOperation):
    action: Literal["take", "remove"]
    segments: list[int] = Field([], max_length=MOST_SEGMENTS, description="Whole segments.")
    points: list[Point] = Field(
        [], max_length=1000, description="The connected piece under each full-size [x, y]."
    )
    pieces: list[NonNegativeInt] = Field(
        [], max_length=1000, description="Connected pieces, as the page's piece map numbers them."
    )
    settings: Settings | None = Field(None, description="By default, the photo's current ones.")

    def apply(self, mask: Mask, photo: Photo, hints: Sequence[Hint]) -> None:
        assert self.settings is not None
        result = segment_photo(photo, self.settings)
        check_segments(result, self.segments)
        chosen = np.isin(result.piece_labels, self.segments)
        if max(self.pieces, default=0) >= len(chosen):
            raise InputError(f"There is no piece {max(self.pieces)}.")
        chosen[self.pieces] = True
        if self.points:
            check_points(self.points, photo.size)
            columns, rows = zip(*self.points, strict=True)
            under = result.enlarge(result.grid_pieces)[rows, columns]
            chosen[under[under >= 0]] = True
        region = result.enlarge(look_up(chosen, result.grid_pieces, outside=False), outside=False)
        mask[region] = self.action == "take"


class SmartClick(BaseOperation):
    """A click, or a stroke through several points, that spreads by itself."""

    action: Literal["click"]
    points: Path
    keep: bool = True
    model: Model = Field("colour", description="`learned` needs the extra of that name.")
    extent: Extent = Field("auto", description="How much of a thing the learned model takes.")
    replace: bool | None = Field(
        None, description="Begin afresh. By default, a learned keep click replaces a bare guess."
    )

    def apply(self, mask: Mask, photo: Photo, hints: Sequence[Hint]) -> None:
        if self.replace:
            mask[:], hints = False, []
        Selector(photo, self.model).spread(mask, Hint(self.points, self.keep, self.extent), hints)


class Box(BaseOperation):
    """Keep the subject found between two corners, or remove everything between them."""

    action: Literal["box"]
    points: tuple[Point, Point]
    keep: bool = True

    def apply(self, mask: Mask, photo: Photo, hints: Sequence[Hint]) -> None:
        check_points(self.points, photo.size)
        (left, top), (right, bottom) = np.sort(self.points, axis=0).tolist()
        if self.keep:
            mask |= subject_in_box(photo, left, top, right, bottom)
        else:
            mask[top : bottom + 1, left : right + 1] = False


class Brush(BaseOperation):
    """Paint or erase exactly along a path."""

    action: Literal["brush"]
    points: Path
    radius: int = Field(ge=1, le=2000)
    keep: bool = True

    def apply(self, mask: Mask, photo: Photo, hints: Sequence[Hint]) -> None:
        check_points(self.points, photo.size)
        path = np.array([self.points[0], *self.points], np.int32)
        cv2.polylines(mask.view(np.uint8), [path], False, int(self.keep), 2 * self.radius)
        _drop_transparent(mask, photo)


class ChangeAll(BaseOperation):
    action: Literal["guess", "invert", "clear", "fill_holes", "drop_specks", "grow", "shrink"]

    def apply(self, mask: Mask, photo: Photo, hints: Sequence[Hint]) -> None:
        def clicked(keep: bool) -> list[tuple[int, int]]:
            return [point for hint in hints if hint.keep == keep for point in hint.points]

        changes: dict[str, Callable[[], Mask | bool]] = {
            "guess": lambda: Selector(photo).guess(),
            "invert": lambda: ~mask,
            "clear": lambda: False,
            "fill_holes": lambda: clean_up.fill_holes(mask, clicked(False)),
            "drop_specks": lambda: clean_up.drop_specks(mask, clicked(True)),
            "grow": lambda: clean_up.grow(mask),
            "shrink": lambda: clean_up.shrink(mask),
        }
        mask[:] = changes[self.action]()
        _drop_transparent(mask, photo)


Operation = ChooseSegments | SmartClick | Box | Brush | ChangeAll


def _drop_transparent(mask: Mask, photo: Photo) -> None:
    if has_alpha(photo.pixels):
        mask &= photo.pixels[..., 3] > 0
