"""From a grid to the points that are clustered: measured, pooled, normalised and weighted."""

import numpy as np

from grabcat.runtime.arrays import Array, Floats, Ints
from grabcat.segmentation.features.registry import Feature
from grabcat.segmentation.grid import Grid
from grabcat.segmentation.regions import region_means
from grabcat.segmentation.settings import Settings


def measure(grid: Grid, feature: Feature) -> Array:
    """The feature's (h, w, c) values, with channels that hold only noise made constant."""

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


def point_map(grid: Grid, settings: Settings) -> Ints:
    """(h, w): which point stands for each cell, or -1."""
    if settings.superpixels:
        return grid.graph.regions
    numbers = np.cumsum(grid.visible, dtype=np.int32).reshape(grid.size.shape)
    return numbers * grid.visible - 1


def weighted_points(grid: Grid, settings: Settings) -> Floats:
    """(n, d): one row for each superpixel, or each visible cell."""
    blocks = [_pooled(grid, settings, measure(grid, feature)) for feature, _ in settings.features]
    points = settings.normalize.compute(np.concatenate(blocks, axis=1, dtype=np.float64))
    weights = [weight for _, weight in settings.features]
    points *= np.repeat(weights, [block.shape[1] for block in blocks])
    if settings.smooth:
        points += settings.smooth * (_diffused(grid, settings, points) - points)
    return points


def _pooled(grid: Grid, settings: Settings, values: Array) -> Array:
    if settings.superpixels:
        return grid.graph.means(values)
    return values.reshape(grid.size.pixels, -1) if grid.visible.all() else values[grid.visible]


def _diffused(grid: Grid, settings: Settings, points: Floats) -> Floats:
    graph = grid.graph
    if settings.superpixels:
        return graph.diffuse(points)
    regions = graph.regions[grid.visible]
    return graph.diffuse(region_means(points, regions, graph.count)[0])[regions]
