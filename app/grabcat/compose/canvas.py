"""The canvas that a user asks for: an exact size such as 1000x800, or a shape such as 4:5."""

import math
import re
from typing import Annotated, NamedTuple

from pydantic import AfterValidator

from grabcat.imaging.pixels import Size
from grabcat.runtime.errors import InputError

ROUND_THE_SUBJECT = "subject"
MOST_CANVAS_PIXELS = 48_000_000

_LONGEST_SIDE = 16_000  # WebP allows little more
_LONGEST_SHAPE = 20
# A canvas given as a shape has at least this longer side. It grows so that the subject is not
# shrunk.
_LEAST_SIDE = 200


class Canvas(NamedTuple):
    frame: Size
    exact: bool  # if False, `frame` gives only the shape and the smallest size

    @classmethod
    def parse(cls, text: str) -> "Canvas":
        if not (match := re.fullmatch(r"([1-9][0-9]{0,8})([x×X:])([1-9][0-9]{0,8})", text)):
            raise InputError(
                f"A canvas is a size such as 1000x800 or a shape such as 4:5, not {text!r}."
            )
        size = Size(int(match[1]), int(match[3]))
        if match[2] != ":":
            if size.pixels > MOST_CANVAS_PIXELS or max(size) > _LONGEST_SIDE:
                raise InputError(
                    f"A canvas has at most {MOST_CANVAS_PIXELS // 10**6} megapixels, and "
                    f"{_LONGEST_SIDE:,} pixels on a side."
                )
            return cls(size, exact=True)
        if max(size) > _LONGEST_SHAPE * min(size):
            raise InputError(f"A canvas's shape is at most {_LONGEST_SHAPE} times as long as wide.")
        shape = Size(*(side // math.gcd(*size) for side in size)).within(2 * _LEAST_SIDE)
        times = math.ceil(_LEAST_SIDE / max(shape))
        return cls(Size(shape.width * times, shape.height * times), exact=False)


def exactly(size: Size) -> str:
    """Write `size` as a canvas such as "1000x800", scaled down if it is over the limits."""
    scale = min(1, math.sqrt(MOST_CANVAS_PIXELS / size.pixels), _LONGEST_SIDE / max(size))
    return "x".join(str(max(1, int(side * scale))) for side in size)


def checked_canvas(text: str) -> str:
    Canvas.parse(text)
    return re.sub("[×X]", "x", text)


CanvasText = Annotated[str, AfterValidator(checked_canvas)]
