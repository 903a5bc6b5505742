"""Compiling every kernel before a user needs it."""

from collections.abc import Callable
from functools import partial

import numpy as np

from grabcat.clustering.hac import LINKAGES
from grabcat.compose.composite import composite
from grabcat.imaging.photo import Photo
from grabcat.lab.inputs import named_input
from grabcat.lab.runs import run_steps
from grabcat.lab.setup import Setup
from grabcat.matting.matte import matte
from grabcat.runtime.arrays import Pixels
from grabcat.runtime.cache import Cache
from grabcat.runtime.cancel import check_cancelled
from grabcat.segmentation.pipeline import segment_photo
from grabcat.segmentation.settings import Settings
from grabcat.segmentation.views import render
from grabcat.selection.selector import Selector


def warm_up(cache: Cache) -> None:
    """Put a tiny picture through each kind of work, the most used first."""
    transparent = np.random.default_rng(0).integers(0, 256, (24, 24, 4), np.uint8)
    transparent[0, 0, 3] = 0
    opaque = transparent[..., :3].copy()
    course = partial(_segment, opaque, preset="course")
    steps: list[Callable[[], object]] = [
        partial(_segment, opaque, max_pixels=200),
        partial(_cut_out, opaque),
        lambda: run_steps(named_input(Setup(), cache, visitor=""), Setup()),  # and cache its scene
        *(partial(course, method="hac", linkage=linkage) for linkage in LINKAGES),
        partial(_segment, transparent),
        partial(_segment, opaque, method="gaussian_mixture"),
        partial(_segment, opaque, method="mean_shift"),
    ]
    for step in steps:
        check_cancelled()
        step()


def _cut_out(pixels: Pixels) -> None:
    mask = Selector(pixels).mask([(9, 9, True)])
    composite(matte(pixels, mask), mask, pixels)


def _segment(pixels: Pixels, **fields: object) -> None:
    result = segment_photo(Photo.of(pixels), Settings.parse(fields))
    for view in ("outlines", "mean"):
        render(result, view)
