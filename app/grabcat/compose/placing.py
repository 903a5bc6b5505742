"""Choosing where a subject goes on a canvas.

The place depends on the selection's bounding box and not on the cut-out's. So it does not change
with the cut-out's resolution or with its soft edges.
"""

from typing import NamedTuple

import numpy as np

from grabcat.compose.scene import FARTHEST, FITTED_SHARE, TALLEST, Placement, box_round
from grabcat.imaging.pixels import Size
from grabcat.imaging.resize import resize_nearest
from grabcat.runtime.arrays import Mask

Box = tuple[slice, slice]

_CORNER_SHARE = 0.6
# A subject this near the photo's edge counts as cut off by it. A selection often stops a pixel or
# two before the edge.
_NEAR_EDGE = 0.004
_CENTRED = 0.02  # this near the middle counts as centred, since soft edges shift a cut-out a little
# The head's height and the space above it, as shares of a portrait's height.
_HEAD_SHARE, _HEADROOM = 0.54, 0.14
_SMALLEST_HEAD = 0.12  # as a share of the subject's height
_NARROWEST_HEAD = 0.26  # as a share of the subject's median width; a tail or an ear is narrower
_HEAD_SHAPE = 1.25  # a head's height divided by its median width


class Bounds(NamedTuple):
    """A selection's bounding box, in shares of the photo's width and height."""

    left: float
    top: float
    right: float
    bottom: float
    aspect: float  # the photo's width divided by its height
    head_middle: float  # the x of the head's centre; `chin` is the y of its bottom
    chin: float

    @classmethod
    def of(cls, mask: Mask) -> "Bounds":
        rows, columns = box = box_round(mask.view(np.uint8))
        height, width = mask.shape
        across, down = _head_of(mask[box]) if mask[box].size else (0, 0)
        return cls(
            *(columns.start / width, rows.start / height, columns.stop / width, rows.stop / height),
            aspect=width / height,
            head_middle=(columns.start + across * (columns.stop - columns.start)) / width,
            chin=(rows.start + down * (rows.stop - rows.start)) / height,
        )

    @property
    def wide(self) -> float:
        return self.right - self.left

    @property
    def tall(self) -> float:
        return self.bottom - self.top

    @property
    def longer_side(self) -> float:
        """The box's longer side, as a share of the photo's height."""
        return max(self.tall, self.wide * self.aspect)

    def grown(self, rim: float) -> "Bounds":
        """Add `rim`, a share of the photo's height, on every side."""
        across = rim / self.aspect
        return self._replace(
            left=self.left - across,
            top=self.top - rim,
            right=self.right + across,
            bottom=self.bottom + rim,
        )


def _head_of(shape: Mask) -> tuple[float, float]:
    """Estimate the x of the head's centre and the y of its chin, as shares of the shape's size.

    The head is taken to be the shortest top part of the shape that has a head's proportions.
    """
    small = resize_nearest(shape, Size.of(shape).within(200))
    spans = (small.shape[1] - small[:, ::-1].argmax(axis=1) - small.argmax(axis=1)) * small.any(1)
    depths = range(max(1, round(_SMALLEST_HEAD * len(small))), len(small))
    widths = ((depth, np.median(spans[depth // 4 : depth * 3 // 4 + 1])) for depth in depths)
    narrowest = _NARROWEST_HEAD * np.median(spans)
    heads = (depth for depth, width in widths if narrowest <= width <= depth / _HEAD_SHAPE)
    depth = next(heads, len(small))
    # Use only the head's upper half, which cannot include the shoulders.
    columns = np.nonzero(small[: depth // 2 + 1])[1]
    middle = (columns.mean() + 0.5) / small.shape[1] if len(columns) else 0.5
    return float(middle), depth / len(small)


def in_place(box: Box, photo: Size) -> Placement:
    rows, columns = box
    return Placement(
        x=(columns.start + columns.stop) / 2 / photo.width,
        y=(rows.start + rows.stop) / 2 / photo.height,
        height=min((rows.stop - rows.start) / photo.height, TALLEST),
    )


def fitted(box: Box, photo: Size, subject: Bounds, frame: Size) -> Placement:
    """Fit the subject into the canvas and centre it.

    If the photo's edge cuts the subject off, that side is put against the canvas's edge, so the cut
    does not show. `box` is the cut-out's bounding box in a copy of the photo of size `photo`.
    """
    cut_across = subject.left < _NEAR_EDGE, subject.right > 1 - _NEAR_EDGE
    cut_down = subject.top < _NEAR_EDGE, subject.bottom > 1 - _NEAR_EDGE
    wide = subject.wide * _stretch(subject, frame)
    scale = min(
        (1 if all(cut_down) else FITTED_SHARE) / subject.tall,
        (1 if all(cut_across) else FITTED_SHARE) / wide,
    )

    def centre(extent: float, cut_before: bool, cut_after: bool) -> float:
        return 0.5 + (cut_after - cut_before) * (1 - extent) / 2

    x = centre(wide * scale, *cut_across)
    y = centre(subject.tall * scale, cut_down[0] and not cut_down[1], cut_down[1])
    return _placed(box, photo, subject, frame, scale, x, y)


def centred(box: Box, photo: Size, subject: Bounds, frame: Size, share: float) -> Placement:
    """Centre the subject, as large as it can be within `share` of the width and the height."""
    scale = share / max(subject.tall, subject.wide * _stretch(subject, frame))
    return _placed(box, photo, subject, frame, scale, 0.5, 0.5)


def head_and_shoulders(box: Box, photo: Size, subject: Bounds, frame: Size) -> Placement:
    """Centre the head, with space above it. A cut at the photo's top or bottom stays hidden."""
    stretch = _stretch(subject, frame)
    scale = _HEAD_SHARE * min(1, frame.width / frame.height) / (subject.chin - subject.top)
    if subject.bottom > 1 - _NEAR_EDGE:
        scale = max(scale, (1 - _HEADROOM) / subject.tall)
    top = 0 if subject.top < _NEAR_EDGE else _HEADROOM
    if not top and subject.bottom > 1 - _NEAR_EDGE:
        scale = max(scale, 1 / subject.tall)
    elif subject.bottom <= 1 - _NEAR_EDGE and top:
        # A short, wide subject counts as all head. It is fitted to the width and centred.
        scale = (
            min(scale, 0.8 / (subject.wide * stretch)) if subject.chin >= subject.bottom else scale
        )
        top = max(top, (1 - subject.tall * scale) / 2)
    x = 0.5 + (subject.left + subject.wide / 2 - subject.head_middle) * scale * stretch
    return _placed(box, photo, subject, frame, scale, x, top + subject.tall * scale / 2)


def moved(placement: Placement, zoom: float, shift: tuple[float, float]) -> Placement:
    """Scale a placement about the middle of the canvas, then shift it."""
    x, y = (
        0.5 + (at - 0.5) * zoom + by
        for at, by in zip((placement.x, placement.y), shift, strict=True)
    )
    return _within_limits(x, y, placement.height * zoom)


def in_a_corner(placement: Placement, on_the_right: bool) -> Placement:
    """Shrink a fitted cut-out towards a corner, so that it does not hide the other cut-outs.

    If it touched an edge of the canvas at that corner, it still touches that edge.
    """
    corner_x = on_the_right if abs(placement.x - 0.5) < _CENTRED else placement.x > 0.5
    corner_y = placement.y > 0.5 - _CENTRED
    return Placement(
        x=corner_x + (placement.x - corner_x) * _CORNER_SHARE,
        y=corner_y + (placement.y - corner_y) * _CORNER_SHARE,
        height=placement.height * _CORNER_SHARE,
    )


def _stretch(subject: Bounds, frame: Size) -> float:
    """Return the photo's aspect ratio divided by the canvas's."""
    return subject.aspect * frame.height / frame.width


def _placed(
    box: Box, photo: Size, subject: Bounds, frame: Size, scale: float, x: float, y: float
) -> Placement:
    """Place the cut-out with the subject's centre at (x, y) and the photo `scale` canvases tall."""
    own = in_place(box, photo)
    return _within_limits(
        x + (own.x - subject.left - subject.wide / 2) * scale * _stretch(subject, frame),
        y + (own.y - subject.top - subject.tall / 2) * scale,
        own.height * scale,
    )


def _within_limits(x: float, y: float, height: float) -> Placement:
    """Clip a placement to its limits. A tiny selection with a wide soft edge can exceed them."""
    x, y = np.clip([x, y], -FARTHEST, 1 + FARTHEST)
    return Placement(x=x, y=y, height=min(height, TALLEST))
