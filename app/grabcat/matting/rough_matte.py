"""The first stage of matting, on a picture of about half a megapixel.

The colours on the two sides of the mask's edge give each pixel a first alpha. That alpha shows two
things about each part of the edge. How furry it is decides the width of the band that is solved.
How well it follows the photo's own edge decides how much the mask is trusted. Closed-form matting
then combines the first alpha with the mask.
"""

from typing import NamedTuple

import numpy as np

from grabcat.imaging.distances import depth_inside
from grabcat.imaging.pixels import Size
from grabcat.imaging.smoothing import blur, local_mean, stretch
from grabcat.matting.closed_form import solve_alpha
from grabcat.runtime.arrays import Floats, Mask

USUAL_PIXELS = 500_000
# These lengths are in pixels, for a picture of USUAL_PIXELS.
_WIDEST_BAND = 26
_LONGEST_HAIR = 40
_COLOUR_REACH = 9
_EDGE_REACH = 24

_GRAIN = 3e-5  # added to each colour variance, so that it is never 0
# Trust in colour is 1/2 at this squared Mahalanobis distance between the two sides' colours.
_DOUBTFUL_SEPARATION = 70
# Belief in the mask is 1/2 when the colours along its edge disagree with it by this much.
_DOUBTFUL_MISFIT = 0.2


class RoughMatte(NamedTuple):
    alpha: Floats
    band: Mask  # where alpha may differ from the mask
    slopes: Floats  # (h, w, 3): the gradient of alpha with respect to colour, times `trust`
    seen: Floats  # alpha as estimated from colour alone
    trust: Floats  # how reliable `seen` is, from 0 to 1


def unit_of(size: Size) -> float:
    """Return the factor that scales lengths from a picture of USUAL_PIXELS to one of `size`."""
    return max(0.4, float(np.sqrt(size.pixels / USUAL_PIXELS)))


def rough_matte(
    colours: Floats, mask: Mask, visible: Mask, refined: Mask, unit: float
) -> RoughMatte:
    """Estimate alpha near the mask's edge. Where `refined` is set, the mask is almost ignored."""
    inside, outside = mask & visible, visible & ~mask
    depth = np.where(mask, depth_inside(~outside), depth_inside(~inside)).clip(0, 1e4)
    known = np.where(refined, np.float32(0), depth / unit)
    line, trust = _colour_line(colours, inside, outside, known, _COLOUR_REACH * unit)
    seen = sharpen(np.einsum("yxc,yxc->yx", colours, line[..., :3]) + line[..., 3], 1.12)

    def along_edge(values: Floats, weights: Floats) -> Floats:
        return stretch(local_mean(values[..., None], weights, _EDGE_REACH * unit), Size.of(mask))

    hard = mask.astype(np.float32)
    contradiction = ((1 - 2 * seen) * (2 * hard - 1)).clip(0)
    belief = 1 / (1 + (along_edge(contradiction, (depth < 1.2) * trust**2) / _DOUBTFUL_MISFIT) ** 4)
    belief[refined] = 0
    furriness = along_edge(4 * seen * (1 - seen), (depth < 8 * unit) * trust)
    width = _WIDEST_BAND * unit * (furriness / 0.3).clip(0.45, 1)

    free = ((depth < width) | refined) & visible
    by_mask = (
        0.003
        + 0.27 * (known * unit / width).clip(0, 1) ** 2
        + belief * (0.06 + 0.1 * np.exp(-depth))
    )
    by_colour = 0.1 * trust
    filled = blur(hard, 2) / np.maximum(blur(visible.astype(np.float32), 2), 1e-6)
    softened = belief * blur(hard, 0.8) + (1 - belief) * filled
    prior = np.where(free, (by_mask * softened + by_colour * seen) / (by_mask + by_colour), hard)
    alpha = sharpen(solve_alpha(colours, prior, by_mask + by_colour, free, 1e-3, 15), 1.1)
    band = ((depth < _LONGEST_HAIR * unit) | refined) & visible
    slopes = line[..., :3] * trust[..., None]
    return RoughMatte(_side_with(mask, alpha, belief), band, slopes, seen, trust)


def sharpen(alpha: Floats, gain: float) -> Floats:
    """Stretch alpha away from 0.5, so that values near 0 or 1 become exactly 0 or 1."""
    return ((alpha - 0.5) * gain + 0.5).clip(0, 1)


def _side_with(mask: Mask, alpha: Floats, belief: Floats) -> Floats:
    """Move alpha to the same side of 0.5 as the mask, in proportion to `belief`."""
    obedient = np.where(mask, np.maximum(alpha, 0.55), np.minimum(alpha, 0.45))
    return np.asarray(alpha + (obedient - alpha) * belief)


def _colour_line(
    colours: Floats, inside: Mask, outside: Mask, depth: Floats, reach: float
) -> tuple[Floats, Floats]:
    """Return a linear map from colour to alpha at each pixel, and its reliability from 0 to 1.

    The map is Fisher's linear discriminant between the nearby colours inside and outside the mask.
    It is scaled to give 0 for the background's mean and 1 for the foreground's.
    """
    sureness = ((depth - 3) / 6).clip(0.01, 1) ** 2
    means, spread = [], np.eye(3, dtype=np.float32) * _GRAIN
    for side in (inside, outside):
        weights = sureness * side
        mean = local_mean(colours, weights, reach)
        products = [
            local_mean(colours, weights * colours[..., c], reach) * mean[..., c, None]
            for c in range(3)
        ]
        spread = spread + (np.stack(products, axis=2) - mean[..., None] * mean[:, :, None]) / 2
        means.append(mean)
    gap = means[0] - means[1]
    direction = np.linalg.solve(spread, gap[..., None])[..., 0]
    separation = np.abs(np.einsum("yxc,yxc->yx", direction, gap)) + np.float32(1e-6)
    direction /= separation[..., None]
    line = np.dstack([direction, -np.einsum("yxc,yxc->yx", direction, means[1])])
    trust = separation / (separation + _DOUBTFUL_SEPARATION)
    return stretch(line, Size.of(inside)), stretch(trust, Size.of(inside))
