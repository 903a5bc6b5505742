import cv2
import numpy as np
import pytest

import grabcat
from grabcat.imaging.photo import Photo
from grabcat.scoring.clicker import clicks_needed, simulate
from grabcat.scoring.datasets.sources import open_files
from grabcat.scoring.datasets.survey import survey
from grabcat.segmentation.pipeline import segment_photo
from grabcat.segmentation.settings import Settings
from grabcat.selection.hints import Hint
from tests.data import ROOT, real

pytestmark = pytest.mark.usefixtures("weights_files")


def disc(x, y, radius):
    return cv2.circle(np.zeros((300, 500), np.uint8), (x, y), radius, 1, -1) > 0


LEFT, RIGHT = disc(120, 150, 80), disc(370, 150, 60)


def iou(one, other):
    return (one & other).sum() / (one | other).sum()


@pytest.fixture(scope="module")
def discs(weights_files):
    pixels = np.full((300, 500, 3), 220, np.uint8)
    pixels[LEFT], pixels[RIGHT] = (200, 40, 40), (30, 60, 190)
    return grabcat.Selector(pixels, model="learned")


def test_each_click_takes_or_removes_one_thing(discs):
    clicks = [(120, 150, True), (370, 150, True), (120, 150, False)]
    assert not discs.mask([]).any()
    for count, expected in enumerate([LEFT, LEFT | RIGHT, RIGHT], 1):
        assert iou(discs.mask(clicks[:count]), expected) > 0.99


def test_what_other_tools_selected_is_left_alone(discs):
    mask = LEFT | RIGHT | disc(250, 30, 20)
    discs.spread(mask, Hint([(370, 150)], False), [Hint([(120, 150)], True)])
    assert iou(mask, LEFT | disc(250, 30, 20)) > 0.99


def test_clicks_are_obeyed_and_change_only_their_own_way(discs):
    random, mask, hints = np.random.default_rng(0), np.zeros(LEFT.shape, bool), []
    for keep in [True, False, True, True, False, False, True, False]:
        before, hint = mask.copy(), Hint([tuple(random.integers((500, 300)))], keep)
        discs.spread(mask, hint, hints)
        hints.append(hint)
        assert (mask[mask != before] == keep).all()
        assert all(mask[y, x] == one.keep for one in hints for x, y in one.points)


@pytest.mark.parametrize("shape", [(1, 1), (2, 900)])
def test_odd_shapes(shape):
    mask = grabcat.Selector(np.zeros(shape, np.uint8), model="learned").mask([(0, 0, True)])
    assert mask.shape == shape and mask[0, 0]


def test_transparent_pixels_are_never_taken():
    pixels = np.dstack([np.full((300, 500, 3), 200), 255 * LEFT]).astype(np.uint8)
    selector = grabcat.Selector(pixels, model="learned")
    assert not selector.mask([(370, 150, True)]).any()
    mask = selector.mask([(120, 150, True)])
    assert iou(mask, LEFT) > 0.98 and not mask[~LEFT].any()


def test_a_part_is_less_than_the_whole():
    image = grabcat.read_image(ROOT / "data/samples/coffee.png")
    selector, areas = grabcat.Selector(image, model="learned"), {}
    for extent in ("part", "whole"):
        mask = np.zeros(image.shape[:2], bool)
        selector.spread(mask, Hint([(290, 150)], True, extent), [])
        areas[extent] = mask.mean()
    assert 0.01 < areas["part"] < 0.8 * areas["whole"]


def test_quality_on_the_courses_cats():
    scores = []
    with open_files(real("cats")) as files:
        for pair in survey(files).pairs:
            photo, truth = Photo.of(pair.pixels()), pair.truth()
            labels = segment_photo(photo, Settings.parse({"preset": "learned"})).labels
            ious = simulate(grabcat.Selector(photo, model="learned"), truth, 3, stop_at=2)
            scores.append([grabcat.accuracy(labels, truth), clicks_needed(ious), ious[2]])
    accuracy, needed, third_iou = np.mean(scores, axis=0)
    assert accuracy > 0.975 and needed < 1.24 and third_iou > 0.97
