"""Mean shift's windows, with every step of their climb kept."""

from typing import NamedTuple

import numpy as np

from grabcat.clustering.lloyd import nearest_centers
from grabcat.clustering.mean_shift import MOST_SHIFTS, SETTLED, Windows
from grabcat.lab.inputs import LabInput
from grabcat.lab.points import WeightedPoints
from grabcat.lab.setup import MOST_K
from grabcat.runtime.arrays import Floats, Ints

_MOST_DRAWN = 80


class Climb(NamedTuple):
    paths: Floats  # (steps, windows, d), of those that are drawn
    moving: list[int]  # how many of them each step moves
    windows: int  # in all
    modes: Floats  # densest first, and at most MOST_K
    labels: Ints


def climb_of(lab_input: LabInput, bandwidth: int) -> Climb:
    return lab_input.derived(("climb", bandwidth), lambda: _climb(lab_input.filled, bandwidth))


def _climb(data: WeightedPoints, bandwidth: int) -> Climb:
    windows = Windows(data.points, data.weights, bandwidth)
    starts, modes = windows.starts(), windows.modes()[:MOST_K]
    # Each mode gets a window that ends there, and the others are spread over the rest.
    _, leading = np.unique(
        nearest_centers(windows.shifted(starts, MOST_SHIFTS)[0], modes), return_index=True
    )
    spread = np.linspace(0, len(starts) - 1, _MOST_DRAWN).astype(int)
    drawn = list(dict.fromkeys([*leading, *spread]))[:_MOST_DRAWN]

    paths, moving = [starts[drawn]], [len(drawn)]
    while len(paths) <= MOST_SHIFTS:
        places = windows.shifted(paths[-1], 1)[0]
        moves = np.linalg.norm(places - paths[-1], axis=1) > SETTLED * bandwidth
        if not moves.any():
            break
        paths.append(np.where(moves[:, None], places, paths[-1]))
        moving.append(int(moves.sum()))
    return Climb(np.array(paths), moving, len(starts), modes, nearest_centers(data.points, modes))
