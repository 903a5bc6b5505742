"""Masks as other tools save them: each is read rightly, asked about, or refused."""

import io

import cv2
import numpy as np
import pytest
from PIL import Image

import grabcat
from grabcat.imaging.read import upright
from grabcat.scoring.datasets import sources
from grabcat.scoring.datasets.masks import guess_meaning, read_mask
from grabcat.scoring.datasets.survey import survey
from tests.data import real
from tests.pictures import noise, squares, to_bytes
from tests.scoring.datasets import as_files, red_mask, tiny_dataset, zipped

DISC = np.hypot(*(np.indices((120, 160)) - [[[60]], [[70]]]))
INSIDE, BAND = DISC < 35, (DISC >= 35) & (DISC < 41)
TRIMAP = np.uint8(255 * INSIDE + 128 * BAND)
PHOTO = np.where(INSIDE[..., None], *np.uint8([(200, 40, 40), (30, 90, 200)]))
NUMBERS = (np.indices(DISC.shape) // 8 * [[[20]], [[1]]]).sum(axis=0) % 97 + 1


def surveyed(mask, photo=PHOTO, name="a.png"):
    photo = photo if isinstance(photo, bytes) else to_bytes(photo)
    return survey(as_files({"images/a.png": photo, f"masks/{name}": mask}))


def in_palette(indices, colours, **options):
    picture = Image.fromarray(np.uint8(indices))
    picture.putpalette(np.uint8(colours).tobytes())
    return to_bytes(picture, **options)


@pytest.mark.parametrize(
    "numbers",
    [
        np.uint8(NUMBERS),
        np.uint8(NUMBERS * 2 + 50),
        np.uint16(NUMBERS),
        np.uint16(NUMBERS + 1000),
        np.uint16(NUMBERS * 600),
        np.uint16(NUMBERS % 2 * 999 + 1),
        noise(98, 1)[NUMBERS, 0] | 1,
    ],
    ids=["8-bit", "bright", "16-bit", "from 1000", "spread", "1 and 1000", "colours"],
)
def test_numbered_objects_are_proposed_as_foreground_and_asked_about(numbers):
    mask = (numbers.T * INSIDE.T).T
    found = surveyed(to_bytes(mask))
    assert found.doubt and np.array_equal(found.pairs[0].truth(), 255 * INSIDE)
    with pytest.raises(grabcat.GrabCatError, match="more than one way"):
        grabcat.accuracy(np.zeros(DISC.shape, int), mask)


@pytest.mark.parametrize(
    ("content", "truth"),
    [
        (in_palette(INSIDE, [(0, 0, 0)] * 2, transparency=0), 255 * INSIDE),
        (in_palette(INSIDE, [(0, 0, 0)] * 2), 255 * INSIDE),
        (in_palette(INSIDE + 2 * BAND, [(0, 0, 0), (128, 0, 0), (224, 224, 192)]), TRIMAP),
        (to_bytes(np.dstack([TRIMAP] * 3)), TRIMAP),
        (to_bytes(np.uint16(257) * TRIMAP), TRIMAP),
        (to_bytes(np.float32(INSIDE), "TIFF"), 255 * INSIDE),
    ],
    ids=["transparency", "blank palette", "VOC", "RGB", "16-bit", "float"],
)
def test_exact_codings_are_read_without_a_question(content, truth):
    found = surveyed(content)
    assert not found.doubt and np.array_equal(found.pairs[0].truth(), truth)


def resized(mask, factor, method):
    small = Image.fromarray(mask).resize((round(160 * factor), round(120 * factor)), method)
    return to_bytes(small.resize((160, 120), method))


DAMAGE = {
    "JPEG 95": lambda mask: to_bytes(mask, "JPEG", quality=95),
    "JPEG 60": lambda mask: to_bytes(mask, "JPEG", quality=60),
    "WebP": lambda mask: to_bytes(mask, "WEBP", quality=80),
    "bilinear": lambda mask: resized(mask, 1.3, Image.BILINEAR),
    "Lanczos": lambda mask: resized(mask, 0.8, Image.LANCZOS),
    "box": lambda mask: to_bytes(cv2.blur(mask, (2, 2))),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("mask", [TRIMAP, np.uint8(255 * INSIDE)], ids=["trimap", "plain"])
def test_saving_or_resizing_keeps_the_classes(mask, damage):
    found = surveyed(DAMAGE[damage](mask))
    truth = found.pairs[0].truth()
    assert not found.doubt and (truth == mask).mean() > 0.985
    assert abs(int((truth == 128).sum()) - (mask == 128).sum()) < 0.15 * BAND.sum()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (to_bytes(np.zeros_like(TRIMAP)), "blank"),
        (to_bytes(np.zeros_like(TRIMAP), "JPEG"), "blank"),
        (to_bytes(np.full_like(TRIMAP, 128)), "blank"),
        (to_bytes(np.uint8(INSIDE + 1), "JPEG"), "lossy"),
        (to_bytes(np.uint8(255 * INSIDE + 80 * (DISC > 60)), "JPEG"), "lossy"),
    ],
    ids=["black", "black JPEG", "unknown", "JPEG of 1 and 2", "JPEG of three classes"],
)
def test_a_mask_that_says_nothing_is_left_out(content, cause):
    with pytest.raises(grabcat.GrabCatError, match=cause):
        surveyed(content)


def test_drawn_classes_on_transparency_are_asked_about():
    found = surveyed(to_bytes(np.dstack([TRIMAP, np.uint8(255 * (TRIMAP > 0))])))
    assert found.doubt and np.array_equal(found.pairs[0].truth(), TRIMAP)


@pytest.mark.parametrize(
    "truth",
    [
        INSIDE[..., None] * np.uint8([128, 0, 0]),
        np.dstack([noise(120, 160), np.uint8(255 * INSIDE)]),
        np.uint8(2 - INSIDE) * ~BAND + np.uint8(3 * BAND),
    ],
    ids=["dark red", "alpha", "pets"],
)
def test_accuracy_reads_what_datasets_read(truth):
    assert grabcat.accuracy(np.zeros(DISC.shape, int), truth) == pytest.approx(
        1 - INSIDE.mean(), abs=0.02
    )
    assert grabcat.accuracy(INSIDE, truth) == 1


@pytest.mark.parametrize(
    ("truth", "cause"), [(INSIDE + 255 * BAND, "0, 1, 255"), (0 * TRIMAP, "no foreground")]
)
def test_accuracy_refuses_what_would_flatter(truth, cause):
    with pytest.raises(grabcat.GrabCatError, match=cause):
        grabcat.accuracy(np.zeros(DISC.shape, int), truth)


@pytest.mark.parametrize("format_name", ["JPEG", "TIFF"])
@pytest.mark.parametrize("orientation", range(2, 9))
@pytest.mark.parametrize("width", [120, 160])
def test_a_mask_must_be_turned_as_its_photo_is(format_name, orientation, width):
    exif, (photo, mask) = Image.Exif(), (np.roll(one, -15, 0)[:, :width] for one in (PHOTO, INSIDE))
    exif[274] = orientation
    content = to_bytes(photo, format_name, exif=exif)
    assert surveyed(to_bytes(upright(np.uint8(255 * mask), orientation)), content).pairs
    with pytest.raises(grabcat.GrabCatError, match="EXIF"):
        surveyed(to_bytes(mask), content)


@pytest.mark.parametrize("format_name", ["JPEG", "PNG", "BMP", "WEBP"])
@pytest.mark.parametrize("padding", [b"", b"\0"])
def test_a_half_downloaded_photo_is_left_out(format_name, padding):
    whole = to_bytes(noise(60, 90), format_name)
    half = whole[: len(whole) // 2] + padding * (
        len(whole) // 2 if format_name in ("JPEG", "PNG") else 0
    )
    found = survey(
        as_files(tiny_dataset() | {"imgs/a.png": half, "gt/a.png": to_bytes(red_mask())})
    )
    assert "cut short" in found.left_out["imgs/a.png"]


def test_linked_folders_are_followed_but_not_in_circles(tmp_path):
    for name, content in {
        "elsewhere/a.png": to_bytes(squares()),
        "set/gt/a.png": to_bytes(red_mask()),
    }.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_bytes(content)
    (tmp_path / "set/imgs").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "set/gt/loop").symlink_to(tmp_path / "set")
    with sources.open_files(tmp_path / "set") as files:
        assert sorted(files) == ["gt/a.png", "imgs/a.png"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_zip_names_without_the_utf_8_flag(encoding):
    raw = "café.png".encode(encoding)
    content = zipped({"x" * len(raw): b""}).replace(b"x" * len(raw), raw)
    assert list(sources.zip_files(io.BytesIO(content))) == ["café.png"]


@pytest.mark.parametrize(
    ("name", "foreground", "unknown"),
    [
        ("instance_ids", 2400, 0),
        ("palette_transparency", 2000, 0),
        ("turned_tiff", 2000, 0),
        ("voc_void", 2000, 50),
        ("jpeg_trimap", 2000, 1224),
    ],
)
def test_the_reported_datasets(name, foreground, unknown):
    with sources.open_files(real(f"reported/{name}")) as files:
        truth = survey(files).pairs[0].truth()
    assert [(truth == 255).sum(), (truth == 128).sum()] == [foreground, unknown]


@pytest.mark.parametrize("folder", ["matting/masks", "subjects/test/masks"])
def test_real_soft_masks_are_cut_at_half(folder):
    for path in sorted(real(folder).iterdir()):
        levels, coded = np.asarray(Image.open(path).convert("L")), read_mask(path)
        meaning, sure = guess_meaning([coded.value_set])
        assert sure and (coded.truth(meaning) == 255 * (levels > 127)).mean() > 0.999, path
