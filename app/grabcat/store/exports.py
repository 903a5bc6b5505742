"""The pictures made from a photo's selection and background."""

from typing import Literal

from PIL import Image

from grabcat.cutout.composite import composite
from grabcat.imaging.photo import Photo
from grabcat.imaging.resize import resize_nearest
from grabcat.store.backgrounds import find_background
from grabcat.store.images import StoredImage
from grabcat.store.selections import Selection

Export = Literal["composite", "cutout", "mask"]


def export(image: StoredImage, kind: Export, screen: bool = False) -> Image.Image:
    photo, mask = image.photo, Selection.of(image).mask()
    if screen:
        mask = resize_nearest(mask, photo.screen_size)
    if kind == "mask":
        return Image.fromarray(mask).convert("L")
    chosen = find_background(image.workspace, image.background) if kind == "composite" else None
    background = (
        (chosen.preview if screen else chosen.pixels) if isinstance(chosen, Photo) else chosen
    )
    return Image.fromarray(composite(photo.screen if screen else photo.pixels, mask, background))
