import numpy as np
import pytest
from scipy import ndimage

import grabcat
from grabcat.clustering.hac import LINKAGES
from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import Size
from grabcat.samples.labelled import sitting_cat
from grabcat.segmentation import methods, pipeline
from grabcat.segmentation.cost import MOST_MEMORY, plan
from grabcat.segmentation.regions import connected_pieces
from grabcat.segmentation.settings import PRESETS, Settings
from tests.data import real
from tests.pictures import BLUE, GREEN, RED, noise, squares, where

each_preset = pytest.mark.parametrize("preset", ["best", "course"])
METHODS = [{"method": "kmeans"}, *({"method": "hac", "linkage": name} for name in LINKAGES)]


@pytest.mark.parametrize("method", METHODS)
def test_three_colours_make_three_segments_largest_first(method):
    pixels = squares()
    result = grabcat.segment(pixels, "course", k=8, **method)
    assert np.array_equal(result.labels, where(pixels, RED) + 2 * where(pixels, BLUE))
    assert result.colors.tolist() == [list(GREEN), list(RED), list(BLUE)]
    assert result.notices == [
        "3 segments, not 8: these settings find only 3 distinct pixel values."
    ]


@each_preset
@pytest.mark.parametrize("k", [1, 7, 256])
def test_there_are_exactly_k_segments_at_full_size(preset, k):
    labels = grabcat.segment(noise(130, 170), preset, k=k, max_pixels=1500).labels
    assert labels.shape == (130, 170)
    assert np.unique(labels).tolist() == list(range(k))


@each_preset
@pytest.mark.parametrize("shape", [(1, 1), (1, 500), (3, 2), (700, 2)])
def test_odd_shapes_and_plain_pictures_work(preset, shape):
    for pixels in (noise(*shape), np.zeros((*shape, 3), np.uint8)):
        assert grabcat.segment(pixels, preset, max_pixels=300).labels.min() == 0


@each_preset
@pytest.mark.parametrize("max_pixels", [400, None])
def test_transparent_pixels_join_nothing_and_sway_nothing(preset, max_pixels):
    pixels = noise(60, 90, 4)
    pixels[:, 20:50, 3] = pixels[:7, :, 3] = 0
    hidden = pixels[..., 3] == 0
    labels = grabcat.segment(pixels, preset, max_pixels=max_pixels).labels
    assert np.array_equal(labels == -1, hidden)
    pixels[hidden] = 255, 0, 255, 0
    assert np.array_equal(grabcat.segment(pixels, preset, max_pixels=max_pixels).labels, labels)


def test_weights_apply_after_normalising():
    def score(features):
        labels = grabcat.segment(squares(), "course", k=3, features=features).labels
        return grabcat.accuracy(labels, where(squares(), BLUE))

    assert score("rgb,xy:0.01") == 1 > score("rgb:0.01,xy")


def test_neighbours_only_makes_connected_segments():
    settings = {"method": "hac", "linkage": "ward", "neighbors": True, "k": 4}
    labels = grabcat.segment(squares(), "course", **settings).labels
    assert [ndimage.label(labels == label)[1] for label in range(4)] == [1, 1, 1, 1]


def test_enlarging_along_edges_beats_blocks():
    pixels, mask = sitting_cat(Size(600, 400))
    errors = {
        way: 1
        - grabcat.accuracy(grabcat.segment(pixels, k=8, resize=0.2, enlarge=way).labels, mask)
        for way in ("nearest", "edges")
    }
    assert errors["edges"] < 0.7 * errors["nearest"]


def test_pieces_are_scipys_connected_components():
    labels = noise(40, 50, 1)[..., 0] // 86 - np.int32(1)
    pieces = connected_pieces(labels)
    for label in (0, 1):
        expected, count = ndimage.label(labels == label)
        inside = labels == label
        assert len(set(zip(pieces[inside], expected[inside], strict=True))) == count
        assert len(set(pieces[inside])) == count
    assert np.array_equal(pieces < 0, labels < 0)


def test_changing_k_cuts_the_same_tree_and_reports_the_whole_time(monkeypatch):
    photo = Photo.of(noise(40, 40))
    first = pipeline.segment_photo(photo, Settings.parse({"k": 3}))
    monkeypatch.setattr(methods, "hac", None)
    second = pipeline.segment_photo(photo, Settings.parse({"k": 9}))
    assert (second.tree, second.k) == (first.tree, 9)
    assert second.seconds["features"] == first.seconds["features"] > 0


@pytest.mark.parametrize(
    ("size", "fields", "expected"),
    [
        ((4272, 2848), {}, (274, 183)),
        ((30, 30), {"resize": 0.1}, (3, 3)),
        ((1000, 1000), {"resize": 0.5}, (500, 500)),
        ((100, 100), {}, (100, 100)),
    ],
)
def test_sizes_follow_the_course(size, fields, expected):
    planned = plan(Size(*size), Settings.parse({"preset": "course"} | fields))
    assert (planned.size, planned.notice) == (expected, None)


@pytest.mark.parametrize("size", [Size(4000, 3000), Size(5_000_000, 1), Size(2, 3_000_000)])
def test_what_would_cost_too_much_is_shrunk_with_a_notice(size):
    course = {"preset": "course", "resize": 1}
    average = plan(size, Settings.parse(course | {"method": "hac", "linkage": "average"}))
    assert average.size.pixels <= 10_000
    assert f"Shrunk to {average.size}: average linkage" in average.notice
    assert plan(size, Settings.parse(course | {"features": "sift"})).memory <= MOST_MEMORY


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"k": 257}, "k must be at most 256"),
        ({"features": ["colour"]}, "No feature is called 'colour'"),
        ({"features": ["rgb:nan"]}, "weight of rgb"),
        ({"features": []}, "at least one feature"),
        ({"features": "rgb,rgb"}, "twice"),
        ({"normalize": "l2"}, "No normalisation"),
        ({"preset": "fast"}, "No preset"),
        ({"resize": 0}, "resize"),
        ({"clusters": 3}, "no setting called clusters"),
    ],
)
def test_bad_settings_are_named(fields, cause):
    with pytest.raises(grabcat.GrabCatError, match=cause):
        grabcat.segment(squares(), **fields)


def test_bad_pictures_are_named():
    with pytest.raises(grabcat.GrabCatError, match="uint8"):
        grabcat.segment(squares().astype(complex))
    with pytest.raises(grabcat.GrabCatError, match="wholly transparent"):
        grabcat.segment(np.zeros((4, 4, 4), np.uint8))


@pytest.mark.parametrize("preset", ["best", "course"])
def test_settings_survive_as_text(preset):
    settings = Settings.parse({"preset": preset, "resize": 0.3})
    assert Settings.from_text(settings.as_text()) == settings
    assert Settings.model_validate_json(settings.model_dump_json()) == settings


def test_the_order_of_features_is_no_departure_from_a_preset():
    reordered = Settings.parse({"features": PRESETS["best"]["features"][::-1], "k": 9})
    assert reordered.changes_from("best") == ["k"]


def test_accuracy_on_the_courses_cats():
    ways = [("course", 5), ("best", 5), ("best", 10)]
    scores = []
    for path in sorted(real("cats/imgs").glob("*.jpg")):
        photo = Photo.of(grabcat.read_image(path))
        truth = grabcat.read_image(real(f"cats/gt/{path.stem.lower()}.png"))
        results = (
            pipeline.segment_photo(photo, Settings.parse({"preset": p, "k": k})) for p, k in ways
        )
        scores.append([grabcat.accuracy(result.labels, truth) for result in results])
    course, best, best_at_ten = np.mean(scores, axis=0)
    assert len(scores) == 17
    assert course == pytest.approx(0.865, abs=0.01)
    assert best >= 0.95
    # It is 0.970, but one merge that another processor rounds otherwise moves it by 0.003.
    assert best_at_ten >= 0.965
