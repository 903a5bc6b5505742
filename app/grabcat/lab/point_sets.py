"""Points in a plane that show where k-means works and where it fails."""

import numpy as np

from grabcat.imaging.pixels import Size
from grabcat.runtime.arrays import Floats

PLANE = Size(300, 200)


def blobs(rng: np.random.Generator) -> Floats:
    places = np.array([(55, 55), (115, 148), (185, 52), (245, 145)]) + rng.uniform(-9, 9, (4, 2))
    return np.concatenate([rng.normal(place, 12, (60, 2)) for place in places])


def uneven(rng: np.random.Generator) -> Floats:
    """Halving the large group lowers J more than parting the two small ones."""
    large = _arc(rng, (105, 100), 80 * np.sqrt(rng.random(210)), np.linspace(0, 400, 210))
    return np.concatenate([large, *(rng.normal((245, y), 5, (15, 2)) for y in (72, 128))])


def rings(rng: np.random.Generator) -> Floats:
    angles = [np.linspace(0, 2 * np.pi, count, endpoint=False) for count in (170, 70)]
    return np.concatenate(
        [_arc(rng, (150, 100), 85, angles[0]), _arc(rng, (150, 100), 32, angles[1])]
    )


def moons(rng: np.random.Generator) -> Floats:
    half = np.linspace(0, np.pi, 120)
    return np.concatenate([_arc(rng, (110, 118), 80, -half), _arc(rng, (190, 82), 80, half)])


def _arc(
    rng: np.random.Generator, middle: tuple[int, int], radius: Floats | float, angles: Floats
) -> Floats:
    offsets = np.c_[radius * np.cos(angles), radius * np.sin(angles)]
    return np.asarray(rng.normal(offsets + middle, 3))
