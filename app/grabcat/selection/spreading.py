"""Deciding how far a click spreads over a photo's superpixels.

Each superpixel gets a gain for being kept. The gain combines four kinds of evidence: whether keep
or exclude clicks are nearer by geodesic distance, the superpixel's appearance, whether it is
selected now, and how near the new click is. A graph cut then balances the gains against the cost of
a border that does not follow an edge. This is geodesic graph cut (Price, Morse and Cohen, 2010),
iterated as in GrabCut (Rother, Kolmogorov and Blake, 2004).
"""

import numpy as np
import scipy  # which loads its slow subpackages only on use

from grabcat.runtime.arrays import Floats, Ints, Mask
from grabcat.runtime.kernels import kernel
from grabcat.segmentation.appearance import AppearanceModel
from grabcat.segmentation.features.place import xy
from grabcat.segmentation.features.subject import subject_odds
from grabcat.segmentation.grid import Grid
from grabcat.selection.graph_cut import graph_cut

_CERTAIN = 1e6
# Weights of the evidence, in log odds.
_NEARER_CLICKS = 1.15
_APPEARANCE = 0.85
_AT_BORDER = 0.85
_SUBJECT_AT_FIRST, _SUBJECT_LATER = 0.55, 0.15
_STAYS_AS_CLICKED, _STAYS_OTHERWISE = 1.05, 0.3
_NEW_CLICK_AT_FIRST, _NEW_CLICK_LATER = 0.8, 1.8
_BORDER_COST = 8.0
_FRAGMENT = 0.1  # a piece is a fragment below this share of the largest piece's area
# The unit of length is the square root of the photo's area.
_EUCLIDEAN_WEIGHT = 2.5
_WIDEST_REACH = 0.16


class Spreader:
    def __init__(self, grid: Grid) -> None:
        self.graph = graph = grid.graph
        self._appearance, self._subject = AppearanceModel.of(grid), 2 * subject_odds(grid) - 1
        unit = np.sqrt(grid.size.pixels)
        self._places = graph.means(xy(grid)) / unit
        self._margins = np.minimum(self._places, np.divide(grid.size, unit) - self._places).min(1)
        # The photo's border acts as a weak exclude click.
        self._from_border = graph.depths**2 @ [1, 0.45] + 0.5
        lengths = graph.borders / graph.borders.mean() if len(graph.borders) else graph.borders
        self._costs = _BORDER_COST * lengths**0.75 * (np.exp(-graph.contrasts / 0.9) + 0.03)

    @property
    def nbytes(self) -> int:
        return self.graph.nbytes

    def guess(self) -> Mask:
        """Return the superpixels of the likely subject, before any click."""
        gains = 1.5 * self._subject - _AT_BORDER * self.graph.sides.any(axis=1)
        chosen = self._cut(gains, np.zeros(self.graph.count))
        if not chosen.any():
            chosen = self._subject >= np.quantile(self._subject, 0.8)
        return chosen & ~self._fragments(chosen)

    def spread(self, selected: Mask, kept: Ints, excluded: Ints, new: Ints, keep: bool) -> Mask:
        """Return the superpixels that change to `keep` after a click or stroke on those in `new`.

        `kept` and `excluded` are the superpixels under earlier clicks. Only an area that is
        connected to `new` changes.
        """
        sign, first = (1 if keep else -1), not selected.any()
        forced = np.zeros(self.graph.count)
        forced[kept], forced[excluded] = _CERTAIN, -_CERTAIN
        forced[new] = sign * _CERTAIN
        alike = selected == keep

        to_keep = self._distances(forced > 0)
        to_exclude = np.minimum(self._distances(forced < 0), self._from_border)
        nearer = (to_exclude - to_keep) / (to_exclude + to_keep + 1e-6) if kept.size or keep else 0
        gains = _NEARER_CLICKS * (nearer - 0.13) - _AT_BORDER * self.graph.sides.any(axis=1)
        pull = sign * self._pull(new, alike)
        if first:
            gains += _SUBJECT_AT_FIRST * self._subject + _NEW_CLICK_AT_FIRST * pull
        else:
            gains += _SUBJECT_LATER * self._subject + _NEW_CLICK_LATER * pull
            gains += sign * np.where(alike, _STAYS_AS_CLICKED, -_STAYS_OTHERWISE)

        wanted = self._cut(gains, forced) == keep
        turning = wanted & ~alike
        turning[new] = True
        turned = self.graph.connected(turning, new)
        if not keep:
            # Also remove the small fragments that this click cuts off. Otherwise each of them would
            # need a click of its own.
            left = selected & ~turned
            loose = self._fragments(left) & ~self.graph.connected(left, kept)
            turned = self.graph.connected(turned | loose, new)
        # Include neighbours that already count as `keep`. They may be only partly so at full size,
        # which would leave thin gaps along the join.
        beside = self.graph.pairs[turned[self.graph.pairs].any(axis=1)]
        turned[beside] |= wanted[beside] & alike[beside]
        return turned

    def _fragments(self, chosen: Mask) -> Mask:
        """Mark the pieces of `chosen` that are much smaller than its largest piece."""
        parts = self.graph.parts(chosen)
        areas = np.bincount(parts, self.graph.areas * chosen)
        return np.asarray(chosen & (areas[parts] < _FRAGMENT * areas.max()))

    def _straight(self, sources: Ints) -> Floats:
        """Each superpixel's Euclidean distance to the nearest of `sources`."""
        squares = np.full(self.graph.count, np.inf)
        xs, ys = np.ascontiguousarray(self._places.T)
        _lower_to_nearest(xs, ys, sources, squares)
        return np.asarray(np.sqrt(squares))

    def _distances(self, sources: Mask) -> Floats:
        if not sources.any():
            return np.full(self.graph.count, _CERTAIN)
        straight = self._straight(np.flatnonzero(sources))
        return self.graph.geodesic(sources) + _EUCLIDEAN_WEIGHT * straight

    def _pull(self, new: Ints, alike: Mask) -> Floats:
        """Return how strongly the new click affects each superpixel.

        People tend to click in the middle of a wrong area. So the click reaches about as far as the
        nearest place that is already right.
        """
        straight = self._straight(new)
        reach = min(straight[alike].min(initial=_WIDEST_REACH), self._margins[new].max() + 0.01)
        geodesic = self.graph.geodesic(straight == 0)
        round_it = np.exp(-((straight / (0.7 * reach + 0.005)) ** 2))
        pull: Floats = round_it + np.exp(-geodesic / 2.7 - straight / (1.8 * reach + 0.005))
        return pull

    def _cut(self, gains: Floats, forced: Floats) -> Mask:
        """Run the graph cut twice, re-estimating the appearance of both sides before each cut."""
        inside = scipy.special.expit(2 * gains + forced)
        for _ in range(2):
            total = gains + _APPEARANCE * self._appearance.log_ratio(inside, 1 - inside)
            total += 0.35 * self.graph.diffuse(total)
            chosen = graph_cut(total + forced, self.graph.pairs, self._costs)
            inside = 0.2 * inside + 0.8 * chosen
        return chosen


@kernel
def _lower_to_nearest(xs: Floats, ys: Floats, sources: Ints, squares: Floats) -> None:
    for source in sources:
        x, y = xs[source], ys[source]
        for index in range(len(xs)):
            square = (xs[index] - x) ** 2 + (ys[index] - y) ** 2
            squares[index] = square if square < squares[index] else squares[index]
