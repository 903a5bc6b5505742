import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import grabcat
from grabcat.compose.composite import lay_over
from tests.pictures import RED, noise, squares, where


def test_a_cut_out_holds_no_trace_of_the_rest():
    mask = where(squares(), RED)
    cutout = grabcat.composite(squares(), mask)
    assert (cutout[mask] == (*RED, 255)).all()
    assert not cutout[~mask].any()


@pytest.mark.parametrize(
    "background", ["#010203", (1, 2, 3), np.full((7, 300, 3), (1, 2, 3), np.uint8)]
)
def test_the_background_shows_only_outside_the_mask(background):
    pixels, mask = noise(60, 90), where(squares(), RED)
    expected = np.where(mask[..., None], pixels, (1, 2, 3))
    assert np.array_equal(grabcat.composite(pixels, mask, background), expected)


def test_soft_masks_and_the_photos_own_alpha_blend():
    pixels = np.array([[[200, 200, 200, 255], [200, 200, 200, 51]]], np.uint8)
    assert grabcat.composite(pixels, [[0.5, 1.0]], "black")[0, :, 0].tolist() == [100, 40]


@pytest.mark.parametrize(
    ("mask", "background", "cause"),
    [
        (np.ones((2, 2)), None, "shape"),
        (np.full((60, 90), -1), None, "mask must"),
        (np.ones((60, 90)), "blurple", "colour"),
    ],
)
def test_bad_input_is_named(mask, background, cause):
    with pytest.raises(grabcat.GrabCatError, match=cause):
        grabcat.composite(squares(), mask, background)


@given(st.integers(0, 1000), st.sampled_from([3, 4]))
def test_blending_agrees_with_pillow(seed, channels):
    top, under = noise(9, 9, 4, seed), noise(9, 9, channels, seed + 1)
    top[0, :, 3], top[1, :, 3], under[:, 0, 3:] = 0, 255, 0
    base = Image.fromarray(under).convert("RGBA")
    expected = np.array(Image.alpha_composite(base, Image.fromarray(top)), int)
    expected[expected[..., 3] == 0] = 0
    assert np.abs(lay_over(top, under) - expected[..., :channels]).max() <= 1
