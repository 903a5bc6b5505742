"""Real photos to measure on."""

import sys

import numpy as np

import grabcat
from grabcat.imaging.pixels import Size
from grabcat.imaging.resize import resize_bicubic
from tests.data import DATA

if not DATA.exists():
    sys.exit(f"The benchmarks need the photos in {DATA}; see docs/development.md.")

LARGE_CAT = DATA / "cats/imgs/tortoiseshell_shell_cat.jpg"  # 12 MP


def cat(pixels=None):
    image = grabcat.read_image(LARGE_CAT)
    if pixels is None:
        return image
    scale = np.sqrt(pixels / Size.of(image).pixels)
    return resize_bicubic(image, Size(*(round(side * scale) for side in Size.of(image))))


def points(pixels, features):
    values = grabcat.normalize(grabcat.features(cat(pixels), features))
    return values.reshape(-1, values.shape[2])


def labelled(name):
    """Each photo of a dataset with its truth: 255 foreground, 0 background, 128 unknown."""
    images, masks = ("imgs", "gt") if name == "cats" else ("images", "masks")
    by_stem = {path.stem.lower(): path for path in (DATA / name / masks).iterdir()}
    for path in sorted((DATA / name / images).iterdir()):
        if path.is_file():
            truth = grabcat.read_image(by_stem[path.stem.lower()])[..., 0]
            if name == "pets":
                truth = np.array([0, 255, 0, 128], np.uint8)[truth]
            yield grabcat.read_image(path), truth
