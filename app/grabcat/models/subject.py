"""The subject map, which says where the subject is.

GrabCat's own small network computes it from DINOv2's tokens.
"""

from typing import NamedTuple

from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import Size
from grabcat.imaging.resize import resize_bicubic, resize_smoothly
from grabcat.models.network import load, opaque
from grabcat.models.weights import DINOV2
from grabcat.runtime.arrays import Floats, Pixels
from grabcat.runtime.assets import ModelSource

INPUT_SIZE = Size(448, 448)
MAP_SIZE = Size(256, 256)
MAPPING_MEMORY = 100 * 2**20

_KEY = ("subject map",)


class SubjectMap(NamedTuple):
    """A map of MAP_SIZE that covers the whole picture, whatever the picture's shape."""

    logits: Floats  # positive on the subject
    colours: Pixels  # the picture at MAP_SIZE


def subject_map(photo: Photo) -> SubjectMap:
    return photo.derived(_KEY, lambda: map_of(opaque(photo.preview), photo.models))


def closer_map(photo: Photo, view: tuple[slice, slice]) -> SubjectMap:
    """Map a part of the photo. It is mirrored for the network, to get a second opinion."""
    rows, columns = view

    def compute() -> SubjectMap:
        part = photo.pixels[view]
        part = opaque(resize_smoothly(part, Size.of(part).within(2 * INPUT_SIZE.width)))
        logits, colours = map_of(part[:, ::-1].copy(), photo.models)
        return SubjectMap(logits[:, ::-1].copy(), colours[:, ::-1].copy())

    return photo.derived((*_KEY, rows.start, rows.stop, columns.start, columns.stop), compute)


def memory_to_map(photo: Photo) -> int:
    return 0 if photo.has(_KEY) else MAPPING_MEMORY


def map_of(pixels: Pixels, source: ModelSource) -> SubjectMap:
    [tokens] = load("dinov2", DINOV2, source).look_at(resize_bicubic(pixels, INPUT_SIZE))
    colours = resize_bicubic(pixels, MAP_SIZE)
    [logits] = load("subject_head", None, source)(tokens=tokens, colours=colours)
    return SubjectMap(logits, colours)
