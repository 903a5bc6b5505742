from itertools import combinations
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.io import loadmat
from scipy.spatial.distance import cdist

import grabcat
from grabcat.clustering.dendrogram import dendrogram
from grabcat.clustering.hac import LINKAGES
from tests.clustering.strategies import seeds, tie_free_points, tied_points
from tests.data import real
from tests.pictures import same_partition

each_linkage = pytest.mark.parametrize("linkage", LINKAGES)


def distance(points, one, other, linkage, joined=None):
    """Between two lists of points, from the definition; infinite if no edge joins them."""
    lengths = cdist(points[one], points[other])
    if joined is not None:
        lengths = lengths[joined[np.ix_(one, other)]]
    if not lengths.size:
        return np.inf
    gap = np.linalg.norm(points[one].mean(axis=0) - points[other].mean(axis=0))
    ward = np.sqrt(2 * len(one) * len(other) / (len(one) + len(other))) * gap
    by_points = {"single": lengths.min(), "average": lengths.mean(), "complete": lengths.max()}
    return ({"centroid": gap, "ward": ward} | by_points)[linkage]


def assert_each_merge_was_a_minimum(points, tree, linkage, joined=None):
    clusters = {index: [index] for index in range(len(points))}
    for step, (one, other, height, size) in enumerate(tree.linkage_matrix):
        least = min(
            distance(points, *pair, linkage, joined) for pair in combinations(clusters.values(), 2)
        )
        one, other = clusters.pop(int(one)), clusters.pop(int(other))
        if least < np.inf:
            assert distance(points, one, other, linkage, joined) == pytest.approx(least, abs=1e-9)
            assert height == pytest.approx(least, abs=1e-9)
        clusters[len(points) + step] = one + other
        assert size == len(one + other)


def test_reproduces_the_course_reference():
    reference = loadmat(real("cats/test_data/HAClusteringTest.mat"))
    assert same_partition(grabcat.hac(reference["X"]).cut(5), reference["idx"])


@each_linkage
@given(points=tie_free_points(most=400))
def test_builds_scipys_tree(points, linkage):
    expected = hierarchy.linkage(points, linkage)
    np.testing.assert_allclose(grabcat.hac(points, linkage).linkage_matrix, expected, rtol=1e-5)


@each_linkage
def test_builds_scipys_tree_across_many_kernel_calls(linkage):
    points = np.random.default_rng(0).normal(size=(4500, 3))
    expected = hierarchy.linkage(points, linkage)
    np.testing.assert_allclose(grabcat.hac(points, linkage).linkage_matrix, expected, rtol=1e-7)


@each_linkage
@given(points=tied_points(most=16), more_axes=st.sampled_from([0, 8]))
def test_each_merge_is_a_minimum_despite_ties(points, more_axes, linkage):
    points = np.pad(points, [(0, 0), (0, more_axes)])
    assert_each_merge_was_a_minimum(points, grabcat.hac(points, linkage), linkage)


@each_linkage
@given(points=tied_points(most=14), seed=seeds)
def test_neighbours_merge_before_disconnected_parts(points, seed, linkage):
    joined = np.triu(np.random.default_rng(seed).random((len(points),) * 2) < 0.25, 1)
    tree = grabcat.hac(points, linkage, neighbors=np.argwhere(joined))
    assert_each_merge_was_a_minimum(points, tree, linkage, joined | joined.T)


@each_linkage
@given(points=tied_points(most=200), k=st.integers(1, 20))
def test_cuts_give_k_nested_clusters_or_one_for_each_distinct_point(points, k, linkage):
    tree = grabcat.hac(points, linkage)
    labels, finer = tree.cut(k), tree.cut(k + 1)
    assert sorted(set(labels)) == list(range(min(k, len(np.unique(points, axis=0)))))
    assert len(set(zip(labels, finer, strict=True))) == len(set(finer))


@each_linkage
def test_ties_go_to_the_earliest_points(linkage):
    points = np.array([[40], [10], [21], [11], [41], [20]])
    merges = grabcat.hac(points, linkage).linkage_matrix[:3, :2]
    assert merges.tolist() == [[0, 4], [1, 3], [2, 5]]


def test_an_inversion_is_cut_by_order_and_drawn_level():
    tree = grabcat.hac([[0, 0], [1, 0], [0.5, 0.9]])
    assert tree.linkage_matrix[:, 2].tolist() == [1, 0.9]
    assert tree.cut(2).tolist() == [0, 0, 1]
    assert dendrogram(tree, 3).branches == [(0, 0, 1, 0, 1), (0.5, 1, 2, 0, 1)]


def test_a_flat_area_costs_nothing_under_quadratic_linkage():
    points = np.repeat([[0], [5], [6]], 100_000, axis=0)
    assert grabcat.hac(points, "average").cut(2)[::100_000].tolist() == [0, 1, 1]


def test_bad_input_is_named():
    with pytest.raises(grabcat.GrabCatError, match="at most 20,000"):
        grabcat.hac(np.arange(20_001)[:, None], "complete")
    with pytest.raises(grabcat.GrabCatError, match="linkage must"):
        grabcat.hac([[1]], "median")
    with pytest.raises(grabcat.GrabCatError, match="indices"):
        grabcat.hac([[1], [2]], neighbors=[[0, 2]])


@pytest.mark.parametrize("linkage", ["centroid", "ward", "single"])
@pytest.mark.parametrize(("axes", "hidden", "outlier"), [(7, 2, 0), (10, 10, 1e7), (65, 65, 0)])
def test_builds_scipys_tree_in_many_dimensions(linkage, axes, hidden, outlier):
    rng = np.random.default_rng(0)
    points = 1000 + rng.normal(size=(3000, hidden)) @ rng.normal(size=(hidden, axes))
    points[0] += outlier  # so far that float32 cannot tell the others apart
    expected = hierarchy.linkage(points, linkage)
    np.testing.assert_allclose(grabcat.hac(points, linkage).linkage_matrix, expected, rtol=1e-6)


@given(points=tied_points(most=300), scale=st.sampled_from([1e-170, 0.1, 1, 1e90]))
def test_prim_and_boruvka_break_ties_alike(points, scale):
    by_prim = grabcat.hac(points * scale, "single").linkage_matrix
    with patch("grabcat.clustering.single_linkage._FEW_POINTS", 0):
        assert np.array_equal(grabcat.hac(points * scale, "single").linkage_matrix, by_prim)
