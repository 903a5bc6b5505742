"""The pictures that come with GrabCat: photos to try and backgrounds."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import Size
from grabcat.imaging.read import read_image
from grabcat.runtime.arrays import Pixels
from grabcat.runtime.assets import ASSETS
from grabcat.runtime.cache import Cache
from grabcat.runtime.errors import NotFoundError
from grabcat.samples import backdrops, labelled

_SCENE = Size(1200, 800)
_BACKDROP = Size(1800, 1200)
_THUMBNAIL = Size(480, 320)
_PAINTING_BYTES = 40  # for each pixel; the canvas holds floats


@dataclass(frozen=True)
class Sample:
    name: str
    title: str
    credit: str
    size: Size
    draw: Callable[[Size], Pixels]  # a photo ignores the size that is asked for

    def photo(self, cache: Cache) -> Photo:
        return Photo(
            ("sample", self.name),
            self.size,
            partial(self.draw, self.size),
            cache,
            loading_bytes=_PAINTING_BYTES,
        )

    def small(self) -> Pixels:
        return self.draw(_THUMBNAIL)


def _photo(file: str, title: str, credit: str, size: Size) -> Sample:
    path = ASSETS / "data" / "samples" / file
    return Sample(path.stem, title, credit, size, lambda _: read_image(path))


def _scene(name: str, title: str, draw: Callable[[Size], labelled.LabelledPicture]) -> Sample:
    return Sample(name, title, "Generated", _SCENE, lambda size: draw(size).pixels)


PHOTOS = [
    _scene("ginger", "Ginger cat", labelled.sitting_cat),
    _photo("coffee.png", "Coffee", "Rachel Michetti, CC0", Size(600, 400)),
    _photo("cat.png", "Chelsea", "Stefan van der Walt, CC0", Size(451, 300)),
    _photo("rocket.jpg", "Rocket", "SpaceX, public domain", Size(640, 427)),
    _scene("balloons", "Balloons", labelled.balloons),
]
BACKGROUNDS = [
    Sample(draw.__name__, draw.__name__.capitalize(), "Generated", _BACKDROP, draw)
    for draw in (backdrops.beach, backdrops.meadow, backdrops.sunset, backdrops.studio)
]
SAMPLES = {sample.name: sample for sample in PHOTOS + BACKGROUNDS}


def find_sample(name: str) -> Sample:
    if name not in SAMPLES:
        raise NotFoundError(f"No sample is called {name!r}. Use {', '.join(SAMPLES)}.")
    return SAMPLES[name]
