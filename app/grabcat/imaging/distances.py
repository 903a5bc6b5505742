"""The distance transform of a mask."""

import cv2
import numpy as np

from grabcat.runtime.arrays import Floats, Mask


def depth_inside(area: Mask, exact: bool = False) -> Floats:
    """Return each pixel's Euclidean distance to the nearest pixel outside `area`.

    Unless `exact` is set, this is a faster approximation that is within about 5%.
    """
    window = cv2.DIST_MASK_PRECISE if exact else cv2.DIST_MASK_3
    return np.asarray(cv2.distanceTransform(area.view(np.uint8), cv2.DIST_L2, window))
