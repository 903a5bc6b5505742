"""Compiling every kernel before a user needs it."""

from collections.abc import Mapping

import numpy as np

from grabcat.clustering.hac import LINKAGES
from grabcat.imaging.photo import Photo
from grabcat.runtime.cancel import check_cancelled
from grabcat.segmentation.pipeline import segment_photo
from grabcat.segmentation.settings import Settings
from grabcat.segmentation.views import render


def warm_up() -> None:
    """Segment a tiny picture in each way, the most used first."""
    pixels = np.random.default_rng(0).integers(0, 256, (24, 24, 4), np.uint8)
    pixels[0, 0, 3] = 0
    opaque, transparent = Photo.of(pixels[..., :3].copy()), Photo.of(pixels)
    hac = [{"preset": "course", "method": "hac", "linkage": linkage} for linkage in LINKAGES]
    ways: list[Mapping[str, object]] = [{"max_pixels": 200}, {"preset": "course"}, *hac]
    for photo, fields in [*((opaque, fields) for fields in ways), (transparent, {})]:
        result = segment_photo(photo, Settings.parse(fields))
        for view in ("outlines", "mean"):
            check_cancelled()
            render(result, view)
