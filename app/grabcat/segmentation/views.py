"""Pictures of a segmentation."""

import colorsys
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from grabcat.imaging.figure import contact_sheet, sheet_tile
from grabcat.imaging.pixels import Size, has_alpha, in_bands
from grabcat.imaging.resize import resize_nearest, resize_smoothly
from grabcat.imaging.write import Picture
from grabcat.runtime.arrays import Ints, Pixels
from grabcat.runtime.errors import InputError
from grabcat.runtime.kernels import kernel
from grabcat.segmentation.regions import look_up, region_means
from grabcat.segmentation.result import Segmentation

# Hues a golden angle apart, at three depths, so that segments close in number look unalike.
FALSE_COLOURS = np.array(
    [
        np.multiply(colorsys.hls_to_rgb((0.58 + 0.382 * i) % 1, (0.55, 0.68, 0.4)[i % 3], 0.7), 255)
        for i in range(256)
    ]
).astype(np.uint8)


@dataclass(frozen=True)
class _Subject:
    pixels: Pixels
    labels: Ints
    k: int
    segment: int  # the one to show alone


@dataclass(frozen=True)
class View:
    title: str
    draw: Callable[[_Subject], Picture]
    is_figure: bool = False  # a sheet of small copies, not a picture of the photo's own size


def render(result: Segmentation, view: str, segment: int = 0, screen: bool = False) -> Picture:
    """Draw a view at the photo's full size, or for a screen."""
    if view not in VIEWS:
        raise InputError(f"No view is called {view!r}. Use {', '.join(VIEWS)}.")
    check_segments(result, [segment])
    if screen or VIEWS[view].is_figure:
        pixels, labels = result.photo.screen, result.screen_labels
    else:
        pixels, labels = result.photo.pixels, result.enlarge(result.grid_labels.astype(np.int16))
    return VIEWS[view].draw(_Subject(pixels, labels, result.k, segment))


def check_segments(result: Segmentation, segments: list[int]) -> None:
    for segment in segments:
        if not 0 <= segment < result.k:
            raise InputError(f"There is no segment {segment}; they run from 0 to {result.k - 1}.")


def _outlines(subject: _Subject) -> Picture:
    picture = subject.pixels.copy()
    size = Size.of(picture)
    width = max(1, round(max(size) / 750))
    in_bands(
        size, lambda rows: _draw_borders(picture, subject.labels, width, rows.start, rows.stop)
    )
    if has_alpha(picture):
        picture[subject.labels < 0] = 0
    return picture


@kernel
def _draw_borders(picture: Pixels, labels: Ints, width: int, top: int, bottom: int) -> None:
    """A light line beside a dark one, so that the border shows on any colour."""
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


def _painted(subject: _Subject, palette: Pixels) -> Picture:
    if has_alpha(subject.pixels):
        colours = look_up(palette, subject.labels, outside=0)
        return np.dstack([colours, subject.pixels[..., 3]])
    picture = Image.fromarray(subject.labels.astype(np.uint8))
    picture.putpalette(palette.tobytes())
    return picture


def _mean(subject: _Subject) -> Picture:
    means, _ = region_means(subject.pixels, subject.labels, subject.k)
    return _painted(subject, means[:, :3].round().astype(np.uint8))


def _false(subject: _Subject) -> Picture:
    return _painted(subject, FALSE_COLOURS[: subject.k])


def _alone(subject: _Subject) -> Picture:
    return _only(subject.pixels, subject.labels, subject.segment)


def _only(pixels: Pixels, labels: Ints, segment: int) -> Picture:
    rgba = pixels if has_alpha(pixels) else cv2.cvtColor(pixels, cv2.COLOR_RGB2RGBA)
    return cv2.copyTo(rgba, (labels == segment).view(np.uint8))


def _grid(subject: _Subject) -> Picture:
    tile = sheet_tile(Size.of(subject.pixels), subject.k + 1)
    pixels, labels = resize_smoothly(subject.pixels, tile), resize_nearest(subject.labels, tile)
    segments = {f"Segment {index}": _only(pixels, labels, index) for index in range(subject.k)}
    return contact_sheet({"Photo": pixels, **segments})


def _pair(subject: _Subject) -> Picture:
    return contact_sheet(
        {"Photo": subject.pixels, f"Mean colours, k = {subject.k}": _mean(subject)}
    )


def _labels(subject: _Subject) -> Picture:
    """Each pixel's value is its label, or k where the photo is transparent."""
    hidden = subject.labels < 0
    values = np.where(hidden, subject.k, subject.labels)
    if values.max() > 255:
        picture = Image.fromarray(values.astype(np.uint16))
    else:
        picture = Image.fromarray(values.astype(np.uint8))
        picture.putpalette(FALSE_COLOURS.tobytes())
    if hidden.any():
        picture.info["transparency"] = subject.k
    return picture


VIEWS = {
    "outlines": View("Outlines", _outlines),
    "mean": View("Mean colour", _mean),
    "false": View("False colour", _false),
    "alone": View("Alone", _alone),
    "grid": View("All segments", _grid, is_figure=True),
    "pair": View("Side by side", _pair, is_figure=True),
    "labels": View("Label map", _labels),
}
