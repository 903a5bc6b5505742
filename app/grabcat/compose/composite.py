"""Putting the selected part of a photo on a background."""

from pathlib import Path

import numpy as np
from PIL import ImageColor

from grabcat.imaging.pixels import Size, in_bands
from grabcat.imaging.read import Picturelike, checked_picture
from grabcat.imaging.resize import cover
from grabcat.matting.alpha import checked_alpha, with_alpha
from grabcat.runtime.arrays import Pixels
from grabcat.runtime.errors import InputError
from grabcat.runtime.kernels import kernel


def composite(
    image: Picturelike, mask: Picturelike, background: Picturelike | None = None
) -> Pixels:
    """Keep what `mask` selects, at the image's size.

    `mask` is (h, w): bool, floats from 0 to 1, or uint8 alpha. `background` is a picture, which is
    scaled and cropped to cover the frame; a colour such as "#fff" or (255, 255, 255); or None,
    which gives the (h, w, 4) cut-out.
    """
    pixels = checked_picture(image)
    cutout = with_alpha(pixels, checked_alpha(mask, pixels.shape[:2]))
    return cutout if background is None else lay_over(cutout, backdrop(background, Size.of(cutout)))


def is_colour(background: Picturelike) -> bool:
    """Whether the background is a colour. Text is a file name if it has a suffix or it exists."""
    if isinstance(background, str):
        return not (Path(background).suffix[1:].isalnum() or Path(background).exists())
    return isinstance(background, tuple | list | np.ndarray) and np.ndim(background) == 1


def backdrop(background: Picturelike | None, size: Size) -> Pixels:
    """Fill `size` with a picture, a colour or (for None) transparency. It may be read-only."""
    if background is None or is_colour(background):
        colour = checked_colour((0, 0, 0, 0) if background is None else background)
        return np.broadcast_to(np.tile(colour, (size.width, 1)), (*size.shape, len(colour)))
    return cover(checked_picture(background, "background"), size)


def lay_over(top: Pixels, under: Pixels) -> Pixels:
    """Apply Porter and Duff's "over" operator (1984). The result has alpha if `under` has."""
    result = np.empty(under.shape, np.uint8)

    def blend_band(rows: slice) -> None:
        result[rows] = under[rows]
        blend_in_place(top[rows], result[rows], 0)

    in_bands(Size.of(top), blend_band)
    return result


@kernel
def blend_in_place(top: Pixels, under: Pixels, left: int) -> None:
    """Blend RGBA `top` over `under`, starting at column `left`. Transparent results are black."""
    see_through = under.shape[2] == 4
    for y in range(top.shape[0]):
        front, back = top[y], under[y, left:]
        for x in range(len(front)):
            alpha = np.uint32(front[x, 3])
            behind = np.uint32(back[x, 3] if see_through else 255) * np.uint32(255 - alpha)
            if alpha == 0 and behind:
                continue
            total = np.uint32(255 * alpha + behind)
            for channel in range(3):
                if behind:
                    mixed = 255 * alpha * front[x, channel] + behind * back[x, channel]
                    back[x, channel] = np.uint32(mixed + total // 2) // total
                else:
                    back[x, channel] = front[x, channel] if alpha else 0
            if see_through:
                back[x, 3] = (total + 127) // 255


def checked_colour(colour: object) -> Pixels:
    try:
        values = np.asarray(ImageColor.getrgb(colour) if isinstance(colour, str) else colour)
        if values.shape in ((3,), (4,)) and (values == values.astype(np.uint8)).all():
            return values.astype(np.uint8)
    except ValueError:
        pass
    raise InputError(f'A colour is like "#ffcc00" or (255, 204, 0), not {colour!r}.')
