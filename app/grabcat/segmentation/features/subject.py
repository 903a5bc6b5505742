"""An estimate of how likely each superpixel is to belong to the photo's subject.

The first estimate favours regions that are near the middle and enclosed by edges. This is the
boundary prior of geodesic saliency (Wei, Wen, Zhu and Sun, 2012). Each later round learns which
colours and textures are more common inside the estimate than outside. It then smooths the result,
but not across the photo's edges.
"""

import numpy as np
import scipy  # which loads its slow subpackages only on use

from grabcat.runtime.arrays import Array, Floats
from grabcat.segmentation.appearance import AppearanceModel
from grabcat.segmentation.features.place import xy
from grabcat.segmentation.grid import Grid
from grabcat.segmentation.normalization import zscore

_ROUNDS = 3
_CENTRE_WEIGHT = 1.6  # relative to the weight of being enclosed
_PRIOR_WEIGHT = 0.3  # relative to the weight of appearance
_BORDER_PENALTY = 4


def subject(grid: Grid) -> Array:
    return grid.graph.paint(subject_odds(grid)[:, None])


def subject_odds(grid: Grid) -> Floats:
    """Return each superpixel's probability of being the subject, from 0 to 1."""
    graph, appearance = grid.graph, AppearanceModel.of(grid)
    off_centre = np.hypot(*(graph.means(xy(grid)) / grid.size - 0.5).T)
    enclosed = zscore(graph.depths).sum(axis=1)
    # Subtract 0.3, because most subjects cover less than half of their photo.
    prior = _standard(_standard(enclosed) - _CENTRE_WEIGHT * _standard(off_centre)) - 0.3
    bias = _PRIOR_WEIGHT * prior - _BORDER_PENALTY * graph.sides.any(axis=1)
    odds: Floats = scipy.special.expit(2 * prior)
    for _ in range(_ROUNDS):
        odds = scipy.special.expit(2 * graph.diffuse(appearance.log_ratio(odds, 1 - odds) + bias))
    return odds


def _standard(values: Floats) -> Floats:
    return zscore(values[:, None])[:, 0]
