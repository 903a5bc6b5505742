"""Smart clicks: from a few points on a photo to a full-size mask."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from grabcat.cutout.spreading import Spreader
from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import Size, checked_picture, has_alpha, in_bands
from grabcat.imaging.resize import resize_nearest
from grabcat.runtime.arrays import Ints, Mask
from grabcat.runtime.errors import InputError
from grabcat.runtime.kernels import kernel
from grabcat.segmentation.enlarge import enlarge
from grabcat.segmentation.pipeline import grid_for
from grabcat.segmentation.settings import Settings

_MOST_STROKE_POINTS = 2000


class Hint(NamedTuple):
    """A click, or a stroke through several points."""

    points: Sequence[tuple[int, int]]
    keep: bool


class Selector:
    """Does the work that depends only on the photo, so that each click is quick."""

    def __init__(self, image: ArrayLike | Photo) -> None:
        photo = image if isinstance(image, Photo) else Photo.of(checked_picture(image))
        grid = grid_for(photo, Settings.parse({}))
        self._size = photo.size
        self._spreader = photo.derived(("spreader",), lambda: Spreader(grid))
        cells = self._spreader.graph.regions
        self._regions: Ints = photo.derived(
            ("full-size superpixels",),
            lambda: enlarge(cells.astype(np.int16), cells, grid.pixels, photo.pixels, True, -1),
        )

    def mask(self, clicks: Iterable[tuple[int, int, bool]]) -> Mask:
        """Make (x, y, keep) clicks in order on an empty selection; returns bool (h, w)."""
        mask = np.zeros(self._size.shape, bool)
        hints = [_as_hint(click) for click in clicks]
        for index, hint in enumerate(hints):
            self.spread(mask, hint, hints[:index])
        return mask

    def guess(self) -> Mask:
        """The likely subject, with no click at all."""
        mask = np.zeros(self._size.shape, bool)
        self._paint(mask, self._spreader.guess(), True)
        return mask

    def spread(self, mask: Mask, hint: Hint, earlier: Sequence[Hint]) -> None:
        """Change `mask` in place. Keeping only adds and excluding only removes, and an earlier
        click that `mask` still obeys stays obeyed."""
        new = self._visible_points(hint)
        if not len(new):
            return
        kept, excluded = (self._still_obeyed(mask, earlier, keep) for keep in (True, False))
        graph = self._spreader.graph
        selected = graph.means(resize_nearest(mask, Size.of(graph.regions))[..., None])[:, 0] > 0.5
        keeps, excludes, news = (np.unique(self._regions_at(at)) for at in (kept, excluded, new))
        turned = self._spreader.spread(selected, keeps, excludes, news, hint.keep)

        # A superpixel under opposite clicks is shared out between them.
        opposite = excluded if hint.keep else kept
        regions = self._regions_at(opposite)
        for region in np.unique(regions[turned[regions]]):
            turned[region] = False
            rows, columns = np.nonzero(self._regions == region)
            won = _nearest(columns, rows, new) <= _nearest(
                columns, rows, opposite[regions == region]
            )
            mask[rows[won], columns[won]] = hint.keep
        self._paint(mask, turned, hint.keep)

    def _regions_at(self, points: Ints) -> Ints:
        return self._regions[points[:, 1], points[:, 0]]

    def _visible_points(self, hint: Hint) -> Ints:
        """(n, 2): the hint's points, and enough between them to meet each superpixel crossed."""
        check_points(hint.points, self._size)
        corners = np.array(hint.points).reshape(-1, 2)
        lengths = np.hypot(*np.diff(corners, axis=0).T)
        step = max(1, np.sqrt(self._size.pixels) / 200, lengths.sum() / _MOST_STROKE_POINTS)
        lines = zip(pairwise(corners), (lengths // step).astype(int), strict=True)
        between = [np.linspace(*ends, count, endpoint=False) for ends, count in lines]
        points = np.vstack([corners, *between]).round().astype(np.int64)
        return points[self._regions_at(points) >= 0]

    def _still_obeyed(self, mask: Mask, hints: Sequence[Hint], keep: bool) -> Ints:
        alike = [self._visible_points(hint) for hint in hints if hint.keep == keep]
        points = np.vstack([np.empty((0, 2), np.int64), *alike])
        obeyed: Ints = points[mask[points[:, 1], points[:, 0]] == keep]
        return obeyed

    def _paint(self, mask: Mask, regions: Mask, value: bool) -> None:
        table = np.append(False, regions)
        in_bands(
            self._size, lambda rows: _set_regions(mask[rows], self._regions[rows], table, value)
        )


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


def _nearest(columns: Ints, rows: Ints, points: Ints) -> Ints:
    """Each pixel's squared distance to the nearest of `points`."""
    least = np.full(len(rows), np.iinfo(np.int64).max)
    for x, y in points:
        np.minimum(least, (columns - x) ** 2 + (rows - y) ** 2, out=least)
    return least


@kernel
def _set_regions(mask: Mask, regions: Ints, table: Mask, value: bool) -> None:
    for y in range(mask.shape[0]):
        for x in range(mask.shape[1]):
            if table[np.uint16(regions[y, x] + 1)]:
                mask[y, x] = value
