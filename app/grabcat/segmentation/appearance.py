"""Comparing how common each superpixel's colour and texture are in two parts of a photo."""

from typing import NamedTuple

import numpy as np

from grabcat.clustering.kmeans import kmeans
from grabcat.runtime.arrays import Floats, Ints
from grabcat.segmentation.features.structure import fine_texture
from grabcat.segmentation.grid import Grid

_CODEWORDS = 96
_BANDWIDTH = 0.43  # of the Gaussian kernel, in standard deviations


class AppearanceModel(NamedTuple):
    """A kernel density estimate over a k-means codebook of colours and textures."""

    codes: Ints  # for each superpixel, the nearest codeword
    similarity: Floats  # (codewords, codewords), from 0 to 1

    @classmethod
    def of(cls, grid: Grid) -> "AppearanceModel":
        def compute() -> "AppearanceModel":
            values = np.hstack([grid.graph.colours, grid.graph.means(fine_texture(grid))])
            # The lower limits stop tiny differences from being scaled up, such as the tint of a
            # grey photo or the grain of a smooth one.
            spread = np.maximum(values.std(axis=0), [1, 1, 1, 0.1]) * [1, 1, 1, 2]
            run = kmeans(values / spread, _CODEWORDS, max_iter=3)
            distances = np.square(run.centers[:, None] - run.centers).sum(axis=2)
            return cls(run.labels, np.exp(-distances / (2 * _BANDWIDTH**2)))

        return grid.stages.run(("features", *grid.key, "appearance"), compute)

    def log_ratio(self, inside: Floats, outside: Floats) -> Floats:
        """Return log(P(appearance inside) / P(appearance outside)) by superpixel, within ±3."""
        ratios: Floats = np.log(self._density(inside) / self._density(outside)).clip(-3, 3)
        return ratios[self.codes]

    def _density(self, weights: Floats) -> Floats:
        shares = np.bincount(self.codes, weights, len(self.similarity)) / max(weights.sum(), 1e-9)
        density: Floats = self.similarity @ shares + 1e-4
        return density
