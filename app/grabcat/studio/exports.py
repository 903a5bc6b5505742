"""The pictures made from a photo: views of its segments, its mask, its cut-out, its composite."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from grabcat.compose.placing import Bounds
from grabcat.compose.scene import Scene, box_round
from grabcat.imaging.photo import SCREEN_SIDE, Photo
from grabcat.imaging.pixels import Size
from grabcat.imaging.resize import resize_nearest, resize_smoothly
from grabcat.imaging.write import Encoded, encode_for_screen
from grabcat.matting.matte import memory_to_matte
from grabcat.runtime.arrays import Pixels
from grabcat.runtime.errors import InputError
from grabcat.segmentation.pipeline import segment_photo
from grabcat.segmentation.settings import Settings
from grabcat.segmentation.views import render
from grabcat.selection.masks import unpack_mask
from grabcat.store.images import StoredImage
from grabcat.store.selections import StoredSelection, selection_revision
from grabcat.studio.library import Library
from grabcat.studio.selecting import Selection

Export = Literal["composite", "cutout", "mask"]

PREVIEW_SIDE = 1000
CANVAS_BYTES = 12  # for each pixel: the canvas, the background under it, and the file
_MASK_BYTES = 4
# A larger cut-out would push its own photo out of the cache.
_MOST_CACHED_PIXELS = 25_000_000


class Cutout(NamedTuple):
    pixels: Pixels  # RGBA
    subject: Bounds


def screen_view(photo: Photo, settings: Settings, view: str, segment: int = 0) -> Encoded:
    def draw() -> Encoded:
        return encode_for_screen(render(segment_photo(photo, settings), view, segment, screen=True))

    return photo.derived(("view", settings, view, segment), draw)


def export(
    library: Library,
    image: StoredImage,
    kind: Export,
    screen: bool = False,
    longest_side: int | None = None,
    crop: bool = False,
) -> Pixels:
    """Draw the picture to export. With `screen`, a small copy of the photo is used for speed."""
    copy_side = min(longest_side or PREVIEW_SIDE, SCREEN_SIDE) if screen else None
    longest_side = copy_side or longest_side
    if kind == "composite":
        return scene_of(library, image, copy_side).draw(longest_side, crop)
    if kind == "cutout":
        pixels = cutout_of(library, image, copy_side).pixels
        alpha = pixels[..., 3]
    else:
        pixels = alpha = unpack_mask(StoredSelection.of(image).packed, image.size) * np.uint8(255)
    if crop and alpha.any():
        pixels = pixels[box_round(alpha)]
    return _shrunk(pixels, kind, longest_side) if longest_side else pixels


def export_detail(
    library: Library, image: StoredImage, kind: Export, part: Sequence[float]
) -> Pixels:
    """Crop the full-size export to `part`, and shrink it to fit a screen.

    `part` is (left, top, right, bottom), as fractions of the export's size.
    """
    pixels = export(library, image, kind)
    left, top, right, bottom = np.rint(np.multiply(part, 2 * Size.of(pixels))).astype(int)
    if left >= right or top >= bottom:
        raise InputError("The part has no pixels. Give left, top, right and bottom, in that order.")
    return _shrunk(np.ascontiguousarray(pixels[top:bottom, left:right]), kind, SCREEN_SIDE)


def _shrunk(pixels: Pixels, kind: Export, longest_side: int) -> Pixels:
    resize = resize_nearest if kind == "mask" else resize_smoothly
    return resize(pixels, Size.of(pixels).within(longest_side))


def memory_to_export(
    library: Library, image: StoredImage, kind: Export, screen: bool = False
) -> int:
    if kind == "mask":
        return _MASK_BYTES * image.size.pixels
    size = image.size.within(SCREEN_SIDE) if screen else image.size
    memory = max(library.photo(image).memory(_MASK_BYTES), memory_to_matte(size))
    if kind == "cutout":
        return memory
    background = library.background(image.background)
    picture = background if isinstance(background, Photo) else None
    if not screen:
        size = image.finish.largest(size, picture.size if picture else None)
    return memory + (picture.memory() if picture else 0) + CANVAS_BYTES * size.pixels


def cutout_of(library: Library, image: StoredImage, side: int | None = None) -> Cutout:
    """Cut out the selection. With `side`, the photo is first shrunk to that longest side."""
    revision, photo = selection_revision(image), library.photo(image)
    pixels = _pixels(photo, side)
    size = Size.of(pixels)

    def cut() -> Cutout:
        selection = Selection.of(library, image)
        history, mask = selection.history, selection.mask
        brushed, refined = (
            None if marks is None else resize_nearest(marks, size)
            for marks in (history.brushed(mask), history.refined(mask))
        )
        rgba = image.finish.cut(pixels, resize_nearest(mask, size), brushed, refined)
        return Cutout(rgba, Bounds.of(mask))

    if size.pixels > _MOST_CACHED_PIXELS:
        return cut()
    return photo.derived(("cut-out", revision, image.finish.edges, size), cut)


def scene_of(library: Library, image: StoredImage, side: int | None = None) -> Scene:
    chosen = library.background(image.background)
    background = _pixels(chosen, side) if isinstance(chosen, Photo) else chosen
    pixels = _pixels(library.photo(image), side)
    return image.finish.stage(pixels, *cutout_of(library, image, side), background)


def _pixels(photo: Photo, side: int | None) -> Pixels:
    return photo.resized(photo.size.within(side)) if side else photo.pixels
