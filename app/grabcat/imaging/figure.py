"""Laying captioned pictures out on one sheet."""

import math
import textwrap
from collections.abc import Mapping

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from grabcat.imaging.pixels import Size
from grabcat.imaging.write import Picture, as_image
from grabcat.runtime.arrays import Pixels

_SHEET_SIDE = 2400
_LEAST_CELL = 110  # wide enough for a caption


def sheet_tile(size: Size, count: int) -> Size:
    """Return the size at which `count` pictures of this shape fit on one sheet."""
    columns = _columns(size, count)
    scale = _SHEET_SIDE / max(columns * size.width, math.ceil(count / columns) * size.height)
    return size.within(max(1, round(max(size) * scale)))


def contact_sheet(captioned: Mapping[str, Picture], legend: str) -> Pixels:
    """Lay out pictures of one size on white, with captions under them and the legend last."""
    pictures = {caption: as_image(picture) for caption, picture in captioned.items()}
    tile = Size(*next(iter(pictures.values())).size)
    columns = _columns(tile, len(pictures))
    width = max(tile.width, _LEAST_CELL)
    gap = max(8, width * columns // 110)
    font = ImageFont.load_default(min(2 * gap, width // 8))
    cell = Size(width + gap, tile.height + 4 * gap)
    rows = math.ceil(len(pictures) / columns)
    sheet = Image.new("RGB", (columns * cell.width + gap, rows * cell.height + gap), "white")
    squares = np.add.outer(np.arange(tile.height) // gap, np.arange(tile.width) // gap) % 2
    chequer = Image.fromarray((240 - 16 * squares).astype(np.uint8))
    for index, (caption, picture) in enumerate(pictures.items()):
        left = gap + index % columns * cell.width + (width - tile.width) // 2
        top = gap + index // columns * cell.height
        sheet.paste(chequer, (left, top))
        sheet.paste(picture, (left, top), picture if picture.mode == "RGBA" else None)
        under = left + tile.width // 2, top + tile.height + 2 * gap
        ImageDraw.Draw(sheet).text(under, caption, "#222", font, anchor="mm")
    return np.vstack([np.asarray(sheet), _legend(legend, sheet.width)])


def _legend(text: str, width: int) -> Pixels:
    size = max(10, width // 70)
    # Pillow's default font has no ×. Its letters are on average under 0.6 of the font size wide.
    plain = text.replace("×", "x").replace(" = ", "=")
    lines = textwrap.wrap(plain, int(width / size / 0.6), break_on_hyphens=False)
    strip = Image.new("RGB", (width, size * (3 * len(lines) + 2) // 2), "white")
    pen, font = ImageDraw.Draw(strip), ImageFont.load_default(size)
    for index, line in enumerate(lines):
        middle = width // 2, size * (3 * index + 2) // 2
        pen.text(middle, line, "#555", font, anchor="mm")
    return np.asarray(strip)


def _columns(tile: Size, count: int) -> int:
    """Choose the number of columns that gives the sheet about a screen's shape, with few gaps."""
    rows = round(math.sqrt(count * tile.width / tile.height / 1.6))
    return math.ceil(count / min(max(rows, 1), math.ceil(count / 2)))
