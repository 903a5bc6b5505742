"""One strip of colours, saved under each way of declaring a colour space."""

import struct

import numpy as np
from PIL import PngImagePlugin

from tests.pictures import to_bytes

GREYS = [(level,) * 3 for level in (10, 32, 64, 100, 128, 148, 170, 191, 220, 255)]
COLOURS = np.uint8([[*GREYS, (150, 100, 70), (200, 80, 60), (60, 140, 90)]])
STRIP = COLOURS.repeat(16, 0).repeat(16, 1)
ADOBE = struct.pack(">8I", 31270, 32900, 64000, 33000, 21000, 71000, 15000, 6000)
PROPHOTO = struct.pack(">8I", 34570, 35850, 73470, 26530, 15960, 84040, 3660, 10)
CODES = [
    (12, 13),
    (1, 1),
    (9, 14),
    (1, 4),
    (1, 8),
    (2, 2),
    (12, 2),
    (11, 17),
    (6, 6),
    (9, 16),
    (9, 18),
]


def png(**chunks):
    info = PngImagePlugin.PngInfo()
    for name, content in chunks.items():
        info.add(name.encode(), struct.pack(">I", content) if name == "gAMA" else content)
    return to_bytes(STRIP, pnginfo=info)


def avif(primaries, transfer):
    before, box, after = to_bytes(STRIP, "AVIF", quality=100, subsampling="4:4:4").partition(
        b"colrnclx"
    )
    return before + box + struct.pack(">2H", primaries, transfer) + after[4:]


def middles(pixels):
    return pixels[8, 8::16, :3].astype(int)


def files():
    return {
        "linear": png(gAMA=100_000),
        "gamma 1.8": png(gAMA=55_556),
        "gamma near 2.2": png(gAMA=47_000),
        "primaries alone": png(cHRM=ADOBE),
        "Adobe RGB": png(cHRM=ADOBE, gAMA=45_455),
        "ProPhoto": png(cHRM=PROPHOTO, gAMA=55_556),
        "sRGB before gamma": png(sRGB=b"\0", gAMA=100_000),
        "narrow range": png(cICP=bytes([12, 13, 0, 0])),
        **{f"PNG {codes}": png(cICP=bytes([*codes, 0, 1])) for codes in CODES},
        **{f"AVIF {codes}": avif(*codes) for codes in CODES},
    }
