"""Choosing the centres that k-means starts from.

They are random points, k-means++ (Arthur and Vassilvitskii, 2007) or the farthest-first traversal
(Gonzalez, 1985).
"""

from typing import Literal, get_args

import numpy as np

from grabcat.clustering.points import squared_distance
from grabcat.runtime.arrays import Floats
from grabcat.runtime.kernels import kernel
from grabcat.runtime.parallel import parallel_map, spans

Init = Literal["k-means++", "random", "farthest"]
INITS: tuple[Init, ...] = get_args(Init)


def choose_centers(
    points: Floats, weights: Floats, k: int, init: Init, rng: np.random.Generator
) -> Floats:
    """Pick k distinct points, or all the distinct points if there are fewer.

    The first is drawn at random. `random` draws each later one from the points that differ from all
    the centres so far. `k-means++` draws it with a probability proportional to its squared distance
    from the nearest centre. `farthest` takes the point for which that distance is largest.
    """
    parts = [slice(*span) for span in spans(len(points), 20_000)]
    gaps = np.full(len(points), np.inf)
    centers = np.empty((min(k, len(points)), points.shape[1]))
    # While this is False, a point's chance depends only on its weight, not on its distance.
    by_distance = False
    odds = [float(weights[part].sum()) for part in parts]

    def narrow(part: slice) -> float:
        latest = centers[count : count + 1]
        return _narrow_gaps(points[part], weights[part], gaps[part], latest, by_distance)

    for count in range(len(centers)):
        if sum(odds) == 0:
            return centers[:count]
        if init == "farthest" and count > 0:
            row = int(gaps.argmax())
        else:
            part = parts[rng.choice(len(parts), p=np.divide(odds, sum(odds)))]
            target = rng.random() * odds[parts.index(part)]
            row = part.start + _draw(weights[part], gaps[part], by_distance, target)
        centers[count] = points[row]
        by_distance = init == "k-means++"
        if count + 1 < len(centers):
            odds = parallel_map(narrow, parts)
    return centers


@kernel
def _odds(weight: float, gap: float, by_distance: bool) -> float:
    return weight * (gap if by_distance else gap > 0)


@kernel
def _narrow_gaps(
    points: Floats, weights: Floats, gaps: Floats, center: Floats, by_distance: bool
) -> float:
    """Update `gaps`, the squared distances to the nearest centre, for a new centre.

    Return the sum of the points' odds of being drawn next.
    """
    total = 0.0
    for row in range(len(points)):
        gaps[row] = min(gaps[row], squared_distance(points, row, center, 0))
        total += _odds(weights[row], gaps[row], by_distance)
    return total


@kernel
def _draw(weights: Floats, gaps: Floats, by_distance: bool, target: float) -> int:
    """Return the row at which the running sum of the odds passes `target`."""
    chosen = 0
    for row in range(len(gaps)):
        if gaps[row] > 0:
            chosen = row
            target -= _odds(weights[row], gaps[row], by_distance)
            if target < 0:
                break
    return chosen
