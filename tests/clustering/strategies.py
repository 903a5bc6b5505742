import numpy as np
from hypothesis import strategies as st

seeds = st.integers(0, 2**32 - 1)


@st.composite
def tie_free_points(draw, most=150):
    rng = np.random.default_rng(draw(seeds))
    count, axes = draw(st.integers(12, most)), draw(st.integers(1, 9))
    clumps = rng.normal(0, 3, (4, axes))[rng.integers(0, 4, count)]
    return (clumps + rng.normal(size=(count, axes))) * 10.0 ** draw(st.integers(-6, 6))


@st.composite
def tied_points(draw, most=60):
    """Small whole numbers, so that repeats and equal distances abound."""
    shape = draw(st.integers(1, most)), draw(st.integers(1, 3))
    return np.random.default_rng(draw(seeds)).integers(0, draw(st.integers(1, 6)), shape) * 1.0
