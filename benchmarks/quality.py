"""The presets by the course's score."""

import time

import numpy as np

import grabcat
from benchmarks.inputs import labelled
from benchmarks.measure import row, table
from grabcat.runtime.wording import duration

WAYS = [(preset, k) for k in (5, 10) for preset in ("course", "best")]


def run():
    titles = [f"`{preset}`, k={k}" for preset, k in WAYS]
    table("Accuracy", "photos", *titles, "`best`: mean time", "slowest")
    for name in ("cats", "grabcut50", "pets"):
        scores, seconds = [], []
        for image, truth in labelled(name):
            scores.append(
                [grabcat.accuracy(grabcat.segment(image, p, k=k).labels, truth) for p, k in WAYS]
            )
            start = time.perf_counter()
            grabcat.segment(image, "best")
            seconds.append(time.perf_counter() - start)
        means = (f"{mean:.3f}" for mean in np.mean(scores, axis=0))
        row(f"{name} ({len(scores)})", *means, duration(np.mean(seconds)), duration(max(seconds)))
