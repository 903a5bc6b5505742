import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grabcat.imaging.write import encode
from tests.pictures import from_bytes, noise


@given(st.integers(1, 500), st.sampled_from([1, 7, 900]), st.sampled_from([3, 4]), st.booleans())
def test_a_png_reads_back_exactly_in_pillow_and_libpng(height, width, channels, mirrored):
    pixels = noise(height, width, channels)[:, :: -1 if mirrored else 1]
    content = encode(pixels).content
    by_libpng = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_UNCHANGED)
    assert np.array_equal(from_bytes(content), pixels)
    assert np.array_equal(by_libpng[..., [2, 1, 0, 3][:channels]], pixels)


def test_a_jpeg_shows_white_where_it_was_transparent():
    assert (from_bytes(encode(np.zeros((8, 8, 4), np.uint8), "JPEG").content) == 255).all()
