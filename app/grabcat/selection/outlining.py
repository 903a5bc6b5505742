"""Turning a model's low-resolution logits into a full-size mask."""

import numpy as np

from grabcat.runtime.arrays import Floats, Mask, Pixels
from grabcat.segmentation.enlarge import enlarge

_SUREST = 4.0


def outlined(logits: Floats, colours: Pixels, pixels: Pixels, within: Mask | bool = True) -> Mask:
    """Upsample the cells of `within` that have positive logits, following the photo's edges."""
    inside, certainty = logits > 0, np.abs(logits).clip(0, _SUREST).astype(np.float32)
    return enlarge(
        inside & within, inside.astype(np.int32), colours, pixels, True, False, certainty
    )


def stability(logits: Floats, sure: float) -> float:
    """SAM's stability score: the area with logits above `sure`, over the area above `-sure`."""
    return int(np.count_nonzero(logits > sure)) / (int(np.count_nonzero(logits > -sure)) or 1)
