"""Turning a grid into the points to cluster: measure, average by superpixel, normalise, weight."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from grabcat.runtime.arrays import Array, Floats, Ints
from grabcat.runtime.cache import Key, Value
from grabcat.segmentation.features.registry import Feature
from grabcat.segmentation.grid import Grid
from grabcat.segmentation.regions import region_means, touching_pairs
from grabcat.segmentation.settings import Settings


def measure(grid: Grid, feature: Feature) -> Array:
    """Return the feature's (h, w, c) values. Channels that hold only noise are made constant."""

    def compute() -> Array:
        values = feature.compute(grid)
        if not feature.noise:
            return values
        visible = grid.visible
        planes = [values[..., channel] for channel in range(values.shape[2])]
        shown = planes if visible.all() else [plane[visible] for plane in planes]
        faint = np.array([np.ptp(plane) <= feature.noise for plane in shown])
        if not faint.any():
            return values
        return np.where(faint, values[visible].mean(axis=0), values)

    return grid.stages.run(("features", *grid.key, feature), compute)


@dataclass(frozen=True)
class Points:
    """One point for each superpixel, or for each visible cell."""

    grid: Grid
    settings: Settings

    @property
    def values(self) -> Floats:
        """The (n, d) feature vectors, normalised and weighted."""
        return self.stage("normalise", (), self._compute)

    @property
    def by_cell(self) -> Ints:
        """(h, w): which point stands for each cell, or -1."""
        grid = self.grid
        if self.settings.superpixels:
            return grid.graph.regions
        numbers = np.cumsum(grid.visible, dtype=np.int32).reshape(grid.size.shape)
        return np.where(grid.visible, numbers - 1, -1)

    @property
    def touching(self) -> Ints:
        """(m, 2): the pairs of points that are neighbours in the picture."""
        return (
            self.grid.graph.pairs if self.settings.superpixels else touching_pairs(self.by_cell)[0]
        )

    def stage(self, name: str, key: Key, compute: Callable[[], Value]) -> Value:
        """Cache a value that depends only on these points and `key`."""
        inputs = self.settings.features, self.settings.normalize, self.settings.smooth
        return self.grid.stages.run((name, *self.grid.key, *inputs, *key), compute)

    def _compute(self) -> Floats:
        settings = self.settings
        blocks = [self._pooled(measure(self.grid, feature)) for feature, _ in settings.features]
        values = settings.normalize.compute(np.concatenate(blocks, axis=1, dtype=np.float64))
        weights = [weight for _, weight in settings.features]
        values *= np.repeat(weights, [block.shape[1] for block in blocks])
        if settings.smooth:
            values += settings.smooth * (self._diffused(values) - values)
        return values

    def _pooled(self, values: Array) -> Array:
        grid = self.grid
        if self.settings.superpixels:
            return grid.graph.means(values)
        return values.reshape(grid.size.pixels, -1) if grid.visible.all() else values[grid.visible]

    def _diffused(self, values: Floats) -> Floats:
        graph = self.grid.graph
        if self.settings.superpixels:
            return graph.diffuse(values)
        regions = graph.regions[self.grid.visible]
        return graph.diffuse(region_means(values, regions, graph.count)[0])[regions]
