"""Estimating the foreground's colour in pixels where it is mixed with the background's."""

import numpy as np

from grabcat.runtime.arrays import Floats, Pixels
from grabcat.runtime.kernels import kernel


@kernel
def paint_foreground(
    rgba: Pixels,
    pixels: Pixels,
    top: int,
    left: int,
    band: Pixels,
    alpha: Floats,
    front: Floats,
    back: Floats,
) -> None:
    """Write alpha and the foreground's colour into `rgba`, wherever `band` is set.

    `band`, `alpha`, `front` and `back` cover one tile, whose corner is at (left, top). `front` and
    `back` are the pure foreground and background colours nearby, from 0 to 1.
    """
    unexplained = np.empty(3)
    for y in range(band.shape[0]):
        for x in range(band.shape[1]):
            if not band[y, x]:
                continue
            share, pixel, out = alpha[y, x], pixels[top + y, left + x], rgba[top + y, left + x]
            opacity = np.uint8(np.rint(share * np.float32(255)))
            out[3] = min(opacity, pixel[3]) if len(pixel) == 4 else opacity
            if out[3] == 0 or opacity == 255:
                for channel in range(3):
                    out[channel] = pixel[channel] if out[3] else 0
                continue
            leaning, squared_gap = 0.0, 1e-3
            for channel in range(3):
                gap = back[y, x, channel] - front[y, x, channel]
                unexplained[channel] = pixel[channel] / 255 - back[y, x, channel] + share * gap
                leaning += unexplained[channel] * gap
                squared_gap += gap * gap
            # An error towards the background's colour means that alpha is too high. That part is
            # left out of the foreground, where it would show as a halo.
            halo = min(max(leaning / squared_gap, 0), 0.3) * min((1 - share) * 20, 1)
            # The remaining error is divided between foreground and background by least squares.
            part = share / (share**2 + (1 - share) ** 2)
            for channel in range(3):
                gap = back[y, x, channel] - front[y, x, channel]
                colour = front[y, x, channel] + (unexplained[channel] - gap * halo) * part
                out[channel] = min(max(np.rint(colour * 255), 0), 255)
