"""The pictures made from a photo's selection and background."""

from typing import Literal

import numpy as np

from grabcat.cutout.scene import Scene, box_round
from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import Size
from grabcat.imaging.resize import resize_nearest, resize_smoothly
from grabcat.runtime.arrays import Pixels
from grabcat.store.backgrounds import find_background
from grabcat.store.images import StoredImage
from grabcat.store.selections import Selection

Export = Literal["composite", "cutout", "mask"]

PREVIEW_SIDE = 1000
# A larger cut-out would push its own photo out of the cache.
_MOST_CACHED_PIXELS = 25_000_000


def export(
    image: StoredImage,
    kind: Export,
    screen: bool = False,
    longest_side: int | None = None,
    crop: bool = False,
) -> Pixels:
    """For a `screen`, it is made quickly from a small copy of the photo."""
    copy_side = min(longest_side or PREVIEW_SIDE, PREVIEW_SIDE) if screen else None
    longest_side = copy_side or longest_side
    if kind == "composite":
        return scene_of(image, copy_side).draw(longest_side, crop)
    if kind == "cutout":
        pixels = cutout_of(image, copy_side)
        alpha = pixels[..., 3]
    else:
        pixels = alpha = Selection.of(image).mask() * np.uint8(255)
    if crop and alpha.any():
        pixels = pixels[box_round(alpha)]
    resize = resize_smoothly if kind == "cutout" else resize_nearest
    size = Size.of(pixels)
    return resize(pixels, size.within(longest_side) if longest_side else size)


def cutout_of(image: StoredImage, side: int | None = None) -> Pixels:
    """RGBA of the photo, or of a copy that is at most `side` long."""
    selection, pixels = Selection.of(image), _pixels(image.photo, side)
    size = Size.of(pixels)

    def cut() -> Pixels:
        return image.finish.cut(pixels, resize_nearest(selection.mask(), size))

    if size.pixels > _MOST_CACHED_PIXELS:
        return cut()
    return image.photo.derived(("cut-out", selection.revision, image.finish.edges, size), cut)


def scene_of(image: StoredImage, side: int | None = None) -> Scene:
    chosen = find_background(image.workspace, image.background)
    background = _pixels(chosen, side) if isinstance(chosen, Photo) else chosen
    return image.finish.stage(_pixels(image.photo, side), cutout_of(image, side), background)


def _pixels(photo: Photo, side: int | None) -> Pixels:
    return photo.resized(photo.size.within(side)) if side else photo.pixels
