"""A guess at how likely each place is to be the photo's subject.

It begins from what edges enclose near the middle. Then, a few times over, it learns which colours
and textures are more common inside the guess than outside, and smooths that between the photo's
edges. The first step is the boundary prior of geodesic saliency (Wei, Wen, Zhu and Sun, 2012).
"""

import numpy as np
from scipy.special import expit

from grabcat.runtime.arrays import Array, Floats
from grabcat.segmentation.appearance import AppearanceModel
from grabcat.segmentation.features.place import xy
from grabcat.segmentation.grid import Grid
from grabcat.segmentation.normalization import zscore

_ROUNDS = 3
_CENTRE_WEIGHT = 1.6  # beside that of being enclosed
_PRIOR_WEIGHT = 0.3  # beside that of appearance
_BORDER_PENALTY = 4


def subject(grid: Grid) -> Array:
    return grid.graph.paint(subject_odds(grid)[:, None])


def subject_odds(grid: Grid) -> Floats:
    """From 0 to 1, for each superpixel."""
    graph, appearance = grid.graph, AppearanceModel.of(grid)
    off_centre = np.hypot(*(graph.means(xy(grid)) / grid.size - 0.5).T)
    enclosed = zscore(graph.depths).sum(axis=1)
    # Subjects mostly cover less than half of a photo, hence the shift.
    prior = _standard(_standard(enclosed) - _CENTRE_WEIGHT * _standard(off_centre)) - 0.3
    bias = _PRIOR_WEIGHT * prior - _BORDER_PENALTY * graph.sides.any(axis=1)
    odds: Floats = expit(2 * prior)
    for _ in range(_ROUNDS):
        odds = expit(2 * graph.diffuse(appearance.log_ratio(odds, 1 - odds) + bias))
    return odds


def _standard(values: Floats) -> Floats:
    return zscore(values[:, None])[:, 0]
