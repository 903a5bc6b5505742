"""Reading one label map, as Python, MATLAB or Octave saves it."""

import io
import math
from typing import Any

import numpy as np
import scipy.io

from grabcat.imaging.pixels import Size
from grabcat.imaging.read import MOST_PIXELS, open_image
from grabcat.runtime.arrays import Array, Pixels
from grabcat.runtime.errors import GrabCatError, ImageError
from grabcat.runtime.workers import in_worker
from grabcat.segmentation.methods import MOST_SEGMENTS

SUFFIXES = (".png", ".npy", ".mat")
_USUAL_NAMES = ("labels", "idx", "segments", "L")
_MOST_SECONDS = 60


def read_labels(content: bytes, suffix: str, photo: Size) -> Pixels:
    """Read a map and renumber its labels from 0. It may be the photo's size or smaller."""
    if suffix == ".mat":  # SciPy's reader can crash on a damaged file
        return in_worker(_read, content, suffix, photo, seconds=_MOST_SECONDS)
    return _read(content, suffix, photo)


def _read(content: bytes, suffix: str, photo: Size) -> Pixels:
    try:
        values = {".png": _from_png, ".npy": _from_npy, ".mat": _from_mat}[suffix](content)
    except GrabCatError:
        raise
    except Exception as error:  # these libraries raise errors of many kinds
        raise ImageError(f"The file is damaged, or is not a {suffix} file of numbers.") from error
    if values.dtype.kind not in "biuf" or not values.size:
        raise ImageError("The file does not hold an array of numbers.")
    distinct = np.unique(values)
    if distinct.dtype.kind == "f" and not np.array_equal(distinct, distinct.round()):
        raise ImageError("The labels must be whole numbers. Were they resized with interpolation?")
    if len(distinct) > MOST_SEGMENTS:
        raise ImageError(
            f"The map has {len(distinct):,} different values, and the limit is {MOST_SEGMENTS}. "
            "Save the labels themselves, not a picture of them."
        )
    shaped = _shaped(values, photo, by_column=suffix == ".mat")
    return np.ascontiguousarray(np.searchsorted(distinct, shaped), np.uint8)


def _shaped(values: Array, photo: Size, by_column: bool) -> Array:
    if values.shape != photo.shape and values.size == max(values.shape, default=0) == photo.pixels:
        return values.reshape(photo.shape, order="F" if by_column else "C")
    if values.ndim == 3 and values.shape[2] == 1:
        values = values[..., 0]
    if values.ndim != 2:
        raise ImageError(f"The array has shape {values.shape}. A label map has rows and columns.")
    if not _is_shrunk_from(size := Size.of(values), photo):
        turned = _is_shrunk_from(Size(*size.shape), photo)
        hint = " Are its rows and columns swapped?" if turned else ""
        raise ImageError(f"The map is {size}, which does not fit the photo's {photo}.{hint}")
    return values


def _is_shrunk_from(size: Size, photo: Size) -> bool:
    """Whether one scale factor, with any rounding, turns the photo's size into `size`."""
    scales = [(side / whole, 1 / whole) for side, whole in zip(size, photo, strict=True)]
    lowest, highest = max(s - pixel for s, pixel in scales), min(s + pixel for s, pixel in scales)
    return lowest < highest and size.width <= photo.width and size.height <= photo.height


def _from_png(content: bytes) -> Array:
    """Read palette indices or grey levels as stored. In an RGB file, each colour is a label."""
    values = np.asarray(open_image(io.BytesIO(content)))
    if values.ndim == 2:
        return values
    packed = np.zeros(values.shape[:2], np.uint32)
    for channel in range(values.shape[2]):
        packed = packed << 8 | values[..., channel]
    return packed


def _from_npy(content: bytes) -> Array:
    return np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)


def _from_mat(content: bytes) -> Array:
    if content.startswith((b"MATLAB 7.3", b"# Created by Octave")):
        raise ImageError("This kind of .mat file cannot be read. Save it with the option -v7.")
    file: Any = io.BytesIO(content)  # SciPy's type stubs accept only paths
    variables = scipy.io.whosmat(file)
    arrays = {name: shape for name, shape, _ in variables if len(shape) == 2 and shape != (1, 1)}
    usual = [name for name in _USUAL_NAMES if name in arrays]
    if len(names := usual[:1] or list(arrays)) != 1:
        held = ", ".join(name for name, *_ in variables) or "nothing"
        raise ImageError(f"The file holds {held}. Save the map in a variable called labels.")
    if math.prod(arrays[names[0]]) > MOST_PIXELS:
        raise ImageError(f"The map is over the limit of {MOST_PIXELS // 10**6} megapixels.")
    value: Any = scipy.io.loadmat(file, variable_names=names)[names[0]]
    # The course's ComputeSegmentation gives a list of segments, each with its mask.
    if "mask" in (value.dtype.names or ()):
        return np.asarray(np.argmax([mask != 0 for mask in value["mask"].ravel()], axis=0))
    return np.asarray(value)
