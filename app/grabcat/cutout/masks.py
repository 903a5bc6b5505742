"""Masks as compact bytes."""

import zlib

import numpy as np

from grabcat.imaging.pixels import Size
from grabcat.runtime.arrays import Mask


def pack_mask(mask: Mask) -> bytes:
    return zlib.compress(np.packbits(mask).data, 1)


def unpack_mask(packed: bytes, size: Size) -> Mask:
    bits = np.frombuffer(zlib.decompress(packed), np.uint8)
    return np.unpackbits(bits, count=size.pixels).view(bool).reshape(size.shape)
