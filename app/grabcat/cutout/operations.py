"""The steps that build a selection. Each turns a full-size mask into the next."""

from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import has_alpha
from grabcat.runtime.arrays import Mask
from grabcat.runtime.errors import InputError
from grabcat.segmentation.pipeline import segment_photo
from grabcat.segmentation.regions import look_up
from grabcat.segmentation.settings import MOST_SEGMENTS, Settings
from grabcat.segmentation.views import check_segments

Point = tuple[NonNegativeInt, NonNegativeInt]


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

    def apply(self, mask: Mask, photo: Photo) -> Mask:
        assert self.settings is not None
        result = segment_photo(photo, self.settings)
        check_segments(result, self.segments)
        chosen = np.isin(result.piece_labels, self.segments)
        if max(self.pieces, default=0) >= len(chosen):
            raise InputError(f"There is no piece {max(self.pieces)}.")
        chosen[self.pieces] = True
        if self.points:
            check_points(self.points, photo)
            columns, rows = zip(*self.points, strict=True)
            under = result.enlarge(result.grid_pieces)[rows, columns]
            chosen[under[under >= 0]] = True
        region = result.enlarge(look_up(chosen, result.grid_pieces, outside=False), outside=False)
        return mask | region if self.action == "take" else mask > region


class ChangeAll(BaseOperation):
    action: Literal["invert", "clear"]

    def apply(self, mask: Mask, photo: Photo) -> Mask:
        return only_visible(~mask, photo) if self.action == "invert" else np.zeros_like(mask)


Operation = ChooseSegments | ChangeAll


def check_points(points: list[Point], photo: Photo) -> None:
    for x, y in points:
        if not (0 <= x < photo.size.width and 0 <= y < photo.size.height):
            raise InputError(f"The point ({x}, {y}) lies outside the {photo.size} photo.")


def only_visible(mask: Mask, photo: Photo) -> Mask:
    pixels = photo.pixels
    return mask & (pixels[..., 3] > 0) if has_alpha(pixels) else mask
