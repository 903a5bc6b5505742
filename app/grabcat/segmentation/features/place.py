"""Features of a pixel's position, and of how edges separate it from the photo's border."""

import numpy as np

from grabcat.runtime.arrays import Array
from grabcat.segmentation.grid import Grid


def xy(grid: Grid) -> Array:
    rows, columns = np.indices(grid.size.shape, np.float32) + 1
    return np.dstack([columns, rows])


def border(grid: Grid) -> Array:
    return grid.graph.paint(grid.graph.depths)


def sides(grid: Grid) -> Array:
    graph = grid.graph
    arrived = graph.diffuse(graph.sides.astype(np.float64))
    return graph.paint(np.log(arrived.clip(0) + 1e-9))
