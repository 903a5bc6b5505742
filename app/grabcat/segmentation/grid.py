"""The shrunk picture that is clustered, and the cached forms of it that features share."""

from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np

from grabcat.imaging.pixels import Size, has_alpha, in_bands
from grabcat.imaging.resize import nearest_indices, resize_bicubic
from grabcat.runtime.arrays import Floats, Ints, Mask, Pixels
from grabcat.runtime.cache import Key
from grabcat.runtime.errors import InputError
from grabcat.runtime.kernels import kernel
from grabcat.segmentation.region_graph import RegionGraph
from grabcat.segmentation.stages import Stages
from grabcat.segmentation.superpixels import superpixels

USUAL_SUPERPIXELS = 2000


@dataclass(frozen=True)
class Grid:
    """The shrunk picture. Its pixels are called cells, and each covers a block of the photo."""

    stages: Stages
    size: Size
    superpixels: int = USUAL_SUPERPIXELS
    quick: bool = False  # shrink by averaging, not by the course's slower bicubic rule

    @property
    def key(self) -> Key:
        return self.size, self.superpixels, self.quick

    @property
    def pixels(self) -> Pixels:
        """The (h, w, 3) colours of the cells."""
        return self._shrunk()[0]

    @property
    def visible(self) -> Mask:
        """The cells whose block is not wholly transparent."""
        return self._shrunk()[1]

    @property
    def lab(self) -> Floats:
        return self.stages.run(("features", *self.key), lambda: _to_lab(self.pixels))

    @property
    def lightness(self) -> Floats:
        """Lab's L, from 0 to 100."""
        return np.ascontiguousarray(self.lab[..., 0])

    @property
    def graph(self) -> RegionGraph:
        def build() -> RegionGraph:
            return RegionGraph(superpixels(self.lab, self.visible, self.superpixels), self.lab)

        return self.stages.run(("superpixels", *self.key), build)

    def _shrunk(self) -> tuple[Pixels, Mask]:
        def shrink() -> tuple[Pixels, Mask]:
            pixels = self.stages.untimed(lambda: self.stages.photo.pixels)
            if has_alpha(pixels) and not pixels[..., 3].all():
                return _average_visible(pixels, self.size)
            if self.quick and not has_alpha(pixels):
                shrunk = self.stages.photo.resized(self.size)
            else:
                shrunk = resize_bicubic(np.ascontiguousarray(pixels[..., :3]), self.size)
            return shrunk, np.ones(self.size.shape, bool)

        return self.stages.run(("shrink", self.size, self.quick), shrink)


def _to_lab(pixels: Pixels) -> Floats:
    lab = np.empty(pixels.shape, np.float32)

    def convert(rows: slice) -> None:
        lab[rows] = cv2.cvtColor(pixels[rows] * np.float32(1 / 255), cv2.COLOR_RGB2Lab)

    in_bands(Size.of(pixels), convert)
    return lab


def _average_visible(pixels: Pixels, size: Size) -> tuple[Pixels, Mask]:
    """Shrink by averaging only visible pixels. Also return which cells have any."""
    totals = np.zeros((*size.shape, 4), np.int64)
    rows = nearest_indices(size.height, pixels.shape[0])
    _add_visible(pixels, rows, nearest_indices(size.width, pixels.shape[1]), totals)
    visible = totals[..., 3] > 0
    if not visible.any():
        raise InputError("The picture is wholly transparent, so there is nothing to segment.")
    totals[~visible] = totals.sum(axis=(0, 1))
    return cast(Pixels, (totals[..., :3] / totals[..., 3:]).round().astype(np.uint8)), visible


@kernel
def _add_visible(pixels: Pixels, rows: Ints, columns: Ints, totals: Ints) -> None:
    for y in range(len(rows)):
        for x in range(len(columns)):
            if pixels[y, x, 3]:
                totals[rows[y], columns[x], 3] += 1
                for channel in range(3):
                    totals[rows[y], columns[x], channel] += pixels[y, x, channel]
