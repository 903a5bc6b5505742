import numpy as np
import pytest
from scipy.io import loadmat

import grabcat
from grabcat.imaging.pixels import Size
from grabcat.samples.labelled import sitting_cat
from grabcat.segmentation.features.registry import FEATURES
from grabcat.segmentation.normalization import NORMALIZATIONS
from tests.data import real
from tests.pictures import noise

SCALING = [name for name in NORMALIZATIONS if name != "none"]


def test_colour_and_position_reproduce_the_course_reference():
    reference = loadmat(real("cats/test_data/ComputePositionColorFeaturesTest.mat"))
    assert np.array_equal(grabcat.features(reference["img"], ["rgb", "xy"]), reference["features"])


def test_zscore_reproduces_the_course_reference():
    reference = loadmat(real("cats/test_data/NormalizeFeaturesTest.mat"))
    actual = grabcat.normalize(reference["features"])
    np.testing.assert_allclose(actual, reference["featuresNorm"], atol=1e-11)


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (33, 2), (50, 60)])
@pytest.mark.parametrize("name", sorted(FEATURES.keys() - {"learned", "subject_map"}))
def test_each_feature_has_its_stated_channels_at_any_size(name, shape):
    values = grabcat.features(noise(*shape), name)
    assert values.shape == (*shape, FEATURES[name].channels)
    assert np.isfinite(values).all()


@pytest.mark.parametrize("method", SCALING)
def test_a_constant_feature_becomes_zero(method):
    values = np.c_[np.full(100_001, 0.1), np.arange(100_001) * 1e-9]
    result = grabcat.normalize(values, method)
    assert not result[:, 0].any()
    assert np.ptp(result[:, 1]) >= 0.99
    assert not grabcat.normalize([[3, 4]], method).any()


@pytest.mark.parametrize("method", SCALING)
def test_a_grey_photos_tint_is_not_amplified(method):
    assert not grabcat.normalize(grabcat.features(noise(30, 30)[..., 0], "lab"), method)[
        ..., 1:
    ].any()


def test_normalisations_do_what_they_say():
    values = np.random.default_rng(0).normal(size=(500, 3)) @ [[3, 1, 0], [0, 1, 1], [0, 0, 9]]
    np.testing.assert_allclose(np.cov(grabcat.normalize(values, "whiten").T), np.eye(3), atol=1e-9)
    column = [[0], [1], [2], [3], [100]]
    assert grabcat.normalize(column, "robust").ravel().tolist() == [-1, -0.5, 0, 0.5, 49]
    assert grabcat.normalize(column, "minmax").ravel().tolist() == [0, 0.01, 0.02, 0.03, 1]


def test_whitening_drops_the_directions_that_a_grey_photo_lacks():
    grey = noise(40, 40, 1) * 0.9 + noise(40, 40, seed=1) / 255
    assert np.linalg.matrix_rank(grabcat.normalize(grey.reshape(-1, 3), "whiten"), tol=1e-6) == 1


def test_hue_is_circular():
    reds = np.array([[[255, 0, 5], [255, 5, 0], [0, 255, 255]]], np.uint8)
    one, other, cyan = grabcat.features(reds, "hsv")[0]
    assert np.linalg.norm(one - other) < 0.05 < 1.9 < np.linalg.norm(one - cyan)


@pytest.mark.parametrize("name", ["gradient", "edges", "texture", "sift"])
def test_structure_tells_stripes_from_a_plain_area_of_their_colour(name):
    pixels = np.full((60, 120), 128, np.uint8)
    pixels[:, 60:] = np.where(np.arange(60) // 3 % 2, 58, 198)
    labels = grabcat.segment(pixels, "course", k=2, features=[name]).labels
    assert grabcat.accuracy(labels, np.indices(pixels.shape)[1] >= 60) > 0.8


@pytest.mark.parametrize("name", ["border", "subject"])
def test_enclosed_things_score_higher(name):
    pixels, mask = sitting_cat(Size(300, 200))
    values = grabcat.features(pixels, name)[..., 0]
    assert np.median(values[mask]) > np.quantile(values[~mask], 0.95)
