"""What the rest of GrabCat asks of the model. Importing this does not import PyTorch."""

import threading
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import Size, has_alpha
from grabcat.imaging.resize import resize_bicubic, resize_smoothly
from grabcat.models.weights import require_weights
from grabcat.runtime.arrays import Floats, Mask, Pixels
from grabcat.runtime.cache import size_of
from grabcat.runtime.cancel import check_cancelled

if TYPE_CHECKING:
    from grabcat.models.encoder import Embedding
    from grabcat.models.network import Network

MASK_SIZE = Size(256, 256)
ENCODING_MEMORY = 200 * 2**20

_INPUT_SIZE = Size(1024, 1024)
_KEY = ("learned encoding",)
# One photo at a time: encoding uses every core, and the other tools need their share.
_turn = threading.Lock()


class Proposals(NamedTuple):
    """The first answers several points together. The other three are what one point may mean."""

    logits: Floats  # (4, 256, 256), over the whole photo whatever its shape; positive is inside
    scores: Floats  # the IoU that the model expects of each


@dataclass(frozen=True)
class Encoding:
    """A photo as the model sees it."""

    network: "Network"
    embedding: "Embedding"
    colours: Pixels  # of each cell of a mask

    @property
    def nbytes(self) -> int:
        return size_of((self.embedding, self.colours))

    @property
    def descriptors(self) -> Floats:
        """(64, 64, 256)."""
        return np.asarray(self.embedding.coarse.float().cpu())

    def propose(self, points: Floats, keeps: Mask, previous: Floats | None = None) -> Proposals:
        """`points` are (n, 2) shares of the width and height; `previous` is a mask of logits."""
        return Proposals(*self.network.decode(self.embedding, points, keeps, previous))


def encode(photo: Photo) -> Encoding:
    return photo.derived(_KEY, lambda: _encode(photo))


def memory_to_encode(photo: Photo) -> int:
    return 0 if photo.has(_KEY) else ENCODING_MEMORY


def _encode(photo: Photo) -> Encoding:
    pixels = resize_bicubic(_opaque(photo.preview), _INPUT_SIZE)
    while not _turn.acquire(timeout=0.05):
        check_cancelled()
    try:
        network = _network(require_weights(photo.models))
        return Encoding(network, network.encode(pixels), resize_smoothly(pixels, MASK_SIZE))
    finally:
        _turn.release()


def _opaque(pixels: Pixels) -> Pixels:
    """On grey, so that colours hidden under transparent pixels count nowhere."""
    if not has_alpha(pixels):
        return pixels
    alpha = pixels[..., 3:] * np.float32(1 / 255)
    return np.asarray(pixels[..., :3] * alpha + 128 * (1 - alpha), np.uint8)


@lru_cache(maxsize=1)
def _network(weights: Path) -> "Network":
    from grabcat.models.network import Network, best_hardware

    return Network(weights, *best_hardware())
