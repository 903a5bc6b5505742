"""Smart clicks without a neural network. They spread over superpixels, upsampled to full size."""

import numpy as np

from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import Size, in_bands
from grabcat.imaging.resize import resize_nearest
from grabcat.runtime.arrays import Ints, Mask
from grabcat.runtime.kernels import kernel
from grabcat.segmentation.cost import plan
from grabcat.segmentation.enlarge import enlarge
from grabcat.segmentation.pipeline import grid_for
from grabcat.segmentation.settings import DEFAULT_SETTINGS
from grabcat.selection.hints import Extent
from grabcat.selection.spreading import Spreader

_KEY = ("full-size superpixels",)


def memory_to_prepare(photo: Photo) -> int:
    return (
        0 if photo.has(_KEY) else plan(photo.size, DEFAULT_SETTINGS).memory + 2 * photo.size.pixels
    )


def guess_by_colour(photo: Photo) -> tuple[Mask, bool]:
    """Return the subject and False, because this finder cannot tell when its guess is doubtful."""
    return ByColour(photo).guess(), False


class ByColour:
    def __init__(self, photo: Photo) -> None:
        grid = grid_for(photo, DEFAULT_SETTINGS)
        self._size = photo.size
        self._spreader = photo.derived(("spreader",), lambda: Spreader(grid))
        cells = self._spreader.graph.regions
        self._regions: Ints = photo.derived(
            _KEY,
            lambda: enlarge(cells.astype(np.int16), cells, grid.pixels, photo.pixels, True, -1),
        )

    def guess(self) -> Mask:
        mask = np.zeros(self._size.shape, bool)
        self._paint(mask, self._spreader.guess(), True)
        return mask

    def spread(
        self, mask: Mask, new: Ints, keep: bool, kept: Ints, excluded: Ints, extent: Extent
    ) -> None:
        graph = self._spreader.graph
        selected = graph.means(resize_nearest(mask, Size.of(graph.regions))[..., None])[:, 0] > 0.5
        keeps, excludes, news = (np.unique(self._regions_at(at)) for at in (kept, excluded, new))
        turned = self._spreader.spread(selected, keeps, excludes, news, keep)

        # If a superpixel holds both keep and exclude clicks, each pixel follows the nearest click.
        opposite = excluded if keep else kept
        regions = self._regions_at(opposite)
        for region in np.unique(regions[turned[regions]]):
            turned[region] = False
            rows, columns = np.nonzero(self._regions == region)
            rivals = opposite[regions == region]
            won = _nearest(columns, rows, new) <= _nearest(columns, rows, rivals)
            mask[rows[won], columns[won]] = keep
        self._paint(mask, turned, keep)

    def _regions_at(self, points: Ints) -> Ints:
        return self._regions[points[:, 1], points[:, 0]]

    def _paint(self, mask: Mask, regions: Mask, value: bool) -> None:
        table = np.append(False, regions)
        in_bands(
            self._size, lambda rows: _set_regions(mask[rows], self._regions[rows], table, value)
        )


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
