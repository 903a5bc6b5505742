from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grabcat.imaging.resize import block_starts, nearest_indices
from grabcat.segmentation.voting import chosen_cells
from tests.pictures import noise

sides = st.tuples(st.integers(1, 4), st.integers(0, 25)).map(lambda one: (one[0], sum(one)))


@given(sides, sides, st.integers(0, 99))
def test_each_pixel_follows_a_near_cell_of_the_label_with_most_votes(rows, columns, seed):
    (height, full_height), (width, full_width) = rows, columns
    labels = np.random.default_rng(seed).integers(0, 3, (height, width), np.int32)
    colours, guide = noise(height, width, seed=seed), noise(full_height, full_width, seed=seed + 1)
    bands = slice(0, full_height // 3), slice(full_height // 3, full_height)
    strengths = np.random.default_rng(seed).uniform(0.1, 4, labels.shape).astype(np.float32)
    given = (
        labels,
        colours,
        strengths,
        labels >= 0,
        guide,
        block_starts(*rows),
        block_starts(*columns),
    )
    cells = np.vstack([chosen_cells(*given, band) for band in bands])
    i, j = np.indices(labels.shape)
    under = enumerate(nearest_indices(*rows)), enumerate(nearest_indices(*columns))
    for (y, row), (x, column) in product(*under):
        down = 1.6 - abs(i - (y + 0.5) * height / full_height + 0.5)
        across = 1.6 - abs(j - (x + 0.5) * width / full_width + 0.5)
        unlike = 400 + np.square(colours - guide[y, x].astype(float)).sum(axis=2)
        votes = strengths * down * across / unlike**2 * (abs(i - row) <= 1) * (abs(j - column) <= 1)
        totals, label = np.bincount(labels.ravel(), votes.ravel()), labels.flat[cells[y, x]]
        assert totals[label] > 0.9999 * totals.max()
        assert votes.flat[cells[y, x]] > 0.9999 * votes[labels == label].max()
