"""Pictures of a segmentation."""

import colorsys
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from grabcat.imaging.figure import contact_sheet, sheet_tile
from grabcat.imaging.pixels import Size, as_rgba, has_alpha, in_bands
from grabcat.imaging.resize import resize_nearest, resize_smoothly
from grabcat.imaging.write import Picture
from grabcat.runtime.arrays import Ints, Pixels
from grabcat.runtime.errors import InputError
from grabcat.runtime.kernels import kernel
from grabcat.segmentation.regions import look_up, region_means
from grabcat.segmentation.result import Segmentation
from grabcat.segmentation.settings import Settings
from grabcat.segmentation.wording import caption_of

# The hues are a golden angle apart and use three levels of lightness, so that segments with close
# numbers look different.
FALSE_COLOURS = np.array(
    [
        np.multiply(colorsys.hls_to_rgb((0.58 + 0.382 * i) % 1, (0.55, 0.68, 0.4)[i % 3], 0.7), 255)
        for i in range(256)
    ]
).astype(np.uint8)


@dataclass(frozen=True)
class _Segmented:
    pixels: Pixels
    labels: Ints
    k: int
    segment: int  # the one to show alone
    settings: Settings


@dataclass(frozen=True)
class View:
    title: str
    draw: Callable[[_Segmented], Picture]
    is_figure: bool = False  # a sheet of small pictures, instead of one at the photo's size


def render(result: Segmentation, view: str, segment: int = 0, screen: bool = False) -> Picture:
    """Draw a view at the photo's full size, or for a screen."""
    if view not in VIEWS:
        raise InputError(f"No view is called {view!r}. Use {', '.join(VIEWS)}.")
    check_segments(result, [segment])
    if screen or VIEWS[view].is_figure:
        pixels, labels = result.photo.screen, result.screen_labels
    else:
        pixels, labels = result.photo.pixels, result.enlarge(result.grid_labels.astype(np.int16))
    return VIEWS[view].draw(_Segmented(pixels, labels, result.k, segment, result.settings))


def check_segments(result: Segmentation, segments: list[int]) -> None:
    for segment in segments:
        if not 0 <= segment < result.k:
            raise InputError(f"There is no segment {segment}; they run from 0 to {result.k - 1}.")


def _outlines(shown: _Segmented) -> Picture:
    picture = shown.pixels.copy()
    size = Size.of(picture)
    width = max(1, round(max(size) / 750))
    in_bands(size, lambda rows: _draw_borders(picture, shown.labels, width, rows.start, rows.stop))
    if has_alpha(picture):
        picture[shown.labels < 0] = 0
    return picture


@kernel
def _draw_borders(picture: Pixels, labels: Ints, width: int, top: int, bottom: int) -> None:
    """Draw each border as a light line beside a dark one, so that it shows on any colour."""
    last_row, last_column = labels.shape[0] - 1, labels.shape[1] - 1
    for y in range(top, bottom):
        above, below = labels[max(y - width, 0)], labels[min(y + width, last_row)]
        row = labels[y]
        for x in range(len(row)):
            if row[x] != below[x] or row[x] != row[min(x + width, last_column)]:
                picture[y, x, 0] = picture[y, x, 1] = picture[y, x, 2] = 255
            elif row[x] != above[x] or row[x] != row[max(x - width, 0)]:
                for channel in range(3):
                    picture[y, x, channel] //= 3


def _painted(shown: _Segmented, palette: Pixels) -> Picture:
    if has_alpha(shown.pixels):
        colours = look_up(palette, shown.labels, outside=0)
        return np.dstack([colours, shown.pixels[..., 3]])
    picture = Image.fromarray(shown.labels.astype(np.uint8))
    picture.putpalette(palette.tobytes())
    return picture


def _mean(shown: _Segmented) -> Picture:
    means, _ = region_means(shown.pixels, shown.labels, shown.k)
    return _painted(shown, means[:, :3].round().astype(np.uint8))


def _false(shown: _Segmented) -> Picture:
    return _painted(shown, FALSE_COLOURS[: shown.k])


def _alone(shown: _Segmented) -> Picture:
    return _only(shown.pixels, shown.labels, shown.segment)


def _only(pixels: Pixels, labels: Ints, segment: int) -> Picture:
    return cv2.copyTo(as_rgba(pixels), (labels == segment).view(np.uint8))


def _grid(shown: _Segmented) -> Picture:
    tile = sheet_tile(Size.of(shown.pixels), shown.k + 1)
    pixels, labels = resize_smoothly(shown.pixels, tile), resize_nearest(shown.labels, tile)
    segments = {f"Segment {index}": _only(pixels, labels, index) for index in range(shown.k)}
    return contact_sheet({"Photo": pixels, **segments}, caption_of(shown.settings))


def _pair(shown: _Segmented) -> Picture:
    pictures = {"Photo": shown.pixels, "Mean colours": _mean(shown)}
    return contact_sheet(pictures, caption_of(shown.settings))


def _labels(shown: _Segmented) -> Picture:
    """Each pixel's value is its label, or k where the photo is transparent."""
    hidden = shown.labels < 0
    values = np.where(hidden, shown.k, shown.labels)
    if values.max() > 255:
        picture = Image.fromarray(values.astype(np.uint16))
    else:
        picture = Image.fromarray(values.astype(np.uint8))
        picture.putpalette(FALSE_COLOURS.tobytes())
    if hidden.any():
        picture.info["transparency"] = shown.k
    return picture


VIEWS = {
    "outlines": View("Outlines", _outlines),
    "mean": View("Mean colour", _mean),
    "false": View("False colour", _false),
    "alone": View("One segment", _alone),
    "grid": View("All segments", _grid, is_figure=True),
    "pair": View("Side by side", _pair, is_figure=True),
    "labels": View("Label map", _labels),
}
