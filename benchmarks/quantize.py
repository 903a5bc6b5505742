"""The palette of `grabcat quantize` beside libimagequant's, from pixels to indices, undithered."""

from functools import partial

import imagequant
import numpy as np
from PIL import Image

from benchmarks.measure import best_time, row, table
from grabcat.imaging.indexed import Indexed
from grabcat.lab.quantize import quantize_best
from grabcat.runtime.wording import duration
from tests.data import DATA

FOLDERS = {"pets": "pets/images", "ECSSD": "subjects/test/images"}


def compare(pixels, k):
    """Our PSNR and seconds, then the peer's. It gets its RGBA bytes made in advance."""
    height, width = pixels.shape[:2]
    rgba = Image.fromarray(pixels).convert("RGBA").tobytes()
    peer = partial(imagequant.quantize_raw_rgba_bytes, rgba, width, height, 0, k)
    own, result = best_time(partial(quantize_best, pixels, k), 3, rest=0)
    theirs, (indices, palette) = best_time(peer, 3, rest=0)
    picture = Indexed(
        np.frombuffer(indices, np.uint8).reshape(height, width),
        np.array(palette, np.uint8).reshape(-1, 4)[:, :3],
    )
    return result.psnr, own, picture.psnr(pixels), theirs


def run():
    headings = "PSNR", "libimagequant's", "least gain", "time", "libimagequant's", "ratio"
    table("Quantising", "photos", "k", *headings)
    for title, folder in FOLDERS.items():
        paths = sorted((DATA / folder).rglob("*.jpg"))[:30]
        photos = [np.asarray(Image.open(path).convert("RGB")) for path in paths]
        quantize_best(photos[0], 16)
        for k in (16, 64, 256):
            results = np.array([compare(pixels, k) for pixels in photos])
            psnr, own, their_psnr, theirs = results.mean(axis=0)
            least = (results[:, 0] - results[:, 2]).min()
            quality = (f"{value:.2f} dB" for value in (psnr, their_psnr, least))
            row(title, k, *quality, duration(own), duration(theirs), f"{theirs / own:.1f}x")
