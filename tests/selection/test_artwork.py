import cv2
import numpy as np
import pytest

import grabcat
from grabcat.imaging.photo import Photo
from grabcat.selection.artwork import ink_of
from tests.data import ROOT, real
from tests.pictures import from_bytes, to_bytes


def drawn(draw):
    """How much of each pixel the drawing covers."""
    fine = np.zeros((1600, 2400), np.uint8)
    draw(fine)
    return cv2.resize(fine, (800, 533), interpolation=cv2.INTER_AREA)[..., None] / 255


def letters(plane):
    cv2.putText(plane, "BOA 808", (150, 900), cv2.FONT_HERSHEY_SIMPLEX, 14, 255, 70)


def loops(plane):
    turn = np.linspace(0, 40, 2000)
    path = np.column_stack([300 + 45 * turn + 170 * np.cos(turn), 800 + 300 * np.sin(turn)])
    cv2.polylines(plane, [np.int32(path)], False, 255, 9)


def iou(one, other):
    return (one & other).sum() / (one | other).sum()


PAPER = np.linspace(235, 195, 800)[:, None] * (1, 0.98, 0.92)  # lit from the left


@pytest.mark.parametrize("form", ["PNG", "JPEG"])
@pytest.mark.parametrize("draw", [letters, loops])
@pytest.mark.parametrize(
    ("ink", "ground"), [((20, 40, 140), 255), ((250, 220, 0), (15, 15, 40)), ((30, 30, 60), PAPER)]
)
def test_the_ground_goes_inside_letters_too(draw, ink, ground, form):
    cover = drawn(draw)
    pixels = from_bytes(to_bytes(np.uint8(cover * ink + (1 - cover) * ground), form))
    alpha = grabcat.cut_out(pixels)[..., 3]  # which would warn if it needed the model
    assert iou(alpha > 127, cover[..., 0] > 0.5) > {"PNG": 0.95, "JPEG": 0.85}[form]


def test_a_pale_colour_beside_a_dark_one_is_kept():
    pixels = np.full((300, 400, 3), 255, np.uint8)
    pixels[80:220, 60:200], pixels[80:220, 200:340] = (0, 0, 0), (255, 230, 190)
    assert iou(ink_of(Photo.of(pixels)), (pixels < 255).any(axis=2)) > 0.995


def test_a_photographed_thing_on_white_is_no_artwork():
    thing = grabcat.read_image(ROOT / "data/samples/coffee.png")
    assert ink_of(Photo.of(np.pad(thing, [(90,), (90,), (0,)], constant_values=255))) is None
    ball = 250 - 60 * np.hypot(*(np.indices((400, 400)) - 170)) / 150
    ball[np.hypot(*(np.indices((400, 400)) - 200)) > 120] = 255
    assert ink_of(Photo.of(np.uint8(np.dstack([ball] * 3)))) is None


def test_the_reported_pictures():
    logo = grabcat.read_image(real("reported/logo_on_white.png"))
    assert iou(grabcat.cut_out(logo)[..., 3] > 127, logo.min(axis=2) < 160) > 0.9
    done = grabcat.read_image(real("reported/already_cut_out.png"))
    assert np.array_equal(grabcat.cut_out(done), done * (done[..., 3:] > 0))
