"""Guessing the subject with the learned subject map.

The network runs twice: first on the whole photo, then on a crop around the subject that it found.
"""

import cv2
import numpy as np

from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import Size
from grabcat.models.subject import MAP_SIZE, closer_map, subject_map
from grabcat.runtime.arrays import Floats, Mask
from grabcat.selection.by_colour import guess_by_colour
from grabcat.selection.outlining import outlined, stability

_SURROUNDINGS = 0.2  # the crop's margin on each side, as a share of the subject's size
_SECOND_LOOKS_SHARE = 0.7
_SPECK = 0.015  # a piece is dropped if its logits sum to less than this share of the largest sum
_LARGEST_SUBJECT = 0.8  # share of the photo; a larger subject is probably a texture or a scene
_DOUBTFUL_STABILITY = 0.86  # a tenth of the good results on the validation photos are below this


def guess_by_map(photo: Photo) -> tuple[Mask, bool]:
    first = _without_specks(subject_map(photo).logits)
    if not (first > 0).any():
        return guess_by_colour(photo)[0], True
    view = _round_the_subject(first, photo.size)
    second, colours = closer_map(photo, view)
    first = _part_of(first, view, photo.size)
    logits = _without_specks(first + _SECOND_LOOKS_SHARE * (second - first))
    mask = np.zeros(photo.size.shape, bool)
    mask[view] = outlined(logits, colours, np.ascontiguousarray(photo.pixels[view]))
    if not mask.any():
        return guess_by_colour(photo)[0], True
    fills_the_photo = np.count_nonzero(mask) > _LARGEST_SUBJECT * mask.size
    return mask, bool(fills_the_photo) or stability(logits, 2) < _DOUBTFUL_STABILITY


def _without_specks(logits: Floats) -> Floats:
    pieces = np.asarray(cv2.connectedComponents((logits > 0).view(np.uint8))[1], np.int32)
    weights = np.bincount(pieces.ravel(), logits.clip(0, 6).ravel())
    return np.where((weights < _SPECK * weights.max())[pieces], -np.abs(logits), logits)


def _round_the_subject(logits: Floats, size: Size) -> tuple[slice, slice]:
    left, top, width, height = cv2.boundingRect((logits > 0).view(np.uint8))
    scale = np.divide(size, MAP_SIZE)
    corner, extent = scale * (left, top), scale * (width, height)
    rim = _SURROUNDINGS * extent.mean() + 4 * scale
    left, top = np.floor(corner - rim).clip(0).astype(int).tolist()
    right, bottom = np.minimum(np.ceil(corner + extent + rim), size).astype(int).tolist()
    return np.s_[top:bottom, left:right]


def _part_of(logits: Floats, view: tuple[slice, slice], size: Size) -> Floats:
    """Crop the whole photo's map to `view`, and resample it to the size of a full map."""
    rows, columns = view
    scale = np.divide((columns.stop - columns.start, rows.stop - rows.start), size)
    corner = np.divide((columns.start, rows.start), size) * MAP_SIZE + (scale - 1) / 2
    matrix, flags = (
        np.column_stack([np.diag(scale), corner]),
        cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
    )
    return np.asarray(
        cv2.warpAffine(logits, matrix, MAP_SIZE, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    )
