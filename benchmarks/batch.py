"""`grabcat cutout` on a folder of large photos, beside a plain Pillow loop round IS-Net."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from PIL import Image, ImageOps

from benchmarks.inputs import labelled
from benchmarks.measure import row, table
from benchmarks.memory import peak_memory
from benchmarks.subject import IsNet
from grabcat.models.weights import DINOV2, require_weights

PHOTOS, SIZE = 100, (4000, 3000)
PEERS_PHOTOS = 17  # each cat once; its rate does not depend on how many there are


def fill(folder):
    """The course's cats, enlarged, over and over."""
    cats = [folder / f"{number:03}.jpg" for number in range(PEERS_PHOTOS)]
    for path, (image, _) in zip(cats, labelled("cats"), strict=True):
        size = SIZE if image.shape[1] > image.shape[0] else SIZE[::-1]
        Image.fromarray(image[..., :3]).resize(size, Image.Resampling.BICUBIC).save(
            path, quality=92
        )
    for number in range(len(cats), PHOTOS):
        (folder / f"{number:03}.jpg").hardlink_to(cats[number % len(cats)])
    return cats


def run():
    require_weights(DINOV2)
    with tempfile.TemporaryDirectory() as photos, tempfile.TemporaryDirectory() as results:
        cats, start = fill(Path(photos)), time.perf_counter()
        command = [sys.executable, "-m", "grabcat", "cutout", photos, "-o", results]
        with (
            subprocess.Popen(command, stderr=subprocess.DEVNULL) as process,
            peak_memory(SimpleNamespace(process=process)) as peak,
        ):
            assert process.wait() == 0
        ours = 60 * PHOTOS / (time.perf_counter() - start)

        peer, start = IsNet(), time.perf_counter()
        for path in cats:
            image = np.asarray(ImageOps.exif_transpose(Image.open(path)))
            Image.fromarray(peer(image)).save(Path(results, "peer.png"))
        theirs = 60 * len(cats) / (time.perf_counter() - start)
    table("Many photos of 12 MP", "photos a minute", "the loop's", "ratio", "target", "peak memory")
    row(f"{ours:.0f}", f"{theirs:.1f}", f"{ours / theirs:.1f}x", "2x", peak())
