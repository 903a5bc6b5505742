from pathlib import Path

import pytest
from click.testing import CliRunner

from grabcat.checker import verdicts
from grabcat.cli import main
from tests.data import real

SOLUTION = Path(__file__).with_name("solution.py").read_text(encoding="utf-8")
EUCLIDEAN = "np.sqrt(((points[:, None] - others) ** 2).sum(axis=2))"
MANHATTAN = "np.abs(points[:, None] - others).sum(axis=2)"
MERGED = "(sizes[a] * centroids[a] + sizes[b] * centroids[b]) / (sizes[a] + sizes[b])"
NEW_ROW = "distance(centroids[[a]], centroids)[0]"
CONVERTED = "points.astype(float), centers.astype(float)"

MISTAKES = [
    ("my_kmeans", CONVERTED, "points, centers", "wrap round"),
    ("my_kmeans", EUCLIDEAN, MANHATTAN, "sum of the absolute"),
    ("my_kmeans", "[:, None] - others", "[:, None, :2] - others[:, :2]", "first two features"),
    ("my_kmeans", "in np.unique(labels)", "in range(k)", "became empty"),
    ("my_kmeans", "range(100)", "range(1)", "stops too early"),
    ("my_kmeans", "range(100)", "range(10)", "after 10 assignments"),
    ("my_kmeans", "range(100)", "range(20)", "stops too early"),
    ("my_kmeans", "(before == labels).all()", "(before == labels).any()", "stops too early"),
    ("my_kmeans", "(before == labels).all()", "(before == labels).mean() > 0.9", "too early"),
    ("my_kmeans", "cluster].mean(axis=0)", "cluster].mean()", "axis=0"),
    ("my_kmeans", "if centers is None", "if True", "does not start from"),
    ("my_kmeans", "argmin(axis=1)", "argmax(axis=1)", "farthest"),
    ("my_hac", MERGED, "(centroids[a] + centroids[b]) / 2", "unweighted"),
    ("my_hac", MERGED, "centroids[a]", "not updated"),
    ("my_hac", NEW_ROW, "np.minimum(gaps[a], gaps[b])", "single linkage"),
    ("my_hac", NEW_ROW, "np.maximum(gaps[a], gaps[b])", "complete linkage"),
    ("my_hac", EUCLIDEAN, MANHATTAN, "sum of the absolute"),
    ("my_hac", "centroids = points.astype(float)", "centroids = points", "wrap round"),
    ("my_hac", "len(points) - k)", "len(points) - k - 1)", "too early"),
    ("my_position_color", "y, x =", "x, y =", "swapped"),
    ("my_position_color", ") + 1", ")", "from 0"),
    ("my_position_color", "x, y])", "x, y]).astype(image.dtype)", "wrap round"),
    ("my_position_color", "[image, x, y]", "[image / 255, x, y]", "divided by 255"),
    ("my_normalize", ", ddof=1", "", "n - 1"),
    ("my_normalize", "values.std(", "values.var(", "divides by the variance"),
    ("my_normalize", "(values - values.mean(axis=0))", "values", "mean is not subtracted"),
]

RIGHT = {
    "loops, from 1, in a list": """
import math, random
def my_kmeans(points, k, centers=None):
    points = [tuple(map(float, p)) for p in points]
    centers = random.sample(points, k) if centers is None else centers.tolist()
    labels = None
    while True:
        new = [min(reversed(range(k)), key=lambda j: math.dist(p, centers[j])) for p in points]
        if new == labels:
            return [label + 1 for label in labels]
        labels = new
        for j in range(k):
            mine = [p for p, label in zip(points, labels) if label == j]
            centers[j] = [sum(x) / len(mine) for x in zip(*mine)] if mine else random.choice(points)
def my_hac(points, k):
    groups = [[i] for i in range(len(points))]
    while len(groups) > k:
        means = [points[group].mean(axis=0) for group in groups]
        pairs = [(i, j) for i in range(len(groups)) for j in range(i)]
        i, j = min(reversed(pairs), key=lambda pair: math.dist(means[pair[0]], means[pair[1]]))
        groups[j] += groups.pop(i)
    return [next(-n for n, group in enumerate(groups) if i in group) for i in range(len(points))]
""",
    "libraries": """
import numpy as np, scipy.stats
from scipy.cluster.hierarchy import linkage
from sklearn.cluster import KMeans
def my_kmeans(points, k, centers=None):
    start = "k-means++" if centers is None else centers.astype(float)
    return KMeans(k, init=start, n_init=1).fit_predict(points.astype(float))
def my_hac(points, k):
    labels = np.arange(len(points))
    for step in range(len(points) - k):
        labels[np.isin(labels, linkage(points, "centroid")[step, :2])] = len(points) + step
    return labels
def my_normalize(values):
    return scipy.stats.zscore(values.astype(float), ddof=1)
""",
    "float32, in a column": """
import numpy as np
def my_kmeans(points, k, centers=None):
    points = np.float32(points)
    if centers is None:
        centers = np.random.default_rng().permutation(points)[:k]
    for _ in range(100):
        labels = ((points[:, None] - np.float32(centers)) ** 2).sum(2).argmin(1)
        members = np.eye(k)[labels]
        centers = members.T @ points / np.maximum(members.sum(0), 1)[:, None]
    return labels[:, None] * 1.0
def my_normalize(values):
    values = np.float32(values)
    return (values - values.mean(0)) / (values.std(0, ddof=1) + 1e-6)
def my_position_color(image):
    return [[[*map(int, p), x, y] for x, p in enumerate(row, 1)] for y, row in enumerate(image, 1)]
""",
}


@pytest.fixture
def check(tmp_path):
    def run(source, *arguments):
        (tmp_path / "mine.py").write_text(source, encoding="utf-8")
        result = CliRunner().invoke(main, ["check", str(tmp_path / "mine.py"), *arguments])
        return result.exit_code, " ".join(result.output.split())

    return run


@pytest.mark.parametrize(("name", "right", "wrong", "cause"), MISTAKES)
def test_a_mistake_is_found_and_named(check, monkeypatch, name, right, wrong, cause):
    monkeypatch.setattr(verdicts, "TASKS", [one for one in verdicts.TASKS if one.name == name])
    assert right in SOLUTION
    status, output = check(SOLUTION.replace(right, wrong))
    assert status == 1 and "Expected:" in output
    assert cause in output.partition("Likely cause:")[2], output


@pytest.mark.parametrize("source", RIGHT.values(), ids=RIGHT)
def test_every_right_answer_passes(check, source):
    status, output = check(source)
    assert (status, output.count("passed")) == (0, source.count("def my_")), output


def test_the_solution_passes_the_courses_files(check):
    status, output = check(SOLUTION, str(real("cats")))
    assert (status, output.count("Test.mat")) == (0, 4), output


def test_the_failing_case_is_small(tmp_path):
    (tmp_path / "mine.py").write_text(SOLUTION.replace(EUCLIDEAN, MANHATTAN), encoding="utf-8")
    failures = [one.failure for one in verdicts.check(tmp_path / "mine.py") if one.failure]
    assert [len(one.case["points"]) for one in failures] == [2, 3]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 1 / 0", "ZeroDivisionError: division by zero (mine.py, line 2)"),
        ("while True: pass", "stopped (mine.py, line 2)"),
        ("import os; os._exit(1)", "crashed"),
        ("return [0] * len(points), points", "several things"),
        ("return (", "SyntaxError"),
    ],
)
def test_an_error_is_shown_with_its_line(check, monkeypatch, body, message):
    monkeypatch.setattr(verdicts, "_SECONDS_EACH", 0.5)
    status, output = check(f"def my_hac(points, k):\n    {body}\n")
    assert status == 1 and message in output, output


def test_the_starter_has_nothing_written_and_replaces_no_file(check, tmp_path):
    command = ["starter", str(tmp_path / "new.py")]
    assert CliRunner().invoke(main, command).exit_code == 0
    status, output = check((tmp_path / "new.py").read_text(encoding="utf-8"))
    assert (status, output.count("not written yet")) == (0, 4)
    assert "exists already" in CliRunner().invoke(main, command).output
