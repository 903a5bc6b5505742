"""The second stage of matting: a small network that corrects the first stage's mistakes.

It can tell fur from a sharp edge, and a hair from the background's texture. Colour alone cannot do
that. Its weights come with GrabCat.
"""

from itertools import product

import cv2
import numpy as np

from grabcat.matting.rough_matte import RoughMatte
from grabcat.models.network import load
from grabcat.runtime.arrays import Array, Floats, Mask
from grabcat.runtime.assets import USUAL_MODELS

_TILE, _OVERLAP = 320, 24
_FAINTEST = 0.04
_STRIDE = 8  # of the network's coarsest level


def clues_of(colours: Floats, mask: Mask, refined: Mask, rough: RoughMatte) -> list[Array]:
    """Return the network's input channels, each from 0 to 1."""
    return [rough.alpha, rough.seen, mask, rough.trust, refined, *colours.transpose(2, 0, 1)]


def corrected(colours: Floats, mask: Mask, refined: Mask, rough: RoughMatte) -> Floats:
    network, alpha = load("edge_corrector", None, USUAL_MODELS), mask.astype(np.float32)
    clues = clues_of(colours, mask, refined, rough)
    # Where all the inputs agree, the network could only add noise, so the mask is kept there.
    open_to_doubt = rough.band & (
        (rough.alpha != mask) | (rough.seen != mask) | (rough.trust < 0.5)
    )
    for top, left in product(*(range(0, length, _TILE) for length in mask.shape)):
        band = open_to_doubt[top : top + _TILE, left : left + _TILE]
        x, y, width, height = cv2.boundingRect(np.ascontiguousarray(band).view(np.uint8))
        if not width:
            continue
        top, left = top + y, left + x
        above, before = min(top, _OVERLAP), min(left, _OVERLAP)
        view = np.s_[top - above : top + height + _OVERLAP, left - before : left + width + _OVERLAP]
        shown = np.stack([plane[view] for plane in clues], dtype=np.float32)
        shown = np.pad(shown, [(0, 0), *((0, -n % _STRIDE) for n in shown.shape[1:])], "edge")
        [answer] = network(clues=shown[None])
        core = np.s_[top : top + height, left : left + width]
        found = answer[0, 0, above : above + height, before : before + width]
        np.copyto(alpha[core], found.clip(0, 1), where=open_to_doubt[core])
    return _without_strays(alpha, mask | refined)


def _without_strays(alpha: Floats, roots: Mask) -> Floats:
    """Clear the pieces of alpha that do not touch `roots`, since hair grows from the subject."""
    joined = cv2.dilate((alpha > _FAINTEST).view(np.uint8), np.ones((3, 3), np.uint8))
    count, numbers = cv2.connectedComponents(joined)
    pieces, rooted = np.asarray(numbers, np.int32), np.zeros(count, bool)
    rooted[pieces[roots]] = True
    rooted[0] = False
    return np.asarray(alpha * rooted[pieces])
