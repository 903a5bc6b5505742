"""Features of a pixel's own colour."""

import cv2
import numpy as np

from grabcat.runtime.arrays import Array
from grabcat.segmentation.grid import Grid


def rgb(grid: Grid) -> Array:
    return grid.pixels


def lab(grid: Grid) -> Array:
    return grid.lab


def hsv(grid: Grid) -> Array:
    """Give hue and saturation as a point on the colour wheel, so that 359° is close to 1°."""
    scaled = grid.pixels * np.float32(1 / 255)
    hue, saturation, value = cv2.split(cv2.cvtColor(scaled, cv2.COLOR_RGB2HSV))
    # Near black, hue is only noise. So the wheel's radius shrinks with the value, as in a cone.
    radius, angle = saturation * value, np.radians(hue)
    return np.dstack([radius * np.cos(angle), radius * np.sin(angle), value])
