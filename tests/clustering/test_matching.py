import numpy as np
from hypothesis import given

from grabcat.clustering.matching import disagreement, partners
from tests.clustering.strategies import seeds


@given(seeds)
def test_renumbering_is_undone_and_is_no_disagreement(seed):
    rng = np.random.default_rng(seed)
    labels, names = rng.permutation(512).astype(np.uint8), rng.permutation(256)
    assert np.array_equal(partners(labels, names[labels], np.ones(512), 256), names)
    assert not disagreement(labels, names[labels], np.ones(512)).any()


def test_the_lighter_points_are_the_ones_that_disagree():
    one, other = np.array([0, 0, 1]), np.array([1, 0, 0])
    assert disagreement(one, other, np.array([1.0, 1, 1])).tolist() == [False, True, False]
    assert disagreement(one, other, np.array([1.0, 5, 1])).tolist() == [True, False, True]
