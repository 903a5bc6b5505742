import io

import numpy as np
import pytest
import scipy.io
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import grabcat
from grabcat.cli import main
from grabcat.imaging.pixels import Size
from grabcat.scoring.datasets.label_files import read_labels
from tests.pictures import squares, to_bytes
from tests.scoring.client import imported, page_of, swept
from tests.scoring.datasets import TINY_ACCURACY, red_mask, tiny_dataset, zipped
from tests.web.api import call
from tests.web.test_evaluate_writeup import unpacked

LABELS = red_mask() + 1


def npy(values):
    np.save(file := io.BytesIO(), values)
    return file.getvalue()


def mat(**variables):
    scipy.io.savemat(file := io.BytesIO(), variables, do_compression=True)
    return file.getvalue()


def course_segments():
    segments = np.zeros((1, 2), [("img", object), ("mask", object)])
    segments[0] = [(squares(), LABELS == 1), (squares(), LABELS == 2)]
    return segments


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        (".png", to_bytes(np.uint8(LABELS))),
        (".png", to_bytes(np.uint16(LABELS * 300))),
        (".png", to_bytes(np.uint8([[0, 0, 9], [0, 1, 0]])[LABELS - 1])),
        (".npy", npy(LABELS - 2)),
        (".npy", npy(LABELS.ravel())),
        (".mat", mat(anything=LABELS * 1.0, k=2)),
        (".mat", mat(idx=LABELS.reshape(-1, 1, order="F"), centers=np.eye(2))),
        (".mat", mat(segments=course_segments())),
    ],
    ids=range(8),
)
def test_maps_read_alike_however_they_were_saved(suffix, content):
    assert np.array_equal(read_labels(content, suffix, Size(90, 60)), red_mask())


@pytest.mark.parametrize(
    ("suffix", "content", "cause"),
    [
        (".npy", npy(LABELS.T), "swapped"),
        (".npy", npy(LABELS / 3), "whole numbers"),
        (".npy", npy(np.arange(5400).reshape(60, 90)), "limit is 256"),
        (".npy", npy(np.array([{}])), "damaged"),
        (".mat", mat(a=LABELS, b=LABELS), "holds a, b"),
        (".mat", mat(a=LABELS)[:-20], "damaged"),
        (".mat", b"MATLAB 7.3 MAT-file", "-v7"),
    ],
    ids=range(7),
)
def test_a_bad_map_is_refused_with_its_cause(suffix, content, cause):
    with pytest.raises(grabcat.GrabCatError, match=cause):
        read_labels(content, suffix, Size(90, 60))


@given(arrays(np.int16, (6, 9)), st.integers(1, 20))
def test_reading_keeps_the_segments_of_a_shrunk_map(labels, scale):
    read = read_labels(npy(labels), ".npy", Size(9 * scale, 6 * scale)).ravel()
    assert np.array_equal(read[:, None] == read, labels.reshape(-1, 1) == labels.ravel())


@pytest.mark.anyio
async def test_maps_become_a_row_a_figure_and_part_of_the_pack(app, client, tmp_path):
    url, stored = await imported(client, tiny_dataset()), app.state.services.store.files
    files_before = len(list(stored.iterdir()))
    maps = {"both.jpg.mat": mat(L=LABELS), "LEFT_labels.npy": npy(LABELS[::2, ::2]), "x.png": b""}
    upload = {"files": {"file": ("octave.zip", zipped(maps))}, "headers": {"Idempotency-Key": "1"}}
    for _ in range(2):
        answer = await call(client, "POST", f"{url}/label-maps", **upload)
    assert answer == {"left_out": {"x.png": "No photo has this name."}}
    [row] = (await swept(client, url, None))["combinations"]
    assert (row["label_maps"], row["accuracy"]) == ("octave", pytest.approx(TINY_ACCURACY))

    pair = (await call(client, "GET", f"{url}/pairs"))[0]["id"]
    for part in ("errors", "views/mean"):
        (await client.get(f"{url}/trials/{row['id']}/pairs/{pair}/{part}")).raise_for_status()
    await call(
        client, "POST", f"{url}/trials/{row['id']}/pairs/{pair}/figures", {"kind": "successful"}
    )
    for page in ("/results?sort=4", "/manual", "/write-up", f"/label-maps/{row['id']}/{pair}"):
        (await client.get(page_of(url) + page)).raise_for_status()
    await unpacked(client, url, tmp_path / "pack")
    assert "outside GrabCat" in (tmp_path / "pack/report.md").read_text(encoding="utf-8")
    (tmp_path / "set.zip").write_bytes(zipped(tiny_dataset()))
    made = CliRunner().invoke(
        main, ["reproduce", str(tmp_path / "pack"), str(tmp_path / "set.zip")]
    )
    assert "1 of 1 rows match" in made.output

    await call(client, "DELETE", f"{url}/trials?id={row['id']}")
    assert len(list(stored.iterdir())) == files_before + 1  # the figure's photo


def test_each_folder_of_maps_is_a_row_in_python(tmp_path):
    maps = {"k2/both.npy": npy(LABELS), "k2/left.npy": npy(LABELS), "k1/both.npy": npy(LABELS * 0)}
    for name, files in {"set.zip": tiny_dataset(), "maps.zip": maps}.items():
        (tmp_path / name).write_bytes(zipped(files))
    with pytest.warns(match="left.png: No usable label map"):
        rows = grabcat.evaluate(tmp_path / "set.zip", labels=tmp_path / "maps.zip")
    assert [(row["label_maps"], row["images"]) for row in rows] == [("k1", 1), ("k2", 2)]
