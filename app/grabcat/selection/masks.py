"""Masks as compact bytes."""

import numpy as np
from isal import isal_zlib

from grabcat.imaging.pixels import Size
from grabcat.runtime.arrays import Mask


def pack_mask(mask: Mask) -> bytes:
    return isal_zlib.compress(np.packbits(mask).data, 1)


def unpack_mask(packed: bytes | None, size: Size) -> Mask:
    """Undo `pack_mask`. None gives an empty mask."""
    if packed is None:
        return np.zeros(size.shape, bool)
    bits = np.frombuffer(isal_zlib.decompress(packed), np.uint8)
    return np.unpackbits(bits, count=size.pixels).view(bool).reshape(size.shape)


def same_masks(packed: bytes, other: bytes | None) -> bool:
    """Compare the unpacked bits, because another compressor may pack the same mask differently."""
    bits = isal_zlib.decompress(packed)
    return bits == (isal_zlib.decompress(other) if other else bytes(len(bits)))
