"""Cut-outs placed on a background, and drawing them at any size."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from grabcat.compose.canvas import MOST_CANVAS_PIXELS, Canvas
from grabcat.compose.composite import backdrop, blend_in_place
from grabcat.compose.effects import Light, cut_round, light_of, relit, with_shadow
from grabcat.imaging.pixels import Size, in_bands
from grabcat.imaging.resize import resize_smoothly
from grabcat.runtime.arrays import Floats, Pixels

FITTED_SHARE = 0.85
TALLEST, FARTHEST = 20, 10  # limits on a cut-out's height and position, in canvas sizes


class Placement(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    x: float = Field(
        ge=-FARTHEST, le=1 + FARTHEST, description="The centre, as a share of the canvas's width."
    )
    y: float = Field(
        ge=-FARTHEST, le=1 + FARTHEST, description="The centre, as a share of its height."
    )
    height: float = Field(
        gt=0, le=TALLEST, description="The cut-out's height, as a share of the canvas's height."
    )
    rotation: float = Field(0, ge=-360, le=360, description="Degrees clockwise.")
    flip: bool = False
    shadow: bool = False
    match: bool = Field(False, description="Move its light and colour towards the background's.")


@dataclass(frozen=True)
class Layer:
    pixels: Pixels  # RGBA, cropped to the visible pixels
    light: Light  # the light's colour in the photo that it came from
    placement: Placement

    def with_effects(self, background: Pixels | str | None) -> Pixels:
        pixels = self.pixels
        if self.placement.match and background is not None:
            pixels = relit(pixels, self.light, light_of(backdrop(background, Size(64, 64))))
        return with_shadow(pixels) if self.placement.shadow else pixels


@dataclass(frozen=True)
class Scene:
    canvas: Canvas
    background: Pixels | str | None
    layers: Sequence[Layer]  # from the back to the front
    round: bool = False  # whether the picture is cut to an ellipse

    def draw(self, longest_side: int | None = None, crop: bool = False) -> Pixels:
        """Draw the scene, within `longest_side` if given. `crop` crops it to the cut-outs."""
        size = full_size(self.canvas, [(len(one.pixels), one.placement) for one in self.layers])
        if crop and longest_side:
            cropped = self.draw(crop=True)
            return resize_smoothly(cropped, Size.of(cropped).within(longest_side))
        size = size.within(longest_side) if longest_side else size
        canvas = backdrop(self.background, size).copy()
        covered = np.zeros(size.shape, np.uint8) if crop else None
        for layer in self.layers:
            scale = layer.placement.height * size.height / len(layer.pixels)
            _paint(canvas, layer.with_effects(self.background), layer.placement, scale, covered)
        canvas = cut_round(canvas) if self.round else canvas
        return canvas if covered is None or not covered.any() else canvas[box_round(covered)]


def full_size(canvas: Canvas, layers: Sequence[tuple[int, Placement]]) -> Size:
    """Return the size at which to draw a scene. Each layer is (height in pixels, placement).

    An exact canvas keeps its size. Any other grows, up to a limit, until no layer has to be shrunk.
    """
    frame = canvas.frame
    if canvas.exact:
        return frame
    wanted = max([frame.height, *(height / placement.height for height, placement in layers)])
    tallest = max((height for height, _ in layers), default=0)
    # Limit the size, or a subject that was scaled very small would need a huge canvas.
    most = max(frame.height, math.sqrt(MOST_CANVAS_PIXELS * frame.height / frame.width))
    most = max(most, min(tallest / FITTED_SHARE, 1.6 * most))
    height = round(min(wanted, most))
    return Size(max(1, round(height * frame.width / frame.height)), height)


def largest_canvas(photo: Size, canvas: Canvas, share: float = FITTED_SHARE) -> Size:
    """Return the largest `full_size` for a subject of this photo filling `share` of the canvas."""
    height = max(photo.height, photo.width * canvas.frame.height / canvas.frame.width)
    return full_size(canvas, [(math.ceil(height), Placement(x=0.5, y=0.5, height=share))])


def box_round(alpha: Pixels) -> tuple[slice, slice]:
    left, top, width, height = cv2.boundingRect(np.ascontiguousarray(alpha))
    return np.s_[top : top + height, left : left + width]


def _paint(
    canvas: Pixels, sprite: Pixels, placement: Placement, scale: float, covered: Pixels | None
) -> None:
    size, extent = Size.of(canvas), np.multiply(Size.of(sprite), scale)
    if scale < 0.9:  # shrink first, because interpolation alone would cause aliasing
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
    # A cut-out that is not tilted or scaled is aligned to whole pixels, so that it stays sharp.
    whole = np.abs(linear - linear.round()).max() * max(sprite) < 1
    linear = linear.round() if whole else linear
    centre = np.multiply([placement.x, placement.y], canvas) - 0.5
    shift = centre - linear @ (np.subtract(sprite, 1) / 2)
    return np.column_stack([linear, shift.round() if whole else shift])
