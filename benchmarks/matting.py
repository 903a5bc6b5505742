"""Matting's time and memory beside pymatting's closed form."""

import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import cv2
import numpy as np

import grabcat
from benchmarks.inputs import DATA, LARGE_CAT
from benchmarks.measure import row, table
from grabcat.runtime.wording import duration


def trimap(mask, band):
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * band + 1,) * 2)
    return (cv2.erode(mask * np.uint8(1), disc) + cv2.dilate(mask * np.uint8(1), disc)) / 2


def closed_form(image, mask, band):
    import pymatting  # its import compiles for a minute, and must not count against our memory

    return pymatting.estimate_alpha_cf(image / 255, trimap(mask, band))


def with_pymatting(image, mask):
    """Alpha and foreground colours, as ours gives."""
    import pymatting

    return pymatting.estimate_foreground_ml(image / 255, closed_form(image, mask, band=20))


def time_and_memory(way):
    image = grabcat.read_image(LARGE_CAT)
    mask = grabcat.read_image(DATA / f"cats/gt/{LARGE_CAT.stem}.png")[..., 0] > 0
    way(image[::3, ::3].copy(), mask[::3, ::3].copy())
    start = time.perf_counter()
    way(image, mask)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )
    return time.perf_counter() - start, peak


def run():
    table("Matting the 12 MP cat", "", "time", "the process's peak memory")
    for name, way in [("GrabCat", grabcat.matte), ("pymatting", with_pymatting)]:
        with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as fresh:
            seconds, peak = fresh.submit(time_and_memory, way).result()
        row(name, duration(seconds), f"{peak / 2**30:.2f} GB")
