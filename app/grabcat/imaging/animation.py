"""Joining pictures into an animation."""

import io
from collections.abc import Sequence
from typing import IO

from PIL import Image

from grabcat.imaging.read import decode, pixel_count
from grabcat.imaging.write import Encoded
from grabcat.runtime.errors import InputError, TooLargeError
from grabcat.runtime.parallel import parallel_map

MOST_FRAMES = 60
_MOST_PIXELS = 2_000_000  # in each frame
MEMORY = 2 * MOST_FRAMES * _MOST_PIXELS
_LAST_FRAME_MS = 2500  # time to see the result before it starts again


def animated_gif(files: Sequence[IO[bytes]], milliseconds: int) -> Encoded:
    if len(files) > MOST_FRAMES or max(map(pixel_count, files)) > _MOST_PIXELS:
        raise TooLargeError(f"An animation has at most {MOST_FRAMES} frames of 2 megapixels.")

    def indexed(file: IO[bytes]) -> Image.Image:
        picture = Image.fromarray(decode(file).pixels[..., :3])
        return picture.quantize(256, Image.Quantize.FASTOCTREE)

    first, *rest = parallel_map(indexed, files)
    if any(frame.size != first.size for frame in rest):
        raise InputError("The frames differ in size. Keep the window as it is while saving.")
    durations = [milliseconds] * len(rest) + [_LAST_FRAME_MS]
    timing = durations if rest else _LAST_FRAME_MS
    first.save(
        file := io.BytesIO(), "GIF", save_all=True, append_images=rest, duration=timing, loop=0
    )
    return Encoded(file.getvalue(), "image/gif")
