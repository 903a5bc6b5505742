"""The waits in Python, from arrays to arrays."""

import subprocess
import sys
from contextlib import nullcontext

import grabcat
from benchmarks.waits.cases import Wait


def session():
    return nullcontext(use)


def use(case, timed):
    with timed(Wait.START):
        subprocess.run([sys.executable, "-c", "from grabcat import segment"], check=True)
    with timed(Wait.OPEN):
        image = grabcat.read_image(case.photo)
    with timed(Wait.OPEN_HEIC):
        background = grabcat.read_image(case.heic)
    with timed(Wait.SEGMENT):
        labels = grabcat.segment(image).labels
    with timed(Wait.SEGMENT_COURSE):
        grabcat.segment(image, "course", method="hac")
    with timed(Wait.GUESS):
        selector = grabcat.Selector(image)
        mask = selector.guess()
    with timed(Wait.CLICK):
        selector.mask([(*case.middle, True)])
    with timed(Wait.CUT_OUT):
        cutout = grabcat.matte(image, mask)
    with timed(Wait.COMPOSITE):
        grabcat.composite(cutout, cutout[..., 3], background[..., :3])
    with timed(Wait.SCORE):
        grabcat.accuracy(labels, mask)
