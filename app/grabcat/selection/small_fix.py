"""Clicks made while zoomed in. Such a click changes only a small patch inside the view."""

from collections.abc import Callable

import cv2
import numpy as np

from grabcat.imaging.pixels import Size
from grabcat.imaging.resize import resize_nearest, resize_smoothly
from grabcat.imaging.smoothing import blur
from grabcat.runtime.arrays import Floats, Ints, Mask, Pixels
from grabcat.runtime.errors import InputError
from grabcat.segmentation.enlarge import enlarge
from grabcat.selection.hints import Corners

_SIDE = 200  # longest side of the small copy of the view that is searched
_LARGEST = 0.07  # a patch may cover at most this share of the view
_FINDERS_LEAD = 1.5  # another patch must score this many times higher to beat the finder's
_SIZE_POWER = 0.05
_TOLERANCES = 3, 5, 8, 12, 17, 24, 33, 45, 60  # of the flood fills, as distances in Lab


def fix_in_view(
    mask: Mask,
    pixels: Pixels,
    corners: Corners,
    new: Ints,
    keep: bool,
    opposite: Ints,
    spread: Callable[[Mask], None],
) -> None:
    """Change a small patch of `mask` at the `new` points, in place.

    The candidates are the patch that the finder's `spread` would change, flood fills of the clicked
    colour, and small discs. The one with the clearest outline is used.
    """
    (left, top), (right, bottom) = np.sort(corners, axis=0)
    view = np.s_[top : bottom + 1, left : right + 1]
    size = Size.of(mask[view])
    places = (new - (left, top) + 0.5) / size
    if not len(places := places[((places > 0) & (places < 1)).all(axis=1)]):
        raise InputError("The click lies outside its view.")
    shown = np.ascontiguousarray(pixels[view])
    small = size.within(_SIDE)
    colours, cells = resize_smoothly(shown, small), np.asarray(places * small, np.int64)
    wrong = resize_nearest(mask[view], small) != keep
    lab = blur(cv2.cvtColor(colours[..., :3] / np.float32(255), cv2.COLOR_RGB2Lab), 1)

    usual = mask.copy()
    spread(usual)
    usual_patch = resize_nearest(usual[view] != mask[view], small)
    patches = [usual_patch, *_floods(lab, wrong, cells), _dabs(wrong, cells)]
    contrast = (
        np.linalg.norm([cv2.Sobel(lab, -1, *way) for way in ((0, 1), (1, 0))], axis=(0, 3)) / 8
    )
    merits = [_merit(patch, wrong, contrast) for patch in patches]
    merits[0] *= _FINDERS_LEAD
    if (best := patches[int(np.argmax(merits))]) is usual_patch:
        mask[view] = usual[view]
    else:
        # Join the patch to the area that is already right before upsampling, so that no thin gap is
        # left between them.
        labels = best | ~wrong
        near = cv2.dilate(best.view(np.uint8), np.ones((5, 5))) > 0
        found = enlarge(labels & near, labels.astype(np.int32), colours, shown, True, False)
        mask[view][found] = keep
    mask[opposite[:, 1], opposite[:, 0]] = not keep
    mask[new[:, 1], new[:, 0]] = keep


def _floods(lab: Floats, wrong: Mask, cells: Ints) -> list[Mask]:
    clicked = lab[cells[:, 1], cells[:, 0]][:: len(cells) // 8 + 1]
    unlike = np.min([np.linalg.norm(lab - colour, axis=2) for colour in clicked], axis=0)
    floods = []
    for tolerance in _TOLERANCES:
        alike = cv2.morphologyEx(
            (unlike < tolerance).view(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3))
        )
        parts = cv2.connectedComponents(np.asarray(alike, np.uint8) * wrong, connectivity=4)[1]
        touched = parts[cells[:, 1], cells[:, 0]]
        floods.append(np.isin(parts, touched[touched > 0]))
    return floods


def _dabs(wrong: Mask, cells: Ints) -> Mask:
    """Return small discs around the clicks, as a fallback when nothing has a clear outline."""
    dabs = np.zeros(wrong.shape, np.uint8)
    for x, y in cells.tolist():
        cv2.circle(dabs, (x, y), max(wrong.shape) // 40, 1, -1)
    return np.asarray(wrong & (dabs > 0))


def _merit(patch: Mask, wrong: Mask, contrast: Floats) -> float:
    """Score a patch by the contrast along its new outline, with a small bonus for its size.

    An empty patch, or one that is too large, scores 0.
    """
    if not 0 < patch.mean() <= _LARGEST:
        return 0
    outline = (cv2.dilate(patch.view(np.uint8), np.ones((3, 3))) > 0) & wrong & ~patch
    sharpness = np.sqrt(contrast[outline]).mean() ** 2 if outline.any() else contrast.max()
    return float((sharpness + 0.1) * patch.mean() ** _SIZE_POWER)
