"""Pictures that show themselves in a notebook."""

from typing import Any

import numpy as np

from grabcat.imaging.pixels import Size
from grabcat.imaging.resize import resize_smoothly
from grabcat.imaging.write import encode
from grabcat.runtime.arrays import Array, Pixels

_SIDE = 900


class InlinePicture(np.ndarray[Any, np.dtype[np.uint8]]):
    """An array of pixels that a notebook shows as a picture. Its slices and results are plain."""

    def __getitem__(self, key: Any) -> Any:
        return np.asarray(self)[key]

    def __array_wrap__(self, array: Array, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)

    def __repr__(self) -> str:
        if not self._is_picture():
            return repr(np.asarray(self))
        return f"<{Size.of(self)} picture, uint8 array of shape {self.shape}>"

    def _repr_png_(self) -> bytes | None:
        if not self._is_picture():
            return None
        pixels = np.ascontiguousarray(self)
        return encode(resize_smoothly(pixels, Size.of(pixels).within(_SIDE))).content

    def _is_picture(self) -> bool:
        """Check the shape and dtype, because `reshape` and `astype` also return this class."""
        return self.dtype == np.uint8 and self.ndim == 3 and self.shape[2] in (3, 4)


def inline(pixels: Pixels) -> Pixels:
    return pixels.view(InlinePicture)
