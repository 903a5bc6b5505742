import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import solveh_banded

from grabcat.segmentation.banded import factor_in_place, solve_in_place


@given(st.integers(2, 30), st.integers(1, 8), st.integers(0, 2**32 - 1))
def test_agrees_with_scipy(count, width, seed):
    rng, width = np.random.default_rng(seed), min(width, count)
    band = -rng.random((count, width)) * (rng.random((count, width)) < 0.5)
    band[np.add.outer(range(count), range(width)) >= count] = 0
    band[:, 0] = 2 * width
    values = rng.normal(size=(3, count))
    expected = solveh_banded(band.T, values.T, lower=True).T
    factor_in_place(band)
    solve_in_place(band, values)
    np.testing.assert_allclose(values, expected, atol=1e-12)
