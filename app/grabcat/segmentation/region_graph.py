"""The graph of neighbouring superpixels. Each edge holds the colour contrast between its two."""

import numpy as np
import scipy  # which loads its slow subpackages only on use

from grabcat.runtime.arrays import Array, Floats, Ints, Mask
from grabcat.segmentation.banded import factor_in_place, solve_in_place
from grabcat.segmentation.regions import look_up, region_means, touching_pairs

_FREE_CONTRAST = 0.3  # contrasts up to this quantile add almost nothing to a path's length
_CONDUCTANCE_SCALE = 0.38  # diffusion across an edge is exp(-contrast / this)
_FIDELITY = 0.01  # lets values spread about ten regions over a plain surface


class RegionGraph:
    def __init__(self, regions: Ints, lab: Floats) -> None:
        self.regions = regions
        self.count = int(regions.max()) + 1
        self.colours, self.areas = region_means(lab, regions, self.count)
        self.pairs, self.borders = touching_pairs(regions)
        self.sides = self._find_sides()  # (count, 4): touches the top, left, right, bottom
        self.contrasts = self._measure_contrasts()  # one for each pair; their mean is 1
        self._path_lengths = self._find_path_lengths()
        self._diffusion = self._factor_diffusion()
        # (count, 2): the square roots of the geodesic distances to the two nearest sides. The
        # second is still large for a subject that touches one side.
        distances = np.stack([self.geodesic(side) for side in self.sides.T], axis=1)
        self.depths = np.sqrt(np.sort(distances, axis=1)[:, :2])

    @property
    def nbytes(self) -> int:
        return self.regions.nbytes + self._diffusion[1].nbytes + 300 * self.count

    def means(self, values: Array) -> Floats:
        """Average (h, w, c) values in each region, giving (count, c)."""
        return region_means(values, self.regions, self.count)[0]

    def paint(self, values: Array) -> Array:
        """Fill each region with its row of the (count, c) values, giving (h, w, c)."""
        return look_up(values.astype(np.float32), self.regions, outside=0)

    def geodesic(self, sources: Mask) -> Floats:
        """Return each region's shortest path length from any source, by Dijkstra's algorithm."""
        distances: Floats = scipy.sparse.csgraph.dijkstra(
            self._path_lengths, indices=np.flatnonzero(sources), min_only=True
        )
        reached = np.isfinite(distances)
        return np.where(reached, distances, distances[reached].max())

    def parts(self, within: Mask) -> Ints:
        """Label the connected components of `within`. Every other region gets its own label."""
        links = self.pairs[within[self.pairs].all(axis=1)]
        shape = self.count, self.count
        matrix = scipy.sparse.csr_array((np.ones(len(links)), tuple(links.T)), shape=shape)
        return np.asarray(scipy.sparse.csgraph.connected_components(matrix, directed=False)[1])

    def connected(self, within: Mask, seeds: Ints) -> Mask:
        """The regions that can be reached from `seeds` without leaving `within`."""
        parts = self.parts(within)
        return np.isin(parts, parts[seeds])

    def diffuse(self, values: Floats) -> Floats:
        """Smooth the regions' values over the graph. Little flows across a strong edge."""
        order, factor = self._diffusion
        rows = np.array(values[order].T, np.float64, order="C", ndmin=2)
        solve_in_place(factor, rows)
        spread = np.empty(values.shape)
        spread[order] = rows.T.reshape(values.shape)
        return spread * _FIDELITY

    def _find_path_lengths(self) -> "scipy.sparse.csr_array":
        # Without this allowance, noise would add up along a path across a plain surface.
        allowance = np.quantile(self.contrasts, _FREE_CONTRAST) if len(self.pairs) else 0
        return self._matrix(np.maximum(self.contrasts - allowance, 0) + 1e-3)

    def _factor_diffusion(self) -> tuple[Ints, Floats]:
        """Factor the matrix that `diffuse` solves with.

        Diffusion solves (L + hI) x = hv, where L is the graph's Laplacian and h is _FIDELITY. In
        reverse Cuthill-McKee order that is a narrow band matrix, which is fast to factor.
        """
        flows = np.exp(-self.contrasts / _CONDUCTANCE_SCALE) + 1e-5
        matrix = self._matrix(flows)
        order = scipy.sparse.csgraph.reverse_cuthill_mckee(matrix, symmetric_mode=True)
        places = order.argsort()[self.pairs]
        lower, gaps = places.min(axis=1), np.ptp(places, axis=1)
        band = np.zeros((self.count, gaps.max(initial=0) + 1))
        band[:, 0], band[lower, gaps] = matrix.sum(axis=1)[order] + _FIDELITY, -flows
        factor_in_place(band)
        return order, band

    def _matrix(self, values: Floats) -> "scipy.sparse.csr_array":
        one_way = scipy.sparse.csr_array(
            (values, tuple(self.pairs.T)), shape=(self.count, self.count)
        )
        return scipy.sparse.csr_array(one_way + one_way.T)

    def _find_sides(self) -> Mask:
        """Mark the regions at each side of the picture, skipping any transparent border."""
        sides = np.zeros((self.count + 1, 4), bool)
        regions = self.regions
        for side, view in enumerate((regions, regions.T, regions.T[::-1], regions[::-1])):
            depths = 0 if view[0].min() >= 0 else (view >= 0).argmax(axis=0)
            sides[view[depths, np.arange(view.shape[1])], side] = True
        return sides[:-1]

    def _measure_contrasts(self) -> Floats:
        if not len(self.pairs):
            return np.empty(0)
        one, other = self.pairs.T
        # Partly whiten the colour differences. A change of colour that is rare in this photo then
        # counts more than a common one, such as shading.
        steps = self.colours[one] - self.colours[other]
        variances, directions = np.linalg.eigh(steps.T @ steps / len(steps) + np.eye(3) / 2)
        contrasts = np.linalg.norm(steps @ directions / variances**0.4, axis=1) + 1e-6
        contrasts /= contrasts.mean()
        # A difference also counts more in a smooth area than in a textured one.
        touching = self._matrix(np.ones(len(one)))
        degrees = np.maximum(touching.sum(axis=1), 1)
        busyness = self._matrix(contrasts).sum(axis=1) / degrees
        for _ in range(2):
            busyness = touching @ busyness / degrees
        contrasts /= ((busyness[one] + busyness[other]) / 2 + 0.2) ** (1 / 3)
        return np.asarray(contrasts / contrasts.mean())
