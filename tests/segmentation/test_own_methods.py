import threading

import numpy as np
import pytest

import grabcat
from grabcat.runtime.cancel import Cancelled, cancelled_by
from grabcat.segmentation.own import calling, speed
from grabcat.segmentation.own.plugins import load_plugin
from tests.pictures import RED, noise, squares, where


def by_redness(points, k):
    return np.where(points[:, 0] == points[:, 0].max(), 7, -1)


def test_a_function_serves_as_a_method_whatever_its_numbering():
    result = grabcat.segment(squares(), "course", method=by_redness, k=3)
    assert np.array_equal(result.labels, where(squares(), RED))
    assert result.notices == ["by_redness gave 2 segments, not 3."]
    grabcat.register_method(by_redness)
    assert grabcat.segment(squares(), method="by_redness", k=2).k == 2


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        (lambda points, k: points, "one label for each"),
        (lambda points, k: points[:, 0], "whole numbers"),
        (lambda points, k: np.arange(len(points)), "limit is 256"),
        (lambda points, k: points[:, 9], r"IndexError.*test_own_methods.py, line \d+"),
    ],
)
def test_a_methods_fault_is_shown_plainly(method, cause):
    with pytest.raises(grabcat.GrabCatError, match=cause):
        grabcat.segment(noise(30, 30), "course", method=method)


@pytest.mark.parametrize("preset", ["course", "best"])
def test_a_slow_method_gets_a_size_that_it_can_manage(monkeypatch, preset):
    clock, sizes = [0.0], []
    monkeypatch.setattr(calling, "perf_counter", lambda: clock[0])

    def cubic(points, k):
        sizes.append(len(points))
        clock[0] += (len(points) / 400) ** 3
        return np.arange(len(points)) % k

    result = grabcat.segment(noise(200, 200), preset, method=cubic)
    assert 300 < sizes[-1] <= max(sizes) < 500
    assert "400" in result.notices[0] and "cubic" in result.notices[0]


def test_the_seed_decides_a_methods_random_numbers_and_no_others():
    def shuffled(points, k):
        return np.random.randint(k, size=len(points))

    np.random.seed(5)
    first, again, other = (
        grabcat.segment(squares(), "course", method=shuffled, seed=seed).labels
        for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again) and not np.array_equal(first, other)
    assert np.random.rand() == np.random.RandomState(5).rand()


def plugin(tmp_path, body, top=""):
    header = f"import grabcat, numpy as np\n{top}\n@grabcat.register_method\ndef mine(points, k):"
    (tmp_path / "mine.py").write_text(f"{header}\n    {body}\n")
    load_plugin(tmp_path / "mine.py")


@pytest.mark.parametrize("generator", ["rng", "np.random.default_rng()"])
def test_a_plugins_unseeded_generators_follow_the_seed(tmp_path, generator):
    plugin(
        tmp_path,
        f"return {generator}.integers(k, size=len(points))",
        "rng = np.random.default_rng()",
    )
    first, other, again = (
        grabcat.segment(squares(), "course", method="mine", seed=seed).labels for seed in (1, 2, 1)
    )
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_a_loop_that_never_ends_is_stopped_at_its_line_or_when_cancelled(tmp_path, monkeypatch):
    plugin(tmp_path, "while True: pass")
    flag = threading.Event()
    threading.Timer(0.2, flag.set).start()
    with cancelled_by(flag), pytest.raises(Cancelled):
        grabcat.segment(squares(), "course", method="mine")
    monkeypatch.setattr(speed, "_MOST_TRIAL_SECONDS", 0.3)
    with pytest.raises(grabcat.GrabCatError, match=r"stopped \(mine.py, line 5\)"):
        grabcat.segment(squares(), "course", method="mine")


def test_a_plugins_size_survives_a_restart(tmp_path, monkeypatch):
    monkeypatch.setattr(speed, "TARGET_SECONDS", 0)
    plugin(tmp_path, "return points[:, 0] > 0")
    first = grabcat.segment(squares(), "course", method="mine", k=2)
    monkeypatch.setattr(speed, "TARGET_SECONDS", 100)
    speed.LIMITS.clear()
    assert grabcat.segment(squares(), "course", method="mine", k=2).notices == first.notices != []


def test_a_plugin_cannot_depend_on_a_file_whose_edits_would_go_unnoticed(tmp_path):
    (tmp_path / "my_tools.py").write_text("")
    (tmp_path / "mine.py").write_text("import my_tools")
    with pytest.raises(grabcat.GrabCatError, match=r"my_tools.*line 1"):
        load_plugin(tmp_path / "mine.py")


def test_the_labels_are_not_offered_as_a_picture():
    with pytest.raises(grabcat.GrabCatError, match="not a picture"):
        grabcat.segment(squares(), "course", k=2).view("labels")
