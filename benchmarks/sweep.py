"""The homework sweep on the cats, beside the same with Pillow, scikit-learn and fastcluster.

The plain version reads each file once and finds only the accuracy. GrabCat also checks the
dataset, and finds IoU and boundary F.
"""

import math
import time
from concurrent.futures import ThreadPoolExecutor

import fastcluster
import numpy as np
from PIL import Image
from sklearn.cluster import KMeans

from benchmarks.inputs import DATA
from benchmarks.measure import best_time, row, table
from grabcat.runtime.parallel import THREADS
from grabcat.runtime.wording import duration
from grabcat.scoring.combinations import homework_sweep
from grabcat.scoring.datasets.sources import open_files
from grabcat.scoring.datasets.survey import survey
from grabcat.scoring.spreading import run_sweep

CATS = DATA / "cats"


def ours(sweep):
    with open_files(CATS) as files, ThreadPoolExecutor(THREADS) as executor:
        return [one.mean.accuracy for one in run_sweep(survey(files).pairs, sweep, executor)]


def plain(sweep):
    masks = {path.stem.lower(): path for path in (CATS / "gt").iterdir()}
    scores = []
    for path in sorted((CATS / "imgs").glob("*.jpg")):
        image = Image.open(path).convert("RGB")
        truth = np.asarray(Image.open(masks[path.stem.lower()]))
        scores.append([plain_accuracy(plain_segment(image, one), truth) for one in sweep])
    return np.mean(scores, axis=0)


def plain_segment(image, settings):
    scale = settings.resize or min(1, math.sqrt(settings.max_pixels / (image.width * image.height)))
    small = image.resize([math.ceil(side * scale) for side in image.size], Image.Resampling.BICUBIC)
    rows, columns = np.indices((small.height, small.width)) + 1
    planes = {"rgb": np.asarray(small), "xy": np.dstack([columns, rows])}
    points = np.dstack([planes[feature.name] for feature, _ in settings.features])
    points = points.reshape(rows.size, -1).astype(float)
    if settings.normalize.name == "zscore":
        points = (points - points.mean(axis=0)) / points.std(axis=0, ddof=1)
    if settings.method.name == "kmeans":
        options = {"init": "random", "n_init": 1, "max_iter": settings.max_iter}
        labels = KMeans(settings.k, random_state=settings.seed, **options).fit_predict(points)
    else:
        labels = cut(fastcluster.linkage_vector(points, settings.linkage), settings.k)
    labels = Image.fromarray(labels.reshape(rows.shape).astype(np.uint8))
    return np.asarray(labels.resize(image.size, Image.Resampling.NEAREST))


def cut(matrix, k):
    """Undo the last k-1 merges. SciPy's fcluster cuts by height, which inversions defeat."""
    count = len(matrix) + 1
    roots = list(range(2 * count - k))
    for step, (one, other) in reversed(list(enumerate(matrix[: count - k, :2].astype(int)))):
        roots[one] = roots[other] = roots[count + step]
    return np.unique(roots[:count], return_inverse=True)[1]


def plain_accuracy(labels, truth):
    counts = np.bincount((2 * labels + truth).ravel(), minlength=256).reshape(-1, 2)
    return counts.max(axis=1).sum() / truth.size


def run():
    sweep = homework_sweep()
    ours(sweep[:1])  # loads the compiled kernels
    own, own_scores = best_time(lambda: ours(sweep), repeats=2, budget=10)
    start = time.perf_counter()
    peer_scores = plain(sweep)
    peer = time.perf_counter() - start
    headings = "runs on each of 17 cats", "GrabCat", "plain", "ratio", "target", "mean accuracy"
    table("The homework sweep", *headings)
    accuracies = f"{np.mean(own_scores):.4f}, plain {np.mean(peer_scores):.4f}"
    row(len(sweep), duration(own), duration(peer), f"{peer / own:.1f}x", "10x", accuracies)
