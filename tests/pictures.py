"""Tiny pictures whose right segmentation is obvious."""

import io
import zipfile

import numpy as np
from PIL import Image

RED, GREEN, BLUE = (220, 30, 30), (30, 180, 60), (30, 60, 220)


def squares():
    """Green, 90 by 60, with two separate red squares and a smaller blue one."""
    pixels = np.full((60, 90, 3), GREEN, np.uint8)
    pixels[10:30, 10:30] = pixels[10:30, 60:80] = RED
    pixels[40:50, 40:50] = BLUE
    return pixels


def where(pixels, colour):
    return (pixels[..., :3] == colour).all(axis=2)


def noise(height, width, channels=3, seed=0):
    return np.random.default_rng(seed).integers(0, 256, (height, width, channels), np.uint8)


def to_bytes(picture, format_name="PNG", **options):
    file = io.BytesIO()
    image = Image.fromarray(picture) if isinstance(picture, np.ndarray) else picture
    image.save(file, format_name, **options)
    return file.getvalue()


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for name, content in files.items():
            writer.writestr(name, content)
    return archive.getvalue()


def from_bytes(content):
    return np.asarray(Image.open(io.BytesIO(content)))


def same_partition(one, other):
    pairs = set(zip(np.ravel(one).tolist(), np.ravel(other).tolist(), strict=True))
    return len(pairs) == len(np.unique(one)) == len(np.unique(other))
