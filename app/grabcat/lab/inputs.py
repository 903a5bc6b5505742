"""The inputs that the lab offers by name."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from grabcat.imaging.headers import Dpi
from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import Size
from grabcat.lab import point_sets
from grabcat.lab.points import PICTURE_SIDE, WeightedPoints, picture_points, plane_points
from grabcat.lab.setup import MOST_DRAWN, PLAIN, Source, parse_rows
from grabcat.runtime.cache import Cache, Key, Value
from grabcat.runtime.errors import InputError, NotFoundError
from grabcat.samples import lessons
from grabcat.samples.catalogue import PHOTOS, SAMPLES

_SCENE = Size(PICTURE_SIDE, PICTURE_SIDE * 2 // 3)
_LESSONS = {"apple": lessons.apple, "twins": lessons.twins, "lamplight": lessons.lamplight}
POINT_SETS = {
    "dozen": point_sets.dozen,
    "blobs": point_sets.blobs,
    "stretched": point_sets.stretched,
    "uneven": point_sets.uneven,
    "rings": point_sets.rings,
    "moons": point_sets.moons,
}

TITLES = {
    "Scenes": {
        "scene": "Generated scene",
        "apple": "Colour finds the object",
        "twins": "Objects share a colour",
        "lamplight": "Light grades a surface",
    },
    "Samples": {sample.name: sample.title for sample in PHOTOS},
    "Points": {
        "dozen": "A dozen points",
        "blobs": "Blobs",
        "stretched": "Stretched groups",
        "uneven": "Uneven sizes",
        "rings": "Rings",
        "moons": "Moons",
        "drawn": "Draw your own",
    },
}


class LabInput(NamedTuple):
    """An input, with the cache of what has been worked out from it."""

    name: str
    photo: Photo | None  # None for points in a plane
    make: Callable[[], WeightedPoints]
    cache: Cache
    key: Key
    dpi: Dpi | None = None

    @classmethod
    def of_photo(
        cls, name: str, photo: Photo, source: Source = PLAIN, dpi: Dpi | None = None
    ) -> "LabInput":
        measures = source.space, source.weight if source.position else 0
        key = photo.name, "lab", *measures
        return cls(
            name, photo, lambda: picture_points(photo.pixels, *measures), photo.cache, key, dpi
        )

    def derived(self, key: Key, compute: Callable[[], Value]) -> Value:
        return self.cache.get((*self.key, *key), compute)

    def has(self, key: Key) -> bool:
        return (*self.key, *key) in self.cache

    @property
    def data(self) -> WeightedPoints:
        return self.derived(("data",), self.make)

    @property
    def filled(self) -> WeightedPoints:
        """The data, if there is any to cluster."""
        if not len((data := self.data).points):
            raise InputError("There are no points yet. Draw some first.")
        return data

    @property
    def picture(self) -> Photo:
        if not self.photo:
            raise InputError("This input is points in a plane. Choose a picture.")
        return self.photo


def named_input(source: Source, cache: Cache, visitor: str) -> LabInput:
    """Everyone shares what is worked out from a named input; drawn points are the visitor's own."""
    name = source.input
    if name == "drawn":
        dots = parse_rows(source.points, 2, "points")
        if len(dots) > MOST_DRAWN:
            raise InputError(f"points: at most {MOST_DRAWN} can be drawn, not {len(dots)}.")
        return LabInput(name, None, partial(plane_points, dots), cache, (visitor, source.points))
    if scatter := POINT_SETS.get(name):

        def make() -> WeightedPoints:
            return plane_points(scatter(np.random.default_rng(source.scene)))

        return LabInput(name, None, make, cache, (("lab", name, source.scene),))
    return LabInput.of_photo(name, _named_photo(name, source.scene, cache), source)


def _named_photo(name: str, scene: int, cache: Cache) -> Photo:
    if name == "scene":
        return Photo(("lab", name, scene), _SCENE, partial(lessons.shapes, _SCENE, scene), cache)
    if name in _LESSONS:
        return Photo(("lab", name), _SCENE, partial(_LESSONS[name], _SCENE), cache)
    if name in TITLES["Samples"]:
        return SAMPLES[name].photo(cache)
    names = ", ".join(name for group in TITLES.values() for name in group)
    raise NotFoundError(f"The lab has no input called {name!r}. It has {names}.")
