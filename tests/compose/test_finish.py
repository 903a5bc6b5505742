import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import grabcat
from grabcat.compose.finish import LOOKS, Finish
from grabcat.compose.placing import Bounds
from grabcat.imaging.pixels import Size
from grabcat.studio.cut_out import finished
from tests.pictures import RED


def picture(mask, look="plain", background=None, **fields):
    pixels = np.full((*mask.shape, 3), RED, np.uint8)
    finish = Finish(**LOOKS[look].finish.model_dump() | {"edges": "hard"} | fields)
    return finished(pixels, mask, finish, background or LOOKS[look].background)


def block(left=30, top=20, width=40, height=80):
    mask = np.zeros((200, 300), bool)
    mask[top : top + height, left : left + width] = True
    return mask


def person():
    """A head 100 pixels tall, off to one side, on shoulders that the photo cuts off."""
    mask = np.zeros((500, 600), np.uint8)
    cv2.ellipse(mask, (200, 150), (38, 50), 0, 0, 360, 1, -1)
    mask[195:220, 185:215] = mask[220:, 110:330] = 1
    return mask > 0


def box(area):
    return cv2.boundingRect(np.uint8(area))


def red(pixels):
    return (pixels[..., 1] < 128) & (pixels[..., 0] > 128)


@given(
    st.tuples(st.integers(0, 150), st.integers(0, 100), st.integers(20, 150), st.integers(20, 100)),
    st.tuples(st.integers(100, 400), st.integers(100, 400)),
    st.floats(0, 0.4),
)
def test_a_product_is_centred_within_its_margins(place, canvas, margin):
    result = picture(block(*place), "product", canvas="{}x{}".format(*canvas), margin=margin)
    assert result.shape == (canvas[1], canvas[0], 3)
    left, top, width, height = box(red(result))
    assert np.allclose([left + width / 2, top + height / 2], np.divide(canvas, 2), atol=1.5)
    assert min(left - margin * canvas[0], top - margin * canvas[1]) == pytest.approx(0, abs=1.5)


def test_a_shape_is_as_large_as_keeps_the_subjects_pixels():
    result = picture(block(10, 10, 240, 160), "product", canvas="3:2")
    assert result.shape == (200, 300, 3) and box(red(result)) == (30, 20, 240, 160)


def test_a_shadow_lies_under_the_subject():
    plain, shaded = (picture(block(), "product", shadow=shadow) for shadow in (False, True))
    assert np.allclose(box(red(plain)), box(red(shaded)), atol=2)
    assert (plain[183, 100] == 255).all() and (shaded[183, 100] < 230).all()


def test_a_sticker_is_cropped_to_an_outline_of_the_chosen_width_and_colour():
    mask = block(0, 0, 200, 200)  # which the photo's edges cut off
    mask[:60, 98:102] = False
    result = picture(mask, "sticker", outline=0.05, outline_colour="#0000ff", margin=0)
    assert result.shape == (220, 220, 4) and box(red(result)) == (10, 10, 200, 200)
    for place in [(1, 60), (110, 1), (218, 110), (110, 218), (40, 110)]:  # the last in the notch
        assert result[place].tolist() == [0, 0, 255, 255]
    assert not result[0, 0].any()


def test_a_profile_has_the_head_in_the_middle_with_room_above():
    result = picture(person(), "profile", canvas="400x400")
    left, top, width, _ = box(red(result)[:180])
    assert 30 < top < 80 and 130 < width < 230 and left + width / 2 == pytest.approx(200, abs=4)
    assert red(result)[-3, 200] and not result[0, 0].any() and result[200, 2, 3] == 255


def test_the_subject_moves_and_scales_in_place():
    result = picture(block(130, 60, 40, 80), zoom=0.5, shift=(0.1, -0.2))
    assert result.shape == (200, 300, 4) and box(result[..., 3] > 127) == (170, 40, 20, 40)


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("mask", [block(0, 0, 0, 0), block(5, 5, 1, 1), block(0, 0, 300, 200)])
def test_any_selection_gives_a_picture_within_the_estimate(look, mask):
    _, finish, background = LOOKS[look]
    pixels = np.full((*mask.shape, 3), RED, np.uint8)
    result = finish.stage(
        pixels, grabcat.composite(pixels, mask), Bounds.of(mask), background
    ).draw()
    assert 0 < result[..., 0].size <= 1.05 * finish.largest(Size.of(mask), None).pixels


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"canvas": "big"}, "1000x800"),
        ({"canvas": "9000x9000"}, "48 megapixels"),
        ({"canvas": "100:1"}, "20 times"),
        ({"margin": 0.5}, "margin"),
        ({"outline_colour": "nope"}, "A colour is like"),
        ({"look": "poster"}, "No look is called"),
        ({"marging": 0.1}, "marging"),
    ],
)
def test_bad_settings_are_named(fields, words):
    with pytest.raises(grabcat.GrabCatError, match=f"(?i){words}"):
        grabcat.cut_out(np.zeros((9, 9, 3), np.uint8), "colour", **fields)
