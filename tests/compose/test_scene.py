import numpy as np
import pytest

import grabcat
from grabcat.compose.canvas import Canvas
from grabcat.compose.effects import blurred_without
from grabcat.compose.finish import Finish
from grabcat.compose.placing import Bounds, fitted, in_a_corner
from grabcat.compose.scene import Layer, Placement, Scene, box_round
from grabcat.imaging.pixels import Size
from tests.pictures import GREEN, RED, noise, squares, where

WHITE_LIGHT = (255, 255, 255)


def opaque(pixels):
    return np.dstack([pixels, np.full(pixels.shape[:2], 255, np.uint8)])


def draw(pixels, background=None, **placement):
    layer = Layer(opaque(pixels), WHITE_LIGHT, Placement(x=0.5, y=0.5, height=0.4, **placement))
    return Scene(Canvas(Size(100, 100), exact=False), background, [layer]).draw(
        crop=background is None
    )


@pytest.mark.parametrize(
    ("placement", "change"),
    [({}, np.array), ({"flip": True}, np.fliplr), ({"rotation": -90}, np.rot90)],
)
def test_at_full_size_a_layer_keeps_every_pixel(placement, change):
    assert np.array_equal(draw(noise(80, 50), **placement), opaque(change(noise(80, 50))))


def test_the_canvas_takes_the_backgrounds_shape_and_grows_for_the_subject():
    pixels, mask = noise(400, 400), np.zeros((400, 400), bool)
    mask[30:370, 10:110] = True
    background = np.zeros((50, 100, 3), np.uint8)
    drawn = (
        Finish().stage(pixels, grabcat.composite(pixels, mask), Bounds.of(mask), background).draw()
    )
    assert drawn.shape == (400, 800, 3)
    assert np.array_equal(drawn[30:370, 350:450], pixels[30:370, 10:110])


def test_a_subject_cut_off_by_the_photo_meets_the_canvass_edges():
    pixels, mask = noise(100, 100) | 1, np.zeros((100, 100), bool)
    mask[40:, :30] = True
    scene = Finish().stage(
        pixels, grabcat.composite(pixels, mask), Bounds.of(mask), np.zeros((90, 200, 3), np.uint8)
    )
    rows, columns = box_round(scene.draw()[..., 0])
    assert (rows.stop, columns.start) == (90, 0)


def test_a_tiny_layer_does_not_call_for_a_boundless_canvas():
    layer = Layer(opaque(noise(50, 50)), WHITE_LIGHT, Placement(x=0.5, y=0.5, height=1e-9))
    assert Scene(Canvas(Size(30, 20), exact=False), "#fff", [layer]).draw(
        longest_side=90
    ).shape == (60, 90, 3)


def test_the_shadow_lies_under_the_subject_and_matching_follows_the_scene():
    grey = np.full((40, 20, 3), 200, np.uint8)
    shadowed = draw(grey, "#fff", shadow=True)
    assert shadowed[70, 50, 0] < 200 == shadowed[50, 50, 0] < shadowed[28, 50, 0]
    red, _, blue = draw(grey, "#c06020", match=True)[50, 50]
    assert blue < red < 200


@pytest.mark.parametrize("colour", ["#00ff00", "#30a040", "#ff00ff"])
def test_matching_does_not_take_a_scenes_green_or_purple_for_light(colour):
    red, green, blue = draw(np.full((40, 20, 3), 200, np.uint8), colour, match=True)[
        50, 50
    ].tolist()
    assert abs(green - (red + blue) / 2) < 6


def test_the_subject_does_not_bleed_into_its_blurred_background():
    pixels = squares()
    cutout = grabcat.composite(pixels, ~where(pixels, GREEN))
    assert where(pixels, RED).any() and where(blurred_without(pixels, cutout), GREEN).all()


@pytest.mark.parametrize(("x", "covered"), [(0, 20 * 40), (1, 20 * 40), (-1, 0), (2, 0)])
def test_a_layer_may_hang_over_the_edge_or_miss_the_canvas(x, covered):
    layer = Layer(opaque(noise(40, 40)), WHITE_LIGHT, Placement(x=x, y=0.5, height=0.4))
    assert (
        Scene(Canvas(Size(100, 100), exact=False), None, [layer]).draw()[..., 3].sum()
        == 255 * covered
    )


@pytest.mark.parametrize(("columns", "left"), [(slice(30, 70), False), (slice(0, 40), True)])
def test_a_later_layer_moves_aside_but_keeps_to_an_edge_that_cut_it(columns, left):
    subject = Bounds(columns.start / 100, 0.6, columns.stop / 100, 1, 1, head_middle=0.5, chin=1)
    alone = fitted((slice(60, 100), columns), Size(100, 100), subject, Size(200, 100))
    layer = Layer(opaque(noise(40, 40)), WHITE_LIGHT, in_a_corner(alone, on_the_right=True))
    rows, columns = box_round(
        Scene(Canvas(Size(200, 100), exact=False), None, [layer]).draw()[..., 3]
    )
    assert rows.stop == 100 and rows.start > 45
    assert columns.start == 0 if left else columns.start > 100
