"""Drawing the model's coarse mask at full size, with its outline on the photo's own edges."""

import cv2
import numpy as np

from grabcat.imaging.pixels import Size, in_bands
from grabcat.runtime.arrays import Floats, Ints, Mask, Pixels
from grabcat.runtime.kernels import kernel

_REACH = 2  # cells each way that have a say about a pixel
# A cell's say falls to a quarter at this squared RGB difference from the pixel.
_COLOUR_SPREAD = 20.0**2
_SUREST = 4.0


def trace(
    mask: Mask, logits: Floats, within: Mask, value: bool, colours: Pixels, pixels: Pixels
) -> None:
    """Set `mask` to `value` under the cells `within`, wherever `logits` are positive.

    Near the outline, a pixel follows the nearby cells that are most like it in colour.
    """
    logits, window = logits.clip(-_SUREST, _SUREST), np.ones((3, 3), np.uint8)
    inside = (logits > 0).view(np.uint8)
    possible, certain = (cv2.dilate(inside, window) > 0) & within, cv2.erode(inside, window) > 0
    size = Size.of(mask)
    # Where each cell's pixels begin.
    starts = np.ceil(np.linspace(0, size.width, logits.shape[1] + 1) - 0.5).astype(np.int64)

    def trace_band(rows: slice) -> None:
        cells = logits, possible, certain, colours
        _trace(mask, value, *cells, pixels, starts, rows.start, min(rows.stop, size.height))

    in_bands(size, trace_band)


@kernel
def _trace(
    mask: Mask,
    value: bool,
    logits: Floats,
    possible: Mask,
    certain: Mask,
    colours: Pixels,
    pixels: Pixels,
    starts: Ints,
    top: int,
    bottom: int,
) -> None:
    height, width = logits.shape
    for y in range(top, bottom):
        down = (y + 0.5) * height / mask.shape[0]
        for column in range(width):
            if not possible[int(down), column]:
                continue
            if certain[int(down), column]:
                mask[y, starts[column] : starts[column + 1]] = value
                continue
            for x in range(starts[column], starts[column + 1]):
                across = (x + 0.5) * width / mask.shape[1]
                if _vote(logits, colours, pixels[y, x], down, across) > 0:
                    mask[y, x] = value


@kernel
def _vote(logits: Floats, colours: Pixels, pixel: Pixels, down: float, across: float) -> float:
    height, width = logits.shape
    top, left = int(down + 0.5) - _REACH, int(across + 0.5) - _REACH
    total = 0.0
    for i in range(max(top, 0), min(top + 2 * _REACH, height)):
        for j in range(max(left, 0), min(left + 2 * _REACH, width)):
            difference = _COLOUR_SPREAD
            for channel in range(3):
                difference += (np.float64(pixel[channel]) - colours[i, j, channel]) ** 2
            closeness = (_REACH - abs(i + 0.5 - down)) * (_REACH - abs(j + 0.5 - across))
            total += logits[i, j] * closeness / difference**2
    return total
