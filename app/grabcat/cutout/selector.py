"""Smart clicks: from a few points on a photo to a full-size mask."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike

from grabcat.cutout.by_colour import ByColour
from grabcat.cutout.by_model import ByModel, Extent
from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import Size, checked_picture, has_alpha
from grabcat.runtime.arrays import Ints, Mask
from grabcat.runtime.errors import InputError

Model = Literal["colour", "learned"]
MODELS = get_args(Model)

_MOST_STROKE_POINTS = 2000


class Hint(NamedTuple):
    """A click, or a stroke through several points."""

    points: Sequence[tuple[int, int]]
    keep: bool
    extent: Extent = "auto"  # heeded by the learned model


class Selector:
    """Does the work that depends only on the photo, so that each click is quick."""

    def __init__(self, image: ArrayLike | Photo, model: Model = "colour") -> None:
        if model not in MODELS:
            raise InputError(f"No model is called {model!r}. Use {', '.join(MODELS)}.")
        photo = image if isinstance(image, Photo) else Photo.of(checked_picture(image))
        self._size, self._pixels = photo.size, photo.pixels
        self._way = ByModel(photo) if model == "learned" else ByColour(photo)
        self._last: tuple[list[Hint], Mask | None] = [], None

    def mask(self, clicks: Iterable[tuple[int, int, bool]]) -> Mask:
        """Make (x, y, keep) clicks in order on an empty selection; returns bool (h, w)."""
        hints = [_as_hint(click) for click in clicks]
        # A caller who adds a click at a time pays only for the new one.
        done, last = self._last
        if last is not None and hints[: len(done)] == done:
            mask = last.copy()
        else:
            done, mask = [], np.zeros(self._size.shape, bool)
        self.spread_each(mask, hints, start=len(done))
        self._last = hints, mask
        return mask.copy()

    def guess(self) -> Mask:
        """The likely subject, with no click at all."""
        return self._way.guess()

    def spread_each(self, mask: Mask, hints: Sequence[Hint], start: int = 0) -> None:
        for index in range(start, len(hints)):
            self.spread(mask, hints[index], hints[:index])

    def spread(self, mask: Mask, hint: Hint, earlier: Sequence[Hint]) -> None:
        """Change `mask` in place. Keeping only adds and excluding only removes, and an earlier
        click that `mask` still obeys stays obeyed."""
        new = self._visible_points(hint)
        if not len(new):
            return
        kept, excluded = (self._still_obeyed(mask, earlier, keep) for keep in (True, False))
        if isinstance(self._way, ByModel):
            self._way.spread(mask, new, hint.keep, kept, excluded, hint.extent)
        else:
            self._way.spread(mask, new, hint.keep, kept, excluded)

    def _visible_points(self, hint: Hint) -> Ints:
        """(n, 2): the hint's points, and enough between them to meet each superpixel crossed."""
        check_points(hint.points, self._size)
        corners = np.array(hint.points).reshape(-1, 2)
        lengths = np.hypot(*np.diff(corners, axis=0).T)
        step = max(1, np.sqrt(self._size.pixels) / 200, lengths.sum() / _MOST_STROKE_POINTS)
        lines = zip(pairwise(corners), (lengths // step).astype(int), strict=True)
        between = [np.linspace(*ends, count, endpoint=False) for ends, count in lines]
        points: Ints = np.vstack([corners, *between]).round().astype(np.int64)
        if has_alpha(self._pixels):
            points = points[self._pixels[points[:, 1], points[:, 0], 3] > 0]
        return points

    def _still_obeyed(self, mask: Mask, hints: Sequence[Hint], keep: bool) -> Ints:
        alike = [self._visible_points(hint) for hint in hints if hint.keep == keep]
        points = np.vstack([np.empty((0, 2), np.int64), *alike])
        obeyed: Ints = points[mask[points[:, 1], points[:, 0]] == keep]
        return obeyed


def subject_in_box(photo: Photo, left: int, top: int, right: int, bottom: int) -> Mask:
    """The likely subject among the pixels from one corner to the other, inclusive."""
    # The guess takes a picture's border for background, so it gets a rim beyond the box.
    rim = max(right - left, bottom - top) // 16 + 1
    view = np.s_[max(top - rim, 0) : bottom + rim + 1, max(left - rim, 0) : right + rim + 1]
    box = np.s_[top : bottom + 1, left : right + 1]
    guessed, inside = np.zeros(photo.size.shape, bool), np.zeros(photo.size.shape, bool)
    if not has_alpha(photo.pixels) or photo.pixels[view][..., 3].any():
        guessed[view] = Selector(photo.pixels[view]).guess()
    inside[box] = guessed[box]
    return inside


def check_points(points: Iterable[tuple[int, int]], size: Size) -> None:
    for x, y in points:
        if not (0 <= x < size.width and 0 <= y < size.height):
            raise InputError(f"The point ({x}, {y}) lies outside the {size} photo.")


def _as_hint(click: tuple[int, int, bool]) -> Hint:
    try:
        x, y, keep = click
        return Hint([(int(np.floor(x)), int(np.floor(y)))], bool(keep))
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            f"A click is (x, y, keep), such as (40, 25, True), not {click!r}."
        ) from None
