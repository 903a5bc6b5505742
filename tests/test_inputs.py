"""The forms in which Python takes a picture."""

import io
import pickle

import numpy as np
import pytest
from PIL import Image

import grabcat
from tests.pictures import RED, noise, squares, to_bytes, where

FORMS = {
    "path": lambda path: path,
    "text": str,
    "file": lambda path: io.BytesIO(path.read_bytes()),
    "RGB": Image.open,
    "palette": lambda path: Image.open(path).quantize(3),
    "CMYK": lambda path: Image.open(path).convert("CMYK"),
    "floats": lambda _: squares() / 255,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_function_takes_every_form(tmp_path, form):
    (path := tmp_path / "squares.png").write_bytes(to_bytes(squares()))
    mask = where(squares(), RED)
    uses = [
        lambda image: grabcat.segment(image, "course", k=3).colors,
        lambda image: grabcat.features(image, "rgb"),
        lambda image: grabcat.Selector(image).mask([(20, 20, True)]),
        lambda image: grabcat.matte(image, mask),
        lambda image: grabcat.composite(image, mask, "#fff"),
        lambda image: grabcat.composite(squares()[::-1], mask, image),
    ]
    for use in uses:
        assert np.array_equal(use(FORMS[form](path)), use(squares()))


def test_a_mask_may_be_a_file_too(tmp_path):
    mask = where(squares(), RED)
    (path := tmp_path / "mask.png").write_bytes(to_bytes(mask))
    for form in (path, Image.open(path)):
        assert np.array_equal(grabcat.matte(squares(), form), grabcat.matte(squares(), mask))
        assert grabcat.accuracy(mask, form) == 1


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (squares() * 1.0, "from 0 to 1"),
        ("nowhere.png", "No such file"),
        (io.StringIO("text"), '"rb"'),
    ],
)
def test_what_is_no_picture_is_named(image, cause):
    with pytest.raises(grabcat.GrabCatError, match=cause):
        grabcat.segment(image)


@pytest.mark.parametrize("preset", ["best", "course"])
def test_a_result_can_be_pickled(preset):
    result = grabcat.segment(squares(), preset)
    copy = pickle.loads(pickle.dumps(result))
    assert copy.settings == result.settings and np.array_equal(copy.labels, result.labels)
    assert np.array_equal(copy.screen_labels, result.screen_labels)


def test_a_picture_that_is_already_cut_out_stays_as_it_is():
    distance = np.hypot(*np.mgrid[-60:60, -60:60])
    alpha = np.uint8((45 - distance).clip(0, 5) * 51)
    disc = np.dstack([noise(120, 120), alpha]) * (alpha > 0)[..., None]
    assert np.array_equal(grabcat.matte(disc, grabcat.Selector(disc).guess()), disc)
