"""Drawing a feature's values as a picture."""

import cv2
import numpy as np

from grabcat.runtime.arrays import Floats, Pixels
from grabcat.segmentation.features.registry import Feature
from grabcat.segmentation.grid import Grid
from grabcat.segmentation.points import measure


def feature_picture(grid: Grid, feature: Feature) -> Pixels:
    """Draw one channel as a heat map, and two or three as red, green and blue.

    More channels are first reduced to their three principal components.
    """
    values: Floats = measure(grid, feature)[grid.visible].astype(np.float64)
    if values.shape[1] > 3:
        values = _main_axes(values)
    low, high = np.quantile(values, [0.005, 0.995], axis=0)
    tones = ((values - low) / np.maximum(high - low, 1e-6)).clip(0, 1) * 255
    picture = np.zeros((*grid.size.shape, 4), np.uint8)
    picture[grid.visible] = (0, 0, 128, 255)
    if values.shape[1] == 1:
        heat = cv2.applyColorMap(tones.astype(np.uint8), cv2.COLORMAP_MAGMA)
        picture[grid.visible, :3] = heat[:, 0, ::-1]
    else:
        picture[grid.visible, : values.shape[1]] = tones
    return picture[..., :3] if grid.visible.all() else picture


def _main_axes(values: Floats) -> Floats:
    centred = values - values.mean(axis=0)
    projected: Floats = centred @ np.linalg.eigh(centred.T @ centred)[1][:, :-4:-1]
    return projected
