"""Tiny datasets whose scores can be worked out by hand."""

import io
import zipfile

import numpy as np

from tests.pictures import RED, noise, squares, to_bytes, where


def red_mask():
    """Of the squares: 800 of 5,400 pixels."""
    return where(squares(), RED)


def tiny_dataset():
    """Two photos of the squares. In the second the truth is only one of the two red squares."""
    left = red_mask() & (np.arange(90) < 45)
    return {
        "imgs/Both.png": to_bytes(squares()),
        "gt/both.png": to_bytes(red_mask()),
        "imgs/left.png": to_bytes(squares()),
        "gt/left.png": to_bytes(left),
    }


# Colour cannot tell the red squares apart, so in the second photo both are taken.
TINY_ACCURACY, TINY_IOU = (1 + 5000 / 5400) / 2, (1 + 0.5) / 2
TINY_BASELINE = (4600 + 5000) / 5400 / 2


def damaged_inside():
    """A photo whose header and ending read, but not its pixels, with its mask."""
    content = bytearray(to_bytes(noise(60, 90)))
    content[content.index(b"IDAT") + 4] = 0
    return {"imgs/bad.png": bytes(content), "gt/bad.png": to_bytes(red_mask())}


def zipped(contents, compression=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive:
        for name, content in contents.items():
            archive.writestr(zipfile.ZipInfo(name), content, compression)
    return file.getvalue()


def as_files(contents):
    return {name: (lambda content=content: content) for name, content in contents.items()}
