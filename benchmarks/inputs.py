"""Real photos to measure on."""

import sys

import numpy as np

import grabcat
from grabcat.imaging.pixels import Size
from grabcat.imaging.resize import resize_bicubic
from grabcat.scoring.datasets.sources import open_files
from grabcat.scoring.datasets.survey import survey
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
    with open_files(DATA / name) as files:
        for example in sorted(survey(files).pairs, key=lambda example: example.name):
            yield example.pixels(), example.truth()
