"""SAM 2.1 Hiera-Tiny (Ravi et al., 2024), which proposes object masks for clicked points."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import Size
from grabcat.imaging.resize import resize_bicubic, resize_smoothly
from grabcat.models.network import Network, load, opaque
from grabcat.models.weights import SAM
from grabcat.runtime.arrays import Floats, Mask, Pixels
from grabcat.runtime.assets import ModelSource
from grabcat.runtime.cache import size_of

MASK_SIZE = Size(256, 256)
INPUT_SIZE = Size(1024, 1024)
ENCODING_MEMORY = 500 * 2**20

_KEY = ("learned encoding",)


class Proposals(NamedTuple):
    """Four masks. The first is for several points; the others are alternatives for one point."""

    logits: Floats  # (4, 256, 256), over the whole photo whatever its shape; positive is inside
    scores: Floats  # the model's predicted IoU for each mask


@dataclass(frozen=True)
class Encoding:
    """The image encoder's output for one photo. It is computed once and used for every click."""

    decoder: Network
    descriptors: Floats  # (64, 64, 256)
    medium: Floats  # two finer levels, which only the decoder reads
    fine: Floats
    colours: Pixels  # the photo at MASK_SIZE

    @classmethod
    def of(cls, pixels: Pixels, source: ModelSource) -> "Encoding":
        """Run the image encoder. `pixels` must be opaque and of INPUT_SIZE."""
        coarse, medium, fine = load("sam_encoder", SAM, source, gpu=True).look_at(pixels)
        decoder = load("sam_decoder", SAM, source, gpu=True, keeps_memory=True)
        return cls(decoder, coarse, medium, fine, resize_smoothly(pixels, MASK_SIZE))

    @property
    def nbytes(self) -> int:
        return size_of((self.descriptors, self.medium, self.fine, self.colours))

    def propose(self, points: Floats, keeps: Mask, previous: Floats | None = None) -> Proposals:
        """Run the mask decoder.

        `points` are (n, 2) shares of the width and height. `previous` holds an earlier mask's
        logits.
        """
        logits, scores = self.decoder(
            coarse=self.descriptors,
            medium=self.medium,
            fine=self.fine,
            points=points.astype(np.float32),
            keeps=keeps.astype(np.int64),
            previous=np.asarray(np.zeros(MASK_SIZE) if previous is None else previous, np.float32),
            has_previous=np.array([previous is not None], np.float32),
        )
        return Proposals(logits, scores)


def encode(photo: Photo) -> Encoding:
    return photo.derived(
        _KEY, lambda: Encoding.of(resize_bicubic(opaque(photo.preview), INPUT_SIZE), photo.models)
    )


def memory_to_encode(photo: Photo) -> int:
    return 0 if photo.has(_KEY) else ENCODING_MEMORY
