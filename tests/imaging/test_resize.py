import numpy as np
from PIL import Image

from grabcat.imaging.pixels import Size
from grabcat.imaging.resize import cover, resize_bicubic, resize_nearest
from grabcat.samples.catalogue import SAMPLES
from tests.pictures import noise


def test_bicubic_in_bands_is_exactly_pillows():
    pixels = noise(900, 700)
    expected = Image.fromarray(pixels).resize((123, 159), Image.Resampling.BICUBIC)
    assert np.array_equal(resize_bicubic(pixels, Size(123, 159)), expected)


def test_nearest_takes_the_pixel_under_each_centre():
    assert resize_nearest(np.array([[1, 2, 3]]), Size(7, 1)).tolist() == [[1, 1, 2, 2, 2, 3, 3]]


def test_cover_crops_the_middle_without_stretching():
    pixels = noise(10, 30)
    assert np.array_equal(cover(pixels, Size(10, 10)), pixels[:, 10:20])


def test_samples_have_their_stated_sizes():
    for sample in SAMPLES.values():
        assert Size.of(sample.draw(sample.size)) == sample.size
