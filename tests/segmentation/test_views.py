import numpy as np
import pytest

import grabcat
from grabcat.imaging.write import as_image, encode
from grabcat.segmentation.views import VIEWS, render
from tests.pictures import RED, from_bytes, noise, squares, where


@pytest.fixture
def result():
    return grabcat.segment(squares(), "course", k=3)


def test_mean_colours_of_flat_segments_are_the_picture(result):
    assert np.array_equal(render(result, "mean").convert("RGB"), squares())


def test_a_segment_alone_holds_nothing_else(result):
    alone, red = np.asarray(render(result, "alone", segment=1)), where(squares(), RED)
    assert (alone[red] == (*RED, 255)).all()
    assert not alone[~red].any()


def test_outlines_touch_only_borders(result):
    changed = (np.asarray(render(result, "outlines")) != squares()).any(axis=2)
    assert changed[20, :40].nonzero()[0].tolist() == [9, 10, 29, 30]


@pytest.mark.parametrize("k", [3, 256])
def test_the_label_map_holds_k_where_the_photo_is_transparent(k):
    pixels = noise(40, 40, 4)
    pixels[:5, :, 3] = 0
    result = grabcat.segment(pixels, "course", k=k)
    saved = from_bytes(encode(render(result, "labels")).content)
    assert np.array_equal(saved, np.where(result.labels < 0, k, result.labels))


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("shape", [(1, 1, 3), (2, 3000, 3), (30, 20, 4)])
def test_every_view_draws_any_shape(view, shape):
    picture = as_image(render(grabcat.segment(noise(*shape), "course"), view))
    assert VIEWS[view].is_figure or picture.size == (shape[1], shape[0])
    assert max(picture.size) < 3500
