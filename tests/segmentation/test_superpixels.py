import numpy as np
import pytest

from grabcat.segmentation.superpixels import superpixels

_rows, _columns = np.indices((1000, 1000))
VISIBLE = {
    "all": _rows >= 0,
    "scattered": np.random.default_rng(0).random(_rows.shape) < 0.05,
    "one patch": (_rows < 224) & (_columns < 224),
    "stripes": _rows % 100 < 5,
}


@pytest.mark.parametrize("name", VISIBLE)
@pytest.mark.parametrize("count", [300, 10_000])
def test_about_as_many_are_made_as_are_asked_for(name, count):
    labels = superpixels(np.zeros((1000, 1000, 3), np.float32), VISIBLE[name], count)
    assert labels.max() + 1 == pytest.approx(count, rel=0.25)
