"""The operations that build a selection. Each `apply` changes a full-size mask in place.

An operation that gets its pixels from segments or from a search also returns those pixels. They are
stored, so that the step can be replayed without computing them again.
"""

from collections.abc import Callable, Sequence
from typing import Annotated, Literal

import cv2
import numpy as np
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import has_alpha
from grabcat.runtime.arrays import Mask, Pixels
from grabcat.runtime.errors import InputError
from grabcat.segmentation.methods import MOST_SEGMENTS
from grabcat.segmentation.pipeline import segment_photo
from grabcat.segmentation.regions import look_up
from grabcat.segmentation.settings import Settings
from grabcat.segmentation.views import check_segments
from grabcat.selection import clean_up
from grabcat.selection.finders import BEST_FINDER, FINDER_NAMES, finder_for_clicks
from grabcat.selection.guessing import subject_in_box
from grabcat.selection.hints import Extent, Hint, check_points
from grabcat.selection.selector import Selector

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

    def apply(self, mask: Mask, photo: Photo, hints: Sequence[Hint]) -> Mask:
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
        return region


class SmartClick(BaseOperation):
    """A click, or a stroke through several points, that selects the region around it."""

    action: Literal["click"]
    points: Path
    keep: bool = True
    model: Annotated[str, FINDER_NAMES] | None = Field(
        None, description="By default `learned`, or `colour` until that is downloaded."
    )
    extent: Extent = Field("auto", description="How much of a thing the learned model takes.")
    view: tuple[Point, Point] | None = Field(
        None, description="The corners of a zoomed view. The click then makes a small fix in it."
    )
    replace: bool | None = Field(
        None,
        description="Replace the selection. By default, a learned keep click replaces a guess "
        "that was doubtful or made by colour.",
    )

    def finder(self, photo: Photo) -> str:
        return self.model or finder_for_clicks(photo.models)

    def apply(self, mask: Mask, photo: Photo, hints: Sequence[Hint]) -> None:
        if self.replace:
            mask[:], hints = False, []
        hint = Hint(self.points, self.keep, self.extent, self.view)
        Selector(photo, self.finder(photo)).spread(mask, hint, hints)


class GuessSubject(BaseOperation):
    """Start again from the likely subject."""

    action: Literal["guess"]
    model: Annotated[str, FINDER_NAMES] = Field(
        BEST_FINDER, description="Until `learned` is downloaded, `colour` is used."
    )


class Box(BaseOperation):
    """Keep the subject found between two corners, or remove everything between them."""

    action: Literal["box"]
    points: tuple[Point, Point]
    keep: bool = True

    def apply(self, mask: Mask, photo: Photo, hints: Sequence[Hint]) -> Mask | None:
        check_points(self.points, photo.size)
        (left, top), (right, bottom) = np.sort(self.points, axis=0).tolist()
        if not self.keep:
            mask[top : bottom + 1, left : right + 1] = False
            return None
        region = subject_in_box(photo, left, top, right, bottom)
        mask |= region
        return region


class Stroke(BaseOperation):
    points: Path
    radius: int = Field(ge=1, le=2000)
    keep: bool = True

    def draw(self, plane: Pixels) -> None:
        path = np.array([self.points[0], *self.points], np.int32)
        cv2.polylines(plane, [path], False, int(self.keep), 2 * self.radius)


class Brush(Stroke):
    """Paint or erase exactly along a path."""

    action: Literal["brush"]

    def apply(self, mask: Mask, photo: Photo, hints: Sequence[Hint]) -> None:
        check_points(self.points, photo.size)
        self.draw(mask.view(np.uint8))
        _drop_transparent(mask, photo)


class RefineEdge(Stroke):
    """Mark where the soft edge should look for hair. Without `keep`, erase such a mark."""

    action: Literal["refine"]

    def apply(self, mask: Mask, photo: Photo, hints: Sequence[Hint]) -> None:
        check_points(self.points, photo.size)


class ChangeAll(BaseOperation):
    action: Literal["invert", "clear", "fill_holes", "drop_specks", "grow", "shrink"]

    def apply(self, mask: Mask, photo: Photo, hints: Sequence[Hint]) -> None:
        def clicked(keep: bool) -> list[tuple[int, int]]:
            return [point for hint in hints if hint.keep == keep for point in hint.points]

        changes: dict[str, Callable[[], Mask | bool]] = {
            "invert": lambda: ~mask,
            "clear": lambda: False,
            "fill_holes": lambda: clean_up.fill_holes(mask, clicked(False)),
            "drop_specks": lambda: clean_up.drop_specks(mask, clicked(True)),
            "grow": lambda: clean_up.grow(mask),
            "shrink": lambda: clean_up.shrink(mask),
        }
        mask[:] = changes[self.action]()
        _drop_transparent(mask, photo)


class ForgetClick(BaseOperation):
    """Redo the selection as if one click or stroke had not been made."""

    action: Literal["forget"]
    step: int


class Split(BaseOperation):
    """Divide a segment in two. It changes no pixel, and is a step so that it can be undone."""

    action: Literal["split"]
    segment: NonNegativeInt
    settings: Settings | None = Field(None, description="By default, the photo's current ones.")


class UndoOrRedo(BaseOperation):
    action: Literal["undo", "redo"]


Operation = ChooseSegments | SmartClick | Box | Brush | RefineEdge | ChangeAll
Change = Operation | GuessSubject | ForgetClick | Split | UndoOrRedo


def _drop_transparent(mask: Mask, photo: Photo) -> None:
    if has_alpha(photo.pixels):
        mask &= photo.pixels[..., 3] > 0
