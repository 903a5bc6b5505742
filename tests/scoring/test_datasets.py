import contextlib
import io
import struct
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

from grabcat import GrabCatError
from grabcat.scoring.datasets import sources
from grabcat.scoring.datasets.masks import guess_meaning, read_mask
from grabcat.scoring.datasets.pairing import pair_up
from grabcat.scoring.datasets.survey import survey
from tests.data import real
from tests.pictures import noise, squares, to_bytes
from tests.scoring.datasets import as_files, red_mask, tiny_dataset, zipped


@pytest.mark.parametrize(
    ("photo", "mask"),
    [
        ("repo/PA2/studentFiles/imgs/Cat_Bed.jpg", "repo/PA2/studentFiles/gt/cat_bed.png"),
        ("images/a.JPG", "annotations/trimaps/a.bmp"),
        ("a.jpg", "a_mask.png"),
        ("images/a.png", "masks/mask_a.png"),
        ("images/a_img.png", "Ground Truth/a-gt.png"),
        ("images/ski_mask.jpg", "masks/ski_mask.png"),
        ("images/a.jpg", "masks/a.jpg.png"),
        ("masks/images/a.jpg", "masks/labels/a.png"),
        ("one/a.jpg", "two/a.png"),
    ],
)
def test_pairs_by_name(photo, mask):
    clutter = [f"__MACOSX/{mask}", "gt/._a.png", ".git/a.png", "code/a.m", "imgs/Thumbs.db"]
    assert pair_up([mask, photo, *clutter]) == ([(photo, mask)], [], {})


def test_any_ending_that_can_be_read_counts_as_a_picture():
    assert pair_up(["imgs/a.jfif", "gt/a.png"]).pairs == [("imgs/a.jfif", "gt/a.png")]


def test_namesakes_pair_within_their_own_folders():
    pairs = [(f"images/{part}/1.jpg", f"masks/{part}/1.png") for part in ("test", "train")]
    assert pair_up([path for pair in pairs for path in pair]).pairs == pairs


def test_every_file_left_out_is_named_with_its_reason():
    extra = {
        "imgs/alone.png": to_bytes(squares()),
        "gt/orphan.png": to_bytes(red_mask()),
        "imgs/small.png": to_bytes(squares()),
        "gt/small.png": to_bytes(red_mask()[:30]),
        "imgs/text.png": b"words",
        "gt/text.png": to_bytes(red_mask()),
        "imgs/backgrounds/beach.png": to_bytes(squares()),
        "old/imgs/Both.png": to_bytes(squares()),
        "old/gt/both.png": to_bytes(red_mask()),
    }
    found = survey(as_files(tiny_dataset() | extra))
    assert [example.name for example in found.pairs] == ["Both.png", "left.png"]
    assert found.backgrounds == ["imgs/backgrounds/beach.png"]
    causes = {
        "imgs/alone.png": "No mask",
        "gt/orphan.png": "No photo",
        "gt/small.png": "90 × 30",
        "imgs/text.png": "not an image",
        "old/imgs/Both.png": "copies",
    }
    assert found.left_out.keys() == causes.keys()
    assert all(cause in found.left_out[path] for path, cause in causes.items())


def test_a_mask_fits_the_upright_photo():
    exif = Image.Exif()
    exif[274] = 6
    contents = {"a.jpg": to_bytes(squares(), "JPEG", exif=exif), "a_gt.png": to_bytes(red_mask().T)}
    [example] = survey(as_files(contents)).pairs
    assert example.pixels().shape[:2] == example.truth().shape == (90, 60)


def in_palette(mask, colours):
    picture = Image.fromarray(mask.astype(np.uint8))
    picture.putpalette(colours)
    return picture


CODINGS = {
    "1-bit": lambda mask: mask,
    "0/1": lambda mask: mask.astype(np.uint8),
    "0/255": lambda mask: mask * np.uint8(255),
    "16-bit 0/1": lambda mask: mask.astype(np.uint16),
    "16-bit": lambda mask: mask * np.uint16(65535),
    "RGB": lambda mask: np.dstack([mask * np.uint8(255)] * 3),
    "green": lambda mask: mask[..., None] * np.uint8([0, 200, 0]),
    "palette": lambda mask: in_palette(mask, [0, 0, 0, 128, 0, 0]),
    "white first": lambda mask: in_palette(~mask, [255, 255, 255, 0, 0, 0]),
    "alpha": lambda mask: np.dstack([noise(*mask.shape), mask * np.uint8(255)]),
}


def read_truth(content):
    coded = read_mask(io.BytesIO(content))
    meaning, sure = guess_meaning([frozenset(coded.values.values())])
    return coded.truth(meaning), sure


@given(arrays(bool, st.tuples(st.integers(1, 9), st.integers(2, 9))), st.sampled_from([*CODINGS]))
def test_every_coding_gives_the_same_truth(mask, coding):
    mask[0, :2] = True, False
    truth, sure = read_truth(to_bytes(CODINGS[coding](mask)))
    assert sure
    assert np.array_equal(truth, mask * 255)


def test_a_jpeg_mask_is_cut_at_half():
    truth, _ = read_truth(to_bytes(red_mask() * np.uint8(255), "JPEG"))
    assert np.array_equal(truth, red_mask() * 255)


@pytest.mark.parametrize(
    ("values", "expected", "sure"),
    [
        ([0, 128, 255], [0, 128, 255], True),
        ([1, 2, 3], [255, 0, 128], True),
        ([0, 1, 255], [0, 255, 128], False),
        ([0, 1, 2], [0, 255, 255], False),
        ([1, 2], [0, 255], False),
    ],
)
def test_what_values_mean(values, expected, sure):
    truth, is_sure = read_truth(to_bytes(np.uint8([values])))
    assert (truth.tolist(), is_sure) == ([expected], sure)


def test_masks_that_look_inverted_raise_a_doubt():
    contents = {"a.png": to_bytes(squares()), "a_mask.png": to_bytes(~red_mask())}
    assert "inverted" in survey(as_files(contents)).doubt


def damaged(content, data):
    content = bytearray(content)
    places = st.integers(0, len(content) - 1)
    for place, byte in data.draw(st.dictionaries(places, st.integers(0, 255), max_size=6)).items():
        content[place] = byte
    return bytes(content)


@given(st.data(), st.sampled_from(["PNG", "BMP", "GIF", "TIFF"]))
@pytest.mark.filterwarnings("ignore")
def test_a_damaged_mask_is_read_or_refused(data, format_name):
    content = damaged(to_bytes(red_mask()[8:12, 8:12], format_name), data)
    with contextlib.suppress(GrabCatError):
        assert set(np.unique(read_truth(content)[0])) <= {0, 128, 255}


@given(st.data())
def test_a_damaged_zip_is_read_or_refused(data):
    with contextlib.suppress(GrabCatError):
        found = survey(sources.zip_files(io.BytesIO(damaged(zipped(tiny_dataset()), data))))
        assert all(example.truth().shape == (60, 90) for example in found.pairs)


def test_a_zip_past_a_limit_is_refused_before_anything_is_unpacked(monkeypatch):
    bomb = bytearray(zipped({"a": b"", "b": b""}))
    for entry in (bomb.index(b"PK\x01\x02"), bomb.rindex(b"PK\x01\x02")):
        struct.pack_into("<I", bomb, entry + 24, 3 * 2**30)  # the unpacked size
    with pytest.raises(GrabCatError, match="unpacks to over 4 GB"):
        sources.zip_files(io.BytesIO(bomb))
    for limit, cause in [("FILES", "files"), ("LISTING_BYTES", "files"), ("ZIP_BYTES", "2 GB")]:
        with monkeypatch.context() as patch, pytest.raises(GrabCatError, match=cause):
            patch.setattr(sources, f"MOST_{limit}", 3 if limit == "FILES" else 100)
            sources.zip_files(io.BytesIO(zipped(tiny_dataset())))


def test_packing_that_has_no_bound_is_not_unpacked():
    with pytest.raises(GrabCatError, match="Deflate"):
        survey(sources.zip_files(io.BytesIO(zipped(tiny_dataset(), zipfile.ZIP_BZIP2))))


@pytest.mark.parametrize(
    ("name", "count", "backgrounds", "values"),
    [
        ("cats", 17, 3, [0, 255]),
        ("grabcut50", 50, 0, [0, 128, 255]),
        ("pets", 30, 0, [0, 128, 255]),
    ],
)
def test_real_datasets_work_as_they_are(name, count, backgrounds, values):
    with sources.open_files(real(name)) as files:
        found = survey(files)
    assert (len(found.pairs), len(found.backgrounds)) == (count, backgrounds)
    assert not found.doubt and not found.left_out
    assert np.unique(found.pairs[-1].truth()).tolist() == values
