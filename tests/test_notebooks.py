import json
import multiprocessing
import pickle
import shutil
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager

import nbclient
import nbformat
import numpy as np
import pandas
import pytest
from click.testing import CliRunner
from distributed import Client

import grabcat
from grabcat.cli import main
from tests.data import ROOT
from tests.pictures import squares
from tests.scoring.datasets import TINY_ACCURACY, red_mask, tiny_dataset, zipped


@pytest.fixture
def dataset(tmp_path):
    (tmp_path / "set.zip").write_bytes(zipped(tiny_dataset()))
    return tmp_path / "set.zip"


def test_evaluate_gives_the_commands_rows(dataset):
    rows = grabcat.evaluate(dataset, k=range(2, 4), features="rgb")
    printed = CliRunner().invoke(main, ["evaluate", str(dataset), "-k2", "-k3", "--json"]).stdout
    ours, theirs = (pandas.DataFrame(one) for one in (rows, json.loads(printed)))
    assert list(ours) == list(theirs) and list(ours.accuracy) == list(theirs.accuracy)
    assert rows[1]["accuracy"] == pytest.approx(TINY_ACCURACY)
    assert rows._repr_html_().count("<tr>") == 3


@contextmanager
def dask():
    options = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": None}
    with Client(host="127.0.0.1", **options) as client:
        yield client.get_executor()


def processes():
    return ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))


@pytest.mark.parametrize("start", [processes, dask])
def test_other_processes_run_a_notebooks_functions(dataset, start):
    methods = ["kmeans", lambda points, k: points[:, 0] > 0, lambda points, k: points[:, 0] * 0]
    here = [row["accuracy"] for row in grabcat.evaluate(dataset, method=methods, k=2)]
    with start() as executor:
        there = grabcat.evaluate(dataset, method=methods, k=2, executor=executor)
    assert [row["accuracy"] for row in there] == pytest.approx(here) and here[1] != here[2]


def test_an_executor_with_more_workers_than_photos_is_kept_busy(dataset):
    together = threading.Barrier(6, timeout=60)

    def waits_for_the_others(image):
        if image.shape == squares().shape:
            together.wait()
        return image

    with ThreadPoolExecutor(6) as executor:
        rows = grabcat.evaluate(
            dataset, k=[2, 3, 4], features=waits_for_the_others, executor=executor
        )
    assert [row["images"] for row in rows] == [2, 2, 2]


def test_results_show_inline_and_have_short_reprs(dataset):
    result, points = grabcat.segment(squares()), np.arange(200.0).reshape(-1, 2)
    cutout = grabcat.matte(squares(), red_mask())
    pictures = [result, result.view("grid"), cutout, grabcat.cut_out(squares(), "colour")]
    assert all(one._repr_png_().startswith(b"\x89PNG") for one in pictures)
    assert "<svg" in grabcat.hac(points)._repr_svg_()
    others = [grabcat.hac(points), grabcat.kmeans(points, 3), grabcat.evaluate(dataset)]
    assert all(len(repr(one)) < 100 for one in pictures + others)
    assert type(cutout[..., 3]) is type(cutout / 2) is np.ndarray and np.isscalar(cutout.max())
    assert np.array_equal(pickle.loads(pickle.dumps(cutout)), cutout)


@pytest.mark.parametrize("own", [False, True])
def test_the_example_notebook_does_the_homework(dataset, tmp_path, own):
    if own:
        shutil.unpack_archive(dataset, tmp_path / "cats")
        shutil.copy(ROOT / "tests/checker/solution.py", tmp_path / "mine.py")
    notebook = nbformat.read(ROOT / "examples/homework.ipynb", 4)
    nbclient.execute(notebook, cwd=tmp_path)
    shown = [
        one["data"] for cell in notebook.cells for one in cell.get("outputs", []) if "data" in one
    ]
    assert sum("image/png" in one for one in shown) == 4
    assert shown[-1]["text/html"].count("<td>Own</td>") == 12 * own
    assert shown[-1]["text/html"].count("<tr>") == 13
