import math
import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from statistics import stdev
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import cdist

import grabcat
from grabcat.runtime.assets import USUAL_MODELS
from grabcat.runtime.parallel import THREADS, as_finished
from grabcat.scoring.boundary import TOLERANCE, TrueBoundary
from grabcat.scoring.combinations import every_combination, homework_sweep
from grabcat.scoring.datasets.generated import generated_files
from grabcat.scoring.datasets.survey import survey
from grabcat.scoring.plots import effect_plots, trade_off_plots
from grabcat.scoring.scorer import Scorer
from grabcat.scoring.spreading import run_sweep
from grabcat.scoring.sweep import outcomes
from grabcat.scoring.table import Tally, rows_of
from grabcat.segmentation import methods
from tests.pictures import noise


@pytest.fixture(scope="module")
def pairs():
    return survey(generated_files()).pairs[3:6]


def outline(mask):
    padded = np.pad(mask, (0, 1), mode="edge")
    return np.argwhere(
        (mask != padded[:-1, 1:]) | (mask != padded[1:, :-1]) | (mask != padded[1:, 1:])
    )


@given(arrays(bool, (2, 4, 5)), st.integers(1, 60), st.integers(0, 6))
def test_boundary_f_matches_its_definition(blocks, zoom, shift):
    truth, mask = blocks.repeat(zoom, axis=1).repeat(zoom, axis=2)
    mask = np.roll(mask, shift, axis=1)
    true, drawn = outline(truth), outline(mask)
    expected = float(len(true) == len(drawn))
    if len(true) and len(drawn):
        near = cdist(true, drawn) <= math.ceil(TOLERANCE * math.hypot(*truth.shape))
        recall, precision = near.any(axis=1).mean(), near.any(axis=0).mean()
        expected = 2 * recall * precision / (recall + precision or 1)
    assert TrueBoundary(truth).f_score(mask) == pytest.approx(expected)


@pytest.mark.parametrize("enlarge", ["nearest", "edges"])
@pytest.mark.parametrize("channels", [3, 4])
def test_scores_are_those_of_the_full_size_labels(enlarge, channels):
    truth = np.uint8([0, 255, 128])[noise(61, 83, 1, seed=1)[..., 0] % 3]
    result = grabcat.segment(noise(61, 83, channels), "course", k=7, resize=0.3, enlarge=enlarge)
    score, labels = Scorer(truth).score(result), result.labels
    taken = [
        k for k in range(7) if (truth[labels == k] == 255).sum() >= (truth[labels == k] == 0).sum()
    ]
    mask, true = np.isin(labels, taken) & (truth != 128), truth == 255
    assert score.accuracy == pytest.approx(grabcat.accuracy(labels, truth))
    assert score.iou == pytest.approx((mask & true).sum() / (mask | true).sum())
    assert score.baseline == pytest.approx(grabcat.accuracy(np.zeros_like(labels), truth))


def test_a_shared_tree_is_built_once_and_counted_in_every_time(pairs, monkeypatch):
    clock, hac = [0.0], methods.hac

    def slow_hac(*arguments):
        clock[0] += 1
        return hac(*arguments)

    monkeypatch.setattr(methods, "hac", slow_hac)
    monkeypatch.setattr("grabcat.segmentation.stages.perf_counter", lambda: clock[0])
    sweep = every_combination({"method": ["hac"], "k": [2, 3, 4], "max_pixels": [500]})
    assert [outcome.score.seconds for outcome in outcomes(pairs[0], sweep, USUAL_MODELS)] == [
        1,
        1,
        1,
    ]
    assert clock == [1]


def test_any_executor_gives_the_scores_of_the_public_functions(pairs):
    [settings] = sweep = every_combination({"features": ["rgb,xy"], "resize": [0.2]})
    results = [grabcat.segment(one.pixels(), **settings.model_dump()) for one in pairs]
    scores = [grabcat.accuracy(r.labels, e.truth()) for r, e in zip(results, pairs, strict=True)]
    processes = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    for executor in (ThreadPoolExecutor(2), processes):
        with executor:
            [tally] = run_sweep(pairs, sweep, executor)
        assert tally.mean.accuracy == pytest.approx(np.mean(scores))


def test_only_a_few_images_are_in_hand_at_once():
    items = iter(range(1000))
    with ThreadPoolExecutor(1) as executor:
        next(as_finished(partial(executor.submit, str), items))
    assert next(items) == THREADS


def test_idle_values_make_no_combinations():
    values = {"method": ["kmeans", "hac"], "linkage": ["ward", "single"], "seed": [0, 1, 2]}
    assert len(every_combination(values)) == 3 + 2
    with pytest.raises(grabcat.GrabCatError, match="over 600"):
        every_combination({"k": range(1, 200), "seed": range(10**4)})


def test_settings_that_format_1_stored_twice_keep_their_rows_and_are_not_compared():
    sweep = [every_combination({"features": [order]})[0] for order in ("rgb,xy", "xy,rgb")]
    rows = rows_of(Tally(settings, images=1) for settings in sweep)
    assert len(rows) == 2 and effect_plots(rows, "accuracy") == []


def test_a_row_shows_every_departure_from_the_course():
    [row] = rows_of(map(Tally, every_combination({"restarts": [3], "smooth": [0.5]})))
    assert row.parameters == ["Colour", "Z-score", "k-means", "5", "50,000 px"]
    assert row.extras == ["Restarts: 3", "Smoothing: 0.5"]


def test_the_homework_sweep_isolates_every_parameter(pairs):
    with ThreadPoolExecutor(2) as executor:
        rows = rows_of(run_sweep(pairs[:1], homework_sweep(), executor))
    assert len(rows) == 14
    assert any(row.parameters[0] == "Position" for row in rows)
    assert any(row.first.settings.resize for row in rows)
    varied = max(rows, key=lambda row: row.spread or 0)
    assert varied.spread == stdev(tally.mean.accuracy for tally in varied.seeds) > 0
    plots = [*effect_plots(rows, "seconds"), *trade_off_plots(rows)]
    markers = [ElementTree.fromstring(plot.svg).findall("{*}rect") for plot in plots]
    assert list(map(len, markers)) == [7, 4, 5, 7, 3, 14]
