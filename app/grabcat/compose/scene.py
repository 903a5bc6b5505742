"""Cut-outs placed on a background, and drawing them at any size."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from grabcat.compose.composite import backdrop, blend_in_place
from grabcat.compose.effects import Light, light_of, relit, with_shadow
from grabcat.imaging.pixels import Size, in_bands
from grabcat.imaging.resize import resize_smoothly
from grabcat.runtime.arrays import Floats, Mask, Pixels

_FITTED_SHARE = 0.85
_CORNER_SHARE = 0.6
_NEAR_EDGE = 0.004  # a selection often stops a pixel or two short of where the photo cuts it off
_CENTRED = 0.02  # soft edges move a cut-out's middle a little
_TALLEST = 20
# A subject made tiny must not call for a boundless canvas.
_MOST_GROWN_PIXELS = 48_000_000


class Placement(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    x: float = Field(ge=-1, le=2, description="The centre, as a share of the canvas's width.")
    y: float = Field(ge=-1, le=2, description="The centre, as a share of its height.")
    height: float = Field(
        gt=0, le=_TALLEST, description="The cut-out's, as a share of the canvas's."
    )
    rotation: float = Field(0, ge=-360, le=360, description="Degrees clockwise.")
    flip: bool = False
    shadow: bool = False
    match: bool = Field(False, description="Move its light and colour towards the background's.")


class Outline(NamedTuple):
    """The box round a selection, in shares of its photo's width and height."""

    left: float
    top: float
    right: float
    bottom: float
    aspect: float  # the photo's

    @classmethod
    def of(cls, mask: Mask) -> "Outline":
        rows, columns = box_round(mask.view(np.uint8))
        height, width = mask.shape
        sides = columns.start / width, rows.start / height, columns.stop / width, rows.stop / height
        return cls(*sides, width / height)


@dataclass(frozen=True)
class Layer:
    pixels: Pixels  # RGBA, cropped to what shows
    light: Light  # of the photo that it came from
    placement: Placement

    def with_effects(self, background: Pixels | str | None) -> Pixels:
        pixels = self.pixels
        if self.placement.match and background is not None:
            pixels = relit(pixels, self.light, light_of(backdrop(background, Size(64, 64))))
        return with_shadow(pixels) if self.placement.shadow else pixels


@dataclass(frozen=True)
class Scene:
    frame: Size  # the canvas's shape, and its least full size
    background: Pixels | str | None
    layers: Sequence[Layer]  # from the back to the front

    def draw(self, longest_side: int | None = None, crop: bool = False) -> Pixels:
        """At full size no cut-out is shrunk. `crop` keeps only the box round the cut-outs."""
        size = full_size(self.frame, [(len(one.pixels), one.placement) for one in self.layers])
        if crop and longest_side:
            cropped = self.draw(crop=True)
            return resize_smoothly(cropped, Size.of(cropped).within(longest_side))
        size = size.within(longest_side) if longest_side else size
        canvas = backdrop(self.background, size).copy()
        covered = np.zeros(size.shape, np.uint8) if crop else None
        for layer in self.layers:
            scale = layer.placement.height * size.height / len(layer.pixels)
            _paint(canvas, layer.with_effects(self.background), layer.placement, scale, covered)
        return canvas if covered is None or not covered.any() else canvas[box_round(covered)]


def full_size(frame: Size, layers: Sequence[tuple[int, Placement]]) -> Size:
    """The canvas on which layers of these heights in pixels keep their detail."""
    wanted = max([frame.height, *(height / placement.height for height, placement in layers)])
    tallest = max((height for height, _ in layers), default=0)
    most = max(frame.height, math.sqrt(_MOST_GROWN_PIXELS * frame.height / frame.width))
    most = max(most, min(tallest / _FITTED_SHARE, 1.6 * most))
    height = round(min(wanted, most))
    return Size(max(1, round(height * frame.width / frame.height)), height)


def largest_canvas(photo: Size, frame: Size) -> Size:
    """The most that `full_size` gives for any subject of this photo that is `fitted` to `frame`."""
    height = max(photo.height, photo.width * frame.height / frame.width)
    return full_size(frame, [(math.ceil(height), Placement(x=0.5, y=0.5, height=_FITTED_SHARE))])


def box_round(alpha: Pixels) -> tuple[slice, slice]:
    left, top, width, height = cv2.boundingRect(np.ascontiguousarray(alpha))
    return np.s_[top : top + height, left : left + width]


def in_place(box: tuple[slice, slice], photo: Size) -> Placement:
    rows, columns = box
    return Placement(
        x=(columns.start + columns.stop) / 2 / photo.width,
        y=(rows.start + rows.stop) / 2 / photo.height,
        height=(rows.stop - rows.start) / photo.height,
    )


def fitted(box: tuple[slice, slice], photo: Size, subject: Outline, frame: Size) -> Placement:
    """Fitted and centred; but where the photo's edge cut the subject off, the canvas's does too.

    `subject` decides the layout, so that it is the same for a cut-out of any size and softness.
    `box` is round that cut-out, in a copy of the photo of the size `photo`.
    """
    cut_across = subject.left < _NEAR_EDGE, subject.right > 1 - _NEAR_EDGE
    cut_down = subject.top < _NEAR_EDGE, subject.bottom > 1 - _NEAR_EDGE
    wide, tall = subject.right - subject.left, subject.bottom - subject.top
    # How many canvases wide the photo is, for each one that it is tall.
    aspect = subject.aspect * frame.height / frame.width
    scale = min(
        (1 if all(cut_down) else _FITTED_SHARE) / tall,
        (1 if all(cut_across) else _FITTED_SHARE) / (wide * aspect),
    )

    def centre(extent: float, cut_before: bool, cut_after: bool) -> float:
        return 0.5 + (cut_after - cut_before) * (1 - extent) / 2

    x = centre(wide * scale * aspect, *cut_across)
    y = centre(tall * scale, cut_down[0] and not cut_down[1], cut_down[1])
    own = in_place(box, photo)
    # The soft edge of a speck can be many times its size.
    return Placement(
        x=np.clip(x + (own.x - subject.left - wide / 2) * scale * aspect, -1, 2),
        y=np.clip(y + (own.y - subject.top - tall / 2) * scale, -1, 2),
        height=min(own.height * scale, _TALLEST),
    )


def in_a_corner(placement: Placement, on_the_right: bool) -> Placement:
    """A fitted cut-out, shrunk so as not to hide the others. Edges that it met, it still meets."""
    corner_x = on_the_right if abs(placement.x - 0.5) < _CENTRED else placement.x > 0.5
    corner_y = placement.y > 0.5 - _CENTRED
    return Placement(
        x=corner_x + (placement.x - corner_x) * _CORNER_SHARE,
        y=corner_y + (placement.y - corner_y) * _CORNER_SHARE,
        height=placement.height * _CORNER_SHARE,
    )


def _paint(
    canvas: Pixels, sprite: Pixels, placement: Placement, scale: float, covered: Pixels | None
) -> None:
    size, extent = Size.of(canvas), np.multiply(Size.of(sprite), scale)
    if scale < 0.9:  # interpolation alone would skip pixels
        sprite = resize_smoothly(sprite, Size.of(sprite).within(max(1, round(extent.max()))))
    matrix = _to_canvas(Size.of(sprite), extent, placement, size)
    weighted = cv2.cvtColor(sprite, cv2.COLOR_RGBA2mRGBA)

    # Interpolation reaches a pixel past the sprite's edge.
    corners = matrix @ np.array([*product((-1, sprite.shape[1]), (-1, len(sprite)), [1])]).T
    left, top = np.floor(corners.min(axis=1)).clip(0, size).astype(int)
    right, bottom = np.ceil(corners.max(axis=1) + 1).clip(0, size).astype(int)

    def paint_band(part: slice) -> None:
        rows = slice(top + part.start, top + part.stop)
        shifted = matrix - [[0, 0, left], [0, 0, rows.start]]
        band = cv2.warpAffine(weighted, shifted, (right - left, rows.stop - rows.start))
        plain = np.asarray(cv2.cvtColor(band, cv2.COLOR_mRGBA2RGBA), np.uint8)
        blend_in_place(plain, canvas[rows], left)
        if covered is not None:
            covered[rows, left:right] |= plain[..., 3]

    if left < right and top < bottom:
        in_bands(Size(right - left, bottom - top), paint_band)


def _to_canvas(sprite: Size, extent: Floats, placement: Placement, canvas: Size) -> Floats:
    angle = math.radians(placement.rotation)
    turn = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    linear = turn * (extent / sprite * [-1 if placement.flip else 1, 1])
    # Upright and at its own size, a cut-out lands on whole pixels and stays as sharp as it was.
    whole = np.abs(linear - linear.round()).max() * max(sprite) < 1
    linear = linear.round() if whole else linear
    centre = np.multiply([placement.x, placement.y], canvas) - 0.5
    shift = centre - linear @ (np.subtract(sprite, 1) / 2)
    return np.column_stack([linear, shift.round() if whole else shift])
