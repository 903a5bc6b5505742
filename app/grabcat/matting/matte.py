"""Giving a hard mask soft edges, and removing the old background's colour from them."""

from itertools import product

import cv2
import numpy as np

from grabcat.imaging.photo import FULL_SIZE_BYTES
from grabcat.imaging.pixels import Size, has_alpha
from grabcat.imaging.read import Picturelike, checked_picture
from grabcat.imaging.resize import resize_nearest, resize_smoothly
from grabcat.imaging.smoothing import blur, local_mean
from grabcat.matting.alpha import checked_alpha, with_alpha
from grabcat.matting.closed_form import solve_alpha
from grabcat.matting.correction import corrected
from grabcat.matting.foreground import paint_foreground
from grabcat.matting.rough_matte import USUAL_PIXELS, rough_matte, sharpen, unit_of
from grabcat.runtime.arrays import Array, Floats, Mask, Pixels
from grabcat.runtime.parallel import parallel_map

_TILE = 160
_OVERLAP = 8
_ROUGH_BYTES = 150  # for each pixel of the rough matte
_Box = tuple[slice, slice]


def matte(image: Picturelike, mask: Picturelike, refine: Picturelike | None = None) -> Pixels:
    """Cut out what the (h, w) `mask` selects, as uint8 (h, w, 4).

    Alpha and the foreground's own colour are estimated in a band round the mask's edge. Pixels that
    stay opaque are unchanged, and transparent ones are black. Wherever the (h, w) `refine` is
    set, alpha is estimated too, however far that is from the edge.
    """
    pixels = checked_picture(image)
    hard = checked_alpha(mask, pixels.shape[:2])
    cv2.threshold(hard, 127, 255, cv2.THRESH_BINARY, dst=hard)
    rgba = with_alpha(pixels, hard)
    refined = None if refine is None else checked_alpha(refine, hard.shape) > 127
    if has_alpha(pixels) and np.array_equal(rgba[..., 3], pixels[..., 3]):
        return rgba  # nothing was removed, so the picture keeps its own soft edges
    edges = _Edges(pixels, hard, refined)
    parallel_map(lambda tile: edges.paint(rgba, tile), edges.tiles())
    return rgba


def memory_to_matte(size: Size) -> int:
    return FULL_SIZE_BYTES * size.pixels + _ROUGH_BYTES * min(size.pixels, 2 * USUAL_PIXELS)


def _purity(share: Floats) -> Floats:
    """Return a weight that is near 1 only where `share` is near 1 in the whole 5×5 window."""
    return np.asarray(cv2.erode(share, np.ones((5, 5))) ** 8)


class _Edges:
    """Computes a matte on a small copy of the photo, then refines it at full size, tile by tile."""

    def __init__(self, pixels: Pixels, hard: Pixels, refined: Mask | None) -> None:
        self._pixels, self._size = pixels, Size.of(pixels)
        self._reduced = self._size.pixels > 2 * USUAL_PIXELS
        scale = np.sqrt(USUAL_PIXELS / self._size.pixels) if self._reduced else 1
        self._small = self._size.within(max(1, round(max(self._size) * scale)))
        small = resize_smoothly(pixels, self._small)
        visible = small[..., 3] > 0 if has_alpha(small) else np.ones(self._small.shape, bool)
        colours = small[..., :3] * visible[..., None] * np.float32(1 / 255)
        mask = resize_nearest(hard, self._small) > 0
        refined = np.zeros_like(mask) if refined is None else resize_nearest(refined, self._small)
        rough = rough_matte(colours, mask, visible, refined, unit_of(self._small))
        alpha = corrected(colours, mask, refined, rough)
        # Only soft pixels and those beside the mask's edge need work at full size.
        varied = cv2.morphologyEx(alpha, cv2.MORPH_GRADIENT, np.ones((5, 5))) > 0
        edge = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_GRADIENT, np.ones((5, 5))) > 0
        band = (varied | edge | (alpha != mask)) & rough.band
        self._rough = rough = rough._replace(alpha=alpha, band=band)
        self._colours = colours
        self._front, self._back = (
            local_mean(colours, visible * (_purity(share) + np.float32(1e-9)), 3)
            for share in (rough.alpha, 1 - rough.alpha)
        )

    def tiles(self) -> list[_Box]:
        height, width = self._size.shape
        corners = product(range(0, height, _TILE), range(0, width, _TILE))
        boxes = (np.s_[y : min(y + _TILE, height), x : min(x + _TILE, width)] for y, x in corners)
        return [box for box in boxes if self._rough.band[self._shrunk(box)].any()]

    def paint(self, rgba: Pixels, tile: _Box) -> None:
        rows, columns = (
            slice(max(part.start - _OVERLAP, 0), min(part.stop + _OVERLAP, length))
            for part, length in zip(tile, self._size.shape, strict=True)
        )
        alpha = self._enlarged(self._rough.alpha, (rows, columns))
        if self._reduced:
            alpha = self._add_detail(alpha, (rows, columns))
        top, left = tile[0].start, tile[1].start
        core = alpha[top - rows.start : tile[0].stop - rows.start]
        core = core[:, left - columns.start : tile[1].stop - columns.start]
        planes = self._rough.band.view(np.uint8), self._front, self._back
        band, front, back = (np.ascontiguousarray(self._enlarged(one, tile)) for one in planes)
        alpha = np.ascontiguousarray(core, np.float32)
        paint_foreground(rgba, self._pixels, top, left, band, alpha, front, back)

    def _add_detail(self, alpha: Floats, box: _Box) -> Floats:
        """Adjust alpha by the colour detail that the small copy lacks, then solve for it again."""
        free: Mask = cv2.dilate(((alpha > 0) & (alpha < 1)).view(np.uint8), np.ones((3, 3))) > 0
        if not free.any():
            return alpha
        colours = self._pixels[box][..., :3] * np.float32(1 / 255)
        slopes = self._enlarged(self._rough.slopes, box)
        detail = np.einsum("yxc,yxc->yx", colours - self._enlarged(self._colours, box), slopes)
        prior = np.where(free, (alpha + blur(detail, 0.5)).clip(0, 1), alpha)
        trust = np.full(alpha.shape, 0.1, np.float32)
        return sharpen(solve_alpha(colours, prior, trust, free, 3e-3, 6), 1.06)

    def _shrunk(self, box: _Box) -> _Box:
        rows, columns = (
            slice(max(part.start * small // full - 1, 0), part.stop * small // full + 2)
            for part, small, full in zip(box, self._small.shape, self._size.shape, strict=True)
        )
        return rows, columns

    def _enlarged(self, plane: Array, box: _Box) -> Array:
        """Upsample the part of a small `plane` that lies under the full-size `box`."""
        if Size.of(plane) == self._size:
            return plane[box]
        rows, columns = box
        across, down = np.divide(Size.of(plane), self._size)
        left, top = (columns.start + 0.5) * across - 0.5, (rows.start + 0.5) * down - 0.5
        return cv2.warpAffine(
            plane,
            np.array([[across, 0, left], [0, down, top]]),
            (columns.stop - columns.start, rows.stop - rows.start),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
