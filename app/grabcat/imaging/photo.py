"""A picture together with a cache of the values computed from it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from grabcat.imaging.pixels import Size
from grabcat.imaging.resize import resize_smoothly
from grabcat.runtime.arrays import Pixels
from grabcat.runtime.assets import USUAL_MODELS, ModelSource
from grabcat.runtime.cache import Cache, Key, Value

SCREEN_SIDE = 1440
DECODING_BYTES = 11  # for each pixel: Pillow's copy and ours
FULL_SIZE_BYTES = 14  # for each pixel: its label, an output picture and that picture's encoded file


@dataclass(frozen=True)
class Photo:
    name: Hashable  # names the photo in a cache that it shares with others
    size: Size
    load: Callable[[], Pixels]
    cache: Cache
    models: ModelSource = USUAL_MODELS  # where to find the networks' weights
    loading_bytes: int = DECODING_BYTES  # for each pixel

    @classmethod
    def of(cls, pixels: Pixels, models: ModelSource = USUAL_MODELS) -> "Photo":
        """Make a photo that has its own cache."""
        return cls(None, Size.of(pixels), lambda: pixels, Cache(), models)

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the pixels without the cache."""
        return Photo.of, (self.pixels, self.models)

    def derived(self, key: Key, compute: Callable[[], Value]) -> Value:
        return self.cache.get((self.name, *key), compute)

    def remember(self, pixels: Pixels, preview: Pixels) -> None:
        """Put the pixels and the preview in the cache, when the caller has them already."""
        self.cache.put((self.name, "pixels"), pixels)
        if preview is not pixels:
            self.cache.put((self.name, "resized", Size.of(preview)), preview)

    def has(self, key: Key) -> bool:
        return (self.name, *key) in self.cache

    def memory(self, per_pixel: int = 0) -> int:
        """Estimate the peak memory for work that takes `per_pixel` bytes for each pixel.

        If the photo is not decoded yet and decoding takes more, return that instead.
        """
        return self.size.pixels * max(per_pixel, 0 if self.has(("pixels",)) else self.loading_bytes)

    @property
    def pixels(self) -> Pixels:
        return self.derived(("pixels",), self.load)

    @property
    def preview(self) -> Pixels:
        """The photo, shrunk if need be to fit a screen."""
        return self.resized(self.size.within(SCREEN_SIDE))

    @property
    def screen_size(self) -> Size:
        """The preview's size, or a whole multiple of a small photo's so that outlines are thin."""
        width, height = self.size.within(SCREEN_SIDE)
        zoom = SCREEN_SIDE // max(width, height)
        return Size(width * zoom, height * zoom)

    @property
    def screen(self) -> Pixels:
        return self.resized(self.screen_size)

    def resized(self, size: Size) -> Pixels:
        if size == self.size:
            return self.pixels
        preview = self.size.within(SCREEN_SIDE)
        from_preview = size.width < preview.width and size.height < preview.height
        return self.derived(
            ("resized", size),
            lambda: resize_smoothly(self.preview if from_preview else self.pixels, size),
        )
