"""Smart clicks with the learned model, SAM.

The model proposes a mask, and a click changes the connected part of that mask which it touches. The
model is given the current selection, not its own last answer. So its clicks can be mixed freely
with other tools and with undo.

Points are (n, 2) arrays of x and y in the photo. Cells are the same, but on the model's coarse
mask.
"""

import cv2
import numpy as np

from grabcat.imaging.distances import depth_inside
from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import Size, has_alpha
from grabcat.imaging.resize import resize_nearest
from grabcat.models.sam import MASK_SIZE, Proposals, encode
from grabcat.models.subject import subject_map
from grabcat.models.weights import ModelError
from grabcat.runtime.arrays import Floats, Ints, Mask
from grabcat.selection.hints import Extent
from grabcat.selection.outlining import outlined, stability

_MOST_POINTS = 24  # of each kind, because the model was trained with only a few points
_SELECTED_LOGIT = 1.5  # with a larger logit, the model would never change the selection
_OBEYED_LOGIT = 1.0
_INSISTING_SPREAD, _RIM = 2.0, 2  # in cells
# The largest proposal is accepted if its predicted IoU or its stability is above these.
_CREDIBLE_SCORE, _CREDIBLE_STABILITY = 0.4, 0.9
# The subject map's logits are clipped to these limits, then added to SAM's with these weights.
_SUREST_MAP, _SUREST_PROMPT, _SUREST_VOTE = 10, 3, 6
_MAP_IN_CHOOSING, _MAP_IN_CORRECTING = 0.7, 0.5
_AGREEING_IOU = 0.5
_OVERRULED_LOGIT = 4
_RAGGED = 0.8  # a mask with a lower stability than this has a ragged outline
_LARGEST_PART = 0.8  # a part covers less than this share of the whole object


class ByModel:
    def __init__(self, photo: Photo) -> None:
        self._photo, self._encoding = photo, encode(photo)
        try:
            self._subject: Floats | None = subject_map(photo).logits
        except ModelError:  # clicks do nearly as well without it
            self._subject = None

    def spread(
        self, mask: Mask, new: Ints, keep: bool, kept: Ints, excluded: Ints, extent: Extent
    ) -> None:
        selected, cells = resize_nearest(mask, MASK_SIZE), self._cells(new)
        opposite = excluded if keep else kept
        # Below, a positive logit means that the click should change the cell, to keep or exclude.
        if extent == "auto" and not len(kept):
            kept = self._heart_of(selected, cells)
        if extent == "auto" and len(kept):
            logits = self._corrected(selected, new, keep, kept, excluded)
            logits = logits if keep else -logits - _reluctance(selected, cells)
            logits = logits + self._support(cells, keep)
        else:
            logits = self._thing_at(new, extent, keep)
        logits = _insist(logits, cells)
        if keep:
            within = _touched(logits > 0, self._cells(np.vstack([new, kept])))
        else:
            within = _touched((logits > 0) & selected, cells)
            # Far from what stays selected, remove the rim too. It would only leave thin slivers.
            logits[within & (depth_inside(within | ~selected) > 2 * _RIM)] = _OBEYED_LOGIT
        logits = _insist(-_insist(-logits, self._cells(opposite)), cells)
        pixels = self._photo.pixels
        np.copyto(mask, keep, where=outlined(logits, self._encoding.colours, pixels, within))
        mask[opposite[:, 1], opposite[:, 0]] = not keep
        mask[new[:, 1], new[:, 0]] = keep
        if has_alpha(pixels):
            mask &= pixels[..., 3] > 0

    def _thing_at(self, points: Ints, extent: Extent, keep: bool) -> Floats:
        places = self._places(_thinned(points))
        keeps = np.ones(len(places), bool)
        proposals = self._encoding.propose(places, keeps)
        meanings = Proposals(proposals.logits[1:], proposals.scores[1:])
        if keep and extent == "auto" and (subject := self._subject_at(points)) is not None:
            # A click on the subject probably means the proposal that best matches the subject map.
            prompt = subject.clip(-_SUREST_PROMPT, _SUREST_PROMPT)
            choices = [*meanings.logits, *self._encoding.propose(places, keeps, prompt).logits]
            ious = [_iou(logits > 0, subject > 0) for logits in choices]
            if max(ious) > _AGREEING_IOU:
                vote = _MAP_IN_CHOOSING * subject.clip(-_SUREST_VOTE, _SUREST_VOTE)
                return np.asarray(choices[np.argmax(ious)] + vote)
        return np.asarray(meanings.logits[_choose(meanings, extent, keep)])

    def _subject_at(self, points: Ints) -> Floats | None:
        """Return the map's logits with only the clicked pieces positive.

        Return None if there is no map, or if any of the points is not on the subject.
        """
        cells = self._cells(points)
        if self._subject is None or (self._subject[cells[:, 1], cells[:, 0]] <= 0).any():
            return None
        return np.where(_touched(self._subject > 0, cells), self._subject, -np.abs(self._subject))

    def _heart_of(self, selected: Mask, cells: Ints) -> Ints:
        """Return a point deep inside the selection and far from `cells`, if anything is selected.

        The model needs a keep click to know which object is meant. A selection that came from the
        guess or from another tool has no such click, so this point is used instead.
        """
        depths = depth_inside(np.pad(selected, 1))[1:-1, 1:-1]
        depths *= np.sqrt(depth_inside(~_marked(cells, MASK_SIZE)))
        y, x = np.unravel_index(depths.argmax(), depths.shape)
        point = (np.array([[x, y]]) + 0.5) / MASK_SIZE * self._photo.size
        return np.asarray(point[: int(depths.any())], np.int64)

    def _corrected(
        self, selected: Mask, new: Ints, keep: bool, kept: Ints, excluded: Ints
    ) -> Floats:
        """Return the model's logits for the new selection, given the old one and all the clicks."""
        groups = [_thinned(points) for points in (kept, excluded, new)]
        keeps = np.repeat([True, False, keep], [len(group) for group in groups])
        previous = cv2.GaussianBlur(selected * np.float32(2) - 1, (0, 0), 1) * _SELECTED_LOGIT
        proposals = self._encoding.propose(self._places(np.vstack(groups)), keeps, previous)
        # A ragged outline means that the clicks are ambiguous, so use the best-scoring proposal.
        ragged = keep and stability(proposals.logits[0], 1) < _RAGGED
        return np.asarray(proposals.logits[proposals.scores.argmax() if ragged else 0])

    def _support(self, cells: Ints, keep: bool) -> Floats | float:
        """Return the logits that the subject map adds in favour of the click's change.

        If the map disagrees with the click, it can only resist the change. It does so in the cells
        where it disagrees even more strongly than at the click.
        """
        if self._subject is None:
            return 0
        favour = (self._subject if keep else -self._subject).clip(-_SUREST_MAP, _SUREST_MAP)
        at_click = favour[cells[:, 1], cells[:, 0]].min()
        if at_click < -_OVERRULED_LOGIT:  # the user does not mean the map's subject
            return 0
        return np.asarray(
            _MAP_IN_CORRECTING * (favour if at_click > 0 else np.minimum(favour - at_click, 0))
        )

    def _places(self, points: Ints) -> Floats:
        return np.asarray((points + 0.5) / self._photo.size)

    def _cells(self, points: Ints) -> Ints:
        return np.asarray(self._places(points) * MASK_SIZE, np.int64)


def _choose(meanings: Proposals, extent: Extent, keep: bool) -> int:
    """Return the index of the proposal that the click most likely means.

    The model gives small objects the highest scores, but a keep click usually means the whole
    object.
    """
    logits, scores = meanings
    areas = np.count_nonzero(logits > 0, axis=(1, 2))
    whole = int(areas.argmax())
    if extent == "part":
        is_part = areas < _LARGEST_PART * areas[whole]
        return int(np.where(is_part, scores + 1, scores).argmax())
    crisp = stability(logits[whole], 1) > _CREDIBLE_STABILITY
    if extent == "whole" or (keep and (crisp or scores[whole] > _CREDIBLE_SCORE)):
        return whole
    return int(scores.argmax())


def _iou(one: Mask, other: Mask) -> float:
    return int(np.count_nonzero(one & other)) / (int(np.count_nonzero(one | other)) or 1)


def _reluctance(selected: Mask, cells: Ints) -> Floats:
    """Return a penalty in logits for removing a cell, which grows with its distance from the click.

    It grows faster for a click just inside the outline, because such a click means a small fix.
    """
    reach = 3 * min(depth_inside(selected)[cells[:, 1], cells[:, 0]].max(), len(selected)) + 2
    return np.asarray(np.minimum(depth_inside(~_marked(cells, Size.of(selected))) / reach, 3))


def _insist(logits: Floats, cells: Ints) -> Floats:
    """Raise the logits around each of `cells` that the model left out, so that it is included."""
    steps = np.arange(len(logits), dtype=np.float32)
    for x, y in cells.tolist():
        if (shortfall := _OBEYED_LOGIT - logits[y, x]) > 0:
            down, across = (np.exp(-(((steps - at) / _INSISTING_SPREAD) ** 2) / 2) for at in (y, x))
            logits = logits + shortfall * np.outer(down, across)
    return logits


def _touched(area: Mask, cells: Ints) -> Mask:
    """Return the connected parts of `area` at `cells`, plus a rim for finding their outline."""
    marked = _marked(cells, Size.of(area))
    parts = cv2.connectedComponents((area | marked).view(np.uint8))[1]
    touched = np.isin(parts, np.unique(parts[marked]))
    return cv2.dilate(touched.view(np.uint8), np.ones((2 * _RIM + 1,) * 2, np.uint8)) > 0


def _marked(cells: Ints, size: Size) -> Mask:
    marked = np.zeros(size.shape, bool)
    marked[cells[:, 1], cells[:, 0]] = True
    return marked


def _thinned(points: Ints) -> Ints:
    return points[:: len(points) // _MOST_POINTS + 1]
