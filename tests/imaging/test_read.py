import csv
import io
import struct
import zlib

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageOps

import grabcat
from grabcat.imaging.read import FORMATS, MOST_BYTES, decode, opened
from grabcat.runtime.errors import ImageError, TooLargeError
from tests.data import real
from tests.imaging.colours import STRIP, middles
from tests.pictures import noise, squares, to_bytes


def read(name):
    return grabcat.read_image(real(f"formats/{name}")).astype(int)


def read_bytes(content):
    return decode(io.BytesIO(content))


def png(width, height, depth, colour_type, rows=b"", **extra):
    chunks = {"IHDR": struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, 0)}
    content = b"\x89PNG\r\n\x1a\n"
    for name, data in (chunks | extra | {"IDAT": zlib.compress(rows), "IEND": b""}).items():
        body = name.encode() + data
        content += struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))
    return content


def test_every_real_file_opens_upright_with_its_transparency():
    rows = list(
        csv.DictReader(real("formats/MANIFEST.tsv").read_text().splitlines(), delimiter="\t")
    )
    assert len(rows) > 40
    for row in rows:
        width, height = map(int, row["upright_size"].split("x"))
        channels = 4 if row["has_transparency"] == "yes" else 3
        pixels = grabcat.read_image(real(f"formats/{row['file']}"))
        assert (pixels.shape, pixels.dtype) == ((height, width, channels), np.uint8), row["file"]


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("format_name", ["PNG", "TIFF", "WEBP"])
def test_turns_as_pillow_does(orientation, format_name):
    exif = Image.Exif()
    exif[274] = orientation
    expected = ImageOps.exif_transpose(Image.open(io.BytesIO(to_bytes(noise(5, 8), exif=exif))))
    content = to_bytes(noise(5, 8), format_name, exif=exif, lossless=True)
    assert np.array_equal(read_bytes(content).pixels, expected)


@pytest.mark.parametrize(("space", "most"), [("displayp3", 2), ("prophoto", 3), ("cmyk_swop", 9)])
def test_colour_spaces_become_srgb(space, most):
    reference, name = read("jpg_pizza_srgb.jpg"), f"jpg_pizza_{space}.jpg"
    plain = np.asarray(Image.open(real(f"formats/{name}")).convert("RGB"))
    assert np.abs(read(name) - reference).mean() < min(most, np.abs(plain - reference).mean())


def test_heic_primaries_without_a_profile_become_srgb():
    display_p3 = np.full((64, 64, 3), (200, 100, 60), np.uint8)
    content = to_bytes(display_p3, "HEIF", quality=-1, chroma=444, color_primaries=12)
    assert np.abs(read_bytes(content).pixels[9, 9].astype(int) - (215, 93, 47)).max() <= 3


def test_a_profile_for_another_mode_is_ignored():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    for wrong in (profile, b"nonsense"):
        content = to_bytes(np.full((4, 4), 77, np.uint8), icc_profile=wrong)
        assert (read_bytes(content).pixels == 77).all()


def test_sixteen_bit_grey_keeps_its_tones():
    pixels, notices, _ = read_bytes(to_bytes(np.array([[0, 257 * 100, 65535]], np.uint16)))
    assert (pixels[0, :, 0].tolist(), notices) == ([0, 100, 255], [])


def test_a_narrow_sixteen_bit_range_is_stretched_with_a_notice():
    pixels, notices, _ = decode(opened(real("formats/tiff_grey16.tif")))
    assert (pixels.min(), pixels.max()) == (0, 255)
    assert "stretched" in notices[0]


@pytest.mark.parametrize(
    ("depth", "colour_type", "row", "key"),
    [
        (2, 0, b"\x90", (2,)),
        (4, 0, b"\x71", (7,)),
        (16, 0, b"\x80\x00\x80\x01", (0x8000,)),
        (16, 2, b"\x80\x00" * 3 + b"\xff\xff" * 3, (0x8000,) * 3),
    ],
)
def test_a_colour_key_is_transparent_at_any_depth(depth, colour_type, row, key):
    content = png(2, 1, depth, colour_type, b"\0" + row, tRNS=struct.pack(f">{len(key)}H", *key))
    assert read_bytes(content).pixels[0, :, 3].tolist() == [0, 255]


def test_an_opaque_alpha_channel_is_dropped():
    assert read_bytes(to_bytes(Image.new("RGBA", (3, 2), "red"))).pixels.shape == (2, 3, 3)


@pytest.mark.parametrize(
    ("name", "word"),
    [
        ("gif_animated.gif", "first frame"),
        ("tiff_multipage.tif", "first page"),
        ("mpo_iphone14.mpo", None),
    ],
)
def test_further_frames_are_mentioned(name, word):
    notices = decode(opened(real(f"formats/{name}"))).notices
    assert (word in notices[0]) if word else notices == []


@pytest.mark.parametrize("format_name", FORMATS)
def test_a_file_cut_short_is_named_so(format_name):
    content = to_bytes(noise(80, 80), format_name)
    with pytest.raises(ImageError, match="cut short"):
        read_bytes(content[: len(content) // 2])


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_other_bad_files_are_named(tmp_path):
    for content, cause in [(b"", "empty"), (b"<svg/>", "not an image")]:
        with pytest.raises(ImageError, match=cause):
            read_bytes(content)
    for side in (11_000, 60_000):
        with pytest.raises(TooLargeError, match="120 megapixels"):
            read_bytes(png(side, side, 8, 0))
    with pytest.raises(ImageError, match="No such file"):
        grabcat.read_image(tmp_path / "big")
    with (tmp_path / "big").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    with pytest.raises(TooLargeError, match="128 MB"):
        grabcat.read_image(tmp_path / "big")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("format_name", FORMATS)
@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 600), st.integers(0, 255)), min_size=1, max_size=4))
def test_damaged_files_give_pixels_or_our_error(format_name, damage):
    content = bytearray(to_bytes(squares()[::3, ::3], format_name))
    for place, value in damage:
        content[place % len(content)] = value
    try:
        pixels = read_bytes(bytes(content)).pixels
    except grabcat.GrabCatError as error:
        assert str(error).endswith(".")
    else:
        assert pixels.dtype == np.uint8 and pixels.shape[2] in (3, 4)


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"keep_rgb": True}])
def test_a_jpeg_has_the_pixels_that_pillow_finds(options):
    content = to_bytes(noise(37, 53), "JPEG", **options)
    assert np.array_equal(decode(io.BytesIO(content)).pixels, Image.open(io.BytesIO(content)))


def test_a_cameras_adobe_rgb_is_converted():
    exif = Image.Exif()
    exif.get_ifd(0x8769).update({0xA001: 0xFFFF, 0xA005: {1: "R03"}})
    content = to_bytes(
        np.full((16, 16, 3), (200, 80, 60), np.uint8), "JPEG", exif=exif, quality=100
    )
    assert np.abs(read_bytes(content).pixels[8, 8].astype(int) - (230, 79, 56)).max() <= 2


@pytest.mark.parametrize(
    ("transfer", "expected"), [(16, [0, 5, 30, 76, 132, 187]), (18, [1, 14, 43, 75, 99, 120])]
)
def test_an_hdr_heic_is_tone_mapped_as_chromium_maps_avif(transfer, expected):
    codes = {"color_primaries": 9, "transfer_characteristics": transfer}
    content = to_bytes(STRIP, "HEIF", quality=-1, chroma=444, **codes)
    assert np.abs(middles(read_bytes(content).pixels)[:6, 1] - expected).max() <= 2


@pytest.mark.parametrize("share", [0.3, 0.6, 0.9, 0.99])
@pytest.mark.parametrize(
    "name",
    [
        "heic_iphone8_rotated.heic",
        "avif_fox_10bit.avif",
        "webp_lossy.webp",
        "jpg_progressive_cat.jpg",
    ],
)
def test_a_real_file_that_is_cut_short_anywhere_is_refused(name, share):
    content = real(f"formats/{name}").read_bytes()
    with pytest.raises(ImageError, match="cut short"):
        read_bytes(content[: int(share * len(content))])


@pytest.mark.parametrize("kind", [np.float32, np.float64, np.int32])
def test_a_sound_tiff_of_an_unusual_kind_is_not_called_damaged(kind):
    content = cv2.imencode(".tif", noise(9, 9).astype(kind), [cv2.IMWRITE_TIFF_COMPRESSION, 1])[1]
    with pytest.raises(ImageError, match="kind of TIFF"):
        read_bytes(content.tobytes())
