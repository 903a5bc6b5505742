"""Smart clicks by the learned model, which proposes objects; a click takes what it touches of one.

The model is shown the selection as it stands and not its own last answer, so its clicks mix freely
with other tools and with undo. Points are (n, 2) arrays of x and y; so are cells, on the model's
coarse mask.
"""

import cv2
import numpy as np

from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import Size, has_alpha
from grabcat.imaging.resize import resize_nearest
from grabcat.models.model import MASK_SIZE, Proposals, encode
from grabcat.runtime.arrays import Floats, Ints, Mask
from grabcat.segmentation.enlarge import enlarge
from grabcat.selection.by_colour import ByColour
from grabcat.selection.hints import Extent

_MOST_POINTS = 24  # of each kind; the model was trained on a handful
_SELECTED_LOGIT = 1.5  # any surer, and the model would not change its mind
_OBEYED_LOGIT = 1.0
_SUREST = 4.0
_INSISTING_SPREAD, _RIM = 2.0, 2  # in cells
# The largest proposal is believed if the model expects this IoU of it, or if its outline is crisp.
_CREDIBLE_SCORE, _CREDIBLE_CRISPNESS = 0.4, 0.9
_RAGGED = 0.8  # crispness
_LARGEST_PART = 0.8  # of the whole


class ByModel:
    def __init__(self, photo: Photo) -> None:
        self._photo, self._encoding = photo, encode(photo)

    def guess(self) -> Mask:
        """The thing at the heart of what colour guesses."""
        depths = _depths(np.pad(ByColour(self._photo).guess(), 1))[1:-1, 1:-1]
        heart = np.array([np.unravel_index(depths.argmax(), depths.shape)[::-1]])
        mask = np.zeros(depths.shape, bool)
        self.spread(mask, heart, True, heart[:0], heart[:0], "auto")
        return mask

    def spread(
        self, mask: Mask, new: Ints, keep: bool, kept: Ints, excluded: Ints, extent: Extent
    ) -> None:
        selected, cells = resize_nearest(mask, MASK_SIZE), self._cells(new)
        opposite = excluded if keep else kept
        # From here on, positive logits are where the click should act.
        if extent == "auto" and len(kept):
            logits = self._corrected(selected, new, keep, kept, excluded)
            logits = logits if keep else -logits - _reluctance(selected, cells)
        else:
            logits = self._thing_at(new, extent, keep)
        logits = _insist(logits, cells)
        if keep:
            within = _touched(logits > 0, self._cells(np.vstack([new, kept])))
        else:
            within = _touched((logits > 0) & selected, cells)
            # Far from all that stays, what is left in the rim would be only slivers.
            logits[within & (_depths(within | ~selected) > 2 * _RIM)] = _OBEYED_LOGIT
        logits = _insist(-_insist(-logits, self._cells(opposite)), cells)
        pixels = self._photo.pixels
        np.copyto(mask, keep, where=self._enlarged(logits, within))
        mask[opposite[:, 1], opposite[:, 0]] = not keep
        mask[new[:, 1], new[:, 0]] = keep
        if has_alpha(pixels):
            mask &= pixels[..., 3] > 0

    def _enlarged(self, logits: Floats, within: Mask) -> Mask:
        """The cells `within` that have positive logits, with their outline on the photo's edges."""
        inside, certainty = logits > 0, np.abs(logits).clip(0, _SUREST).astype(np.float32)
        colours, pixels = self._encoding.colours, self._photo.pixels
        return enlarge(
            inside & within, inside.astype(np.int32), colours, pixels, True, False, certainty
        )

    def _thing_at(self, points: Ints, extent: Extent, keep: bool) -> Floats:
        places = self._places(_thinned(points))
        proposals = self._encoding.propose(places, np.ones(len(places), bool))
        meanings = Proposals(proposals.logits[1:], proposals.scores[1:])
        return np.asarray(meanings.logits[_choose(meanings, extent, keep)])

    def _corrected(
        self, selected: Mask, new: Ints, keep: bool, kept: Ints, excluded: Ints
    ) -> Floats:
        """The selection as the model would have it, given every click."""
        groups = [_thinned(points) for points in (kept, excluded, new)]
        keeps = np.repeat([True, False, keep], [len(group) for group in groups])
        previous = cv2.GaussianBlur(selected * np.float32(2) - 1, (0, 0), 1) * _SELECTED_LOGIT
        proposals = self._encoding.propose(self._places(np.vstack(groups)), keeps, previous)
        # A ragged answer means that the clicks are ambiguous.
        ragged = keep and _crispness(proposals.logits[0]) < _RAGGED
        return np.asarray(proposals.logits[proposals.scores.argmax() if ragged else 0])

    def _places(self, points: Ints) -> Floats:
        return np.asarray((points + 0.5) / self._photo.size)

    def _cells(self, points: Ints) -> Ints:
        return np.asarray(self._places(points) * MASK_SIZE, np.int64)


def _choose(meanings: Proposals, extent: Extent, keep: bool) -> int:
    """The model scores small things highest, but people who keep something mostly mean it whole."""
    logits, scores = meanings
    areas = np.count_nonzero(logits > 0, axis=(1, 2))
    whole = int(areas.argmax())
    if extent == "part":
        is_part = areas < _LARGEST_PART * areas[whole]
        return int(np.where(is_part, scores + 1, scores).argmax())
    crisp = _crispness(logits[whole]) > _CREDIBLE_CRISPNESS
    if extent == "whole" or (keep and (crisp or scores[whole] > _CREDIBLE_SCORE)):
        return whole
    return int(scores.argmax())


def _crispness(logits: Floats) -> float:
    """The share of what may be inside that surely is."""
    return int(np.count_nonzero(logits > 1)) / (int(np.count_nonzero(logits > -1)) or 1)


def _reluctance(selected: Mask, cells: Ints) -> Floats:
    """In logits. A click just inside the outline means a small fix, so the model must be surer the
    further from it that it would remove."""
    reach = 3 * min(_depths(selected)[cells[:, 1], cells[:, 0]].max(), len(selected)) + 2
    return np.asarray(np.minimum(_depths(~_marked(cells, Size.of(selected))) / reach, 3))


def _insist(logits: Floats, cells: Ints) -> Floats:
    """Raise the logits round each cell that the model left out, just enough to take it in."""
    steps = np.arange(len(logits), dtype=np.float32)
    for x, y in cells.tolist():
        if (shortfall := _OBEYED_LOGIT - logits[y, x]) > 0:
            down, across = (np.exp(-(((steps - at) / _INSISTING_SPREAD) ** 2) / 2) for at in (y, x))
            logits = logits + shortfall * np.outer(down, across)
    return logits


def _touched(area: Mask, cells: Ints) -> Mask:
    """The connected parts of `area` at `cells`, and a rim in which to find their outline."""
    marked = _marked(cells, Size.of(area))
    parts = cv2.connectedComponents((area | marked).view(np.uint8))[1]
    touched = np.isin(parts, np.unique(parts[marked]))
    return cv2.dilate(touched.view(np.uint8), np.ones((2 * _RIM + 1,) * 2, np.uint8)) > 0


def _marked(cells: Ints, size: Size) -> Mask:
    marked = np.zeros(size.shape, bool)
    marked[cells[:, 1], cells[:, 0]] = True
    return marked


def _depths(area: Mask) -> Floats:
    return np.asarray(cv2.distanceTransform(area.view(np.uint8), cv2.DIST_L2, 3))


def _thinned(points: Ints) -> Ints:
    return points[:: len(points) // _MOST_POINTS + 1]
