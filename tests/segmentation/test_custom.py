import numpy as np
import pytest

import grabcat
from grabcat.segmentation.own.plugins import load_plugin
from tests.data import ROOT
from tests.pictures import BLUE, squares, where


def blueness(image):
    return image[..., 2] > 200


def test_functions_serve_as_features_and_normalisations():
    result = grabcat.segment(
        squares(), "course", k=2, features=[(blueness, 2), "xy:0"], normalize=np.sqrt
    )
    assert np.array_equal(result.labels, where(squares(), BLUE))
    assert result.settings.model_dump()["features"] == ["blueness:2", "xy:0"]


def test_a_function_cannot_change_the_photo():
    def vandal(image):
        image[:] = 0
        return image

    pixels = squares()
    assert grabcat.features(pixels, [vandal, "rgb"])[..., 3:].tolist() == squares().tolist()


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"features": [lambda image: image.T]}, r"must be \(60, 90\)"),
        ({"features": [lambda image: 1 // 0]}, r"ZeroDivisionError.*test_custom.py, line \d+"),
        ({"features": [lambda image: None]}, "real numbers"),
        ({"features": [lambda image: image * np.nan]}, "NaN"),
        ({"normalize": lambda values: values[1:]}, "keep the shape"),
    ],
)
def test_a_functions_fault_is_shown_plainly(fields, cause):
    with pytest.raises(grabcat.GrabCatError, match=cause):
        grabcat.segment(squares(), "course", **fields)


def test_the_example_plugin_works():
    load_plugin(ROOT / "examples" / "my_features.py")
    result = grabcat.segment(
        squares(), "course", k=3, features="warmth,centre:0.01", normalize="rank"
    )
    assert result.k == 3


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import nowhere", r"ModuleNotFoundError.*line 1"),
        ("def (", "SyntaxError"),
        ("def plain(image): ...", "adds nothing"),
        ("import grabcat\n@grabcat.register_feature\ndef rgb(image): ...", "Rename rgb"),
    ],
)
def test_a_broken_plugin_is_named(tmp_path, source, cause):
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(grabcat.GrabCatError, match=cause):
        load_plugin(tmp_path / "mine.py")
