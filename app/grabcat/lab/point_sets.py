"""Points in a plane that show where k-means works and where it fails."""

import numpy as np

from grabcat.imaging.pixels import Size
from grabcat.runtime.arrays import Floats

PLANE = Size(300, 200)


def blobs(rng: np.random.Generator) -> Floats:
    places = np.array([(55, 55), (115, 148), (185, 52), (245, 145)]) + rng.uniform(-9, 9, (4, 2))
    return np.concatenate([rng.normal(place, 12, (60, 2)) for place in places])


def dozen(rng: np.random.Generator) -> Floats:
    """Few enough to name by letters: three groups, and a stray that the linkages disagree on."""
    places = [(35, 45), (56, 38), (48, 78), (92, 62), (208, 40), (236, 52), (266, 34)]
    places += [(128, 150), (146, 168), (178, 146), (100, 178), (250, 128)]
    return np.round(places + rng.uniform(-5, 5, (12, 2)))


def uneven(rng: np.random.Generator) -> Floats:
    """Halving the large group lowers J more than parting the two small ones."""
    large = rng.normal((110, 100), 34, (210, 2))
    return np.concatenate([large, *(rng.normal((228, y), 6, (20, 2)) for y in (66, 134))])


def stretched(rng: np.random.Generator) -> Floats:
    """Long groups that lie side by side, which k-means cuts across."""
    shape = np.array([[34, -30], [4, 4.5]])
    return np.concatenate([rng.normal(size=(80, 2)) @ shape + (x, 100) for x in (95, 150, 205)])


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
