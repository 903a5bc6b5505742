import pytest

import grabcat


def test_each_segment_goes_to_its_majority():
    assert grabcat.accuracy([[0, 0, 0, 1, 1]], [[1, 1, 0, 0, 0]]) == 0.8


def test_unknown_pixels_count_nowhere():
    assert grabcat.accuracy([[0, 0, 0, 0, 1]], [[255, 128, 128, 0, 0]]) == pytest.approx(2 / 3)


def test_transparent_pixels_are_background():
    assert grabcat.accuracy([[-1, -1, 0, 0]], [[True, True, True, True]]) == 0.5


@pytest.mark.parametrize(
    ("truth", "cause"), [([[1]], "shape"), ([[1, 2]], "0 and 255"), ([[128, 128]], "unknown")]
)
def test_a_truth_that_cannot_be_read_is_named(truth, cause):
    with pytest.raises(grabcat.GrabCatError, match=cause):
        grabcat.accuracy([[0, 1]], truth)
