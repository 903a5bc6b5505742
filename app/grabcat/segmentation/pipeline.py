"""Segmenting a photo: shrink, measure, normalise, cluster."""

import numpy as np

from grabcat.clustering.hac import hac
from grabcat.clustering.kmeans import kmeans
from grabcat.clustering.tree import Tree
from grabcat.imaging.photo import Photo
from grabcat.runtime.arrays import Floats, Ints, Pixels
from grabcat.runtime.cache import Key
from grabcat.runtime.errors import InputError
from grabcat.segmentation.cost import plan
from grabcat.segmentation.grid import Grid
from grabcat.segmentation.points import point_map, weighted_points
from grabcat.segmentation.regions import look_up, region_means, touching_pairs
from grabcat.segmentation.result import Segmentation
from grabcat.segmentation.settings import MOST_SEGMENTS, Settings
from grabcat.segmentation.stages import Stages


def grid_for(photo: Photo, settings: Settings) -> Grid:
    size = plan(photo.size, settings).size
    if settings.superpixels:
        return Grid(Stages(photo), size, settings.superpixels, quick=True)
    return Grid(Stages(photo), size)


def segment_photo(photo: Photo, settings: Settings) -> Segmentation:
    """Each stage is cached, so only those that a changed setting touches run again."""
    grid = grid_for(photo, settings)
    tree = _tree(grid, settings) if settings.method == "hac" else None

    def label() -> tuple[Ints, Ints, Pixels, Floats]:
        clusters = tree.cut(settings.k) if tree else _kmeans_labels(grid, settings)
        points = point_map(grid, settings)
        numbered = _largest_first(grid, clusters, points)
        for segment in settings.split:
            numbered = _largest_first(grid, _split(numbered[0], segment, grid, settings), points)
        return numbered

    point_labels, labels, colours, shares = grid.stages.run(("cluster", settings), label)
    notices = [plan(photo.size, settings).notice, _shortfall(len(shares), settings)]
    return Segmentation(
        settings=settings,
        colors=colours,
        shares=shares,
        notices=[notice for notice in notices if notice],
        seconds=grid.stages.seconds,
        tree=tree,
        photo=photo,
        grid_pixels=grid.pixels,
        grid_labels=labels,
        point_labels=point_labels,
    )


def _points_key(grid: Grid, settings: Settings) -> Key:
    return *grid.key, settings.features, settings.normalize, settings.smooth


def _points(grid: Grid, settings: Settings) -> Floats:
    key = ("normalise", *_points_key(grid, settings))
    return grid.stages.run(key, lambda: weighted_points(grid, settings))


def _tree(grid: Grid, settings: Settings) -> Tree:
    def build() -> Tree:
        pairs = None
        if settings.neighbors:
            pixels = not settings.superpixels
            pairs = touching_pairs(point_map(grid, settings))[0] if pixels else grid.graph.pairs
        return hac(_points(grid, settings), settings.linkage, pairs)

    key = ("cluster", *_points_key(grid, settings), settings.linkage, settings.neighbors)
    return grid.stages.run(key, build)


def _kmeans_labels(grid: Grid, settings: Settings) -> Ints:
    options = settings.init, settings.seed, settings.max_iter, settings.restarts
    return kmeans(_points(grid, settings), settings.k, *options).labels


def _split(clusters: Ints, segment: int, grid: Grid, settings: Settings) -> Ints:
    count, members = int(clusters.max()) + 1, np.flatnonzero(clusters == segment)
    if not len(members):
        raise InputError(f"There is no segment {segment} to split; they run from 0 to {count - 1}.")
    if count == MOST_SEGMENTS:
        raise InputError(f"There are {MOST_SEGMENTS} segments already, so none can be split.")
    halves = kmeans(_points(grid, settings)[members], 2, restarts=3).labels
    clusters[members[halves == 1]] = count
    return clusters


def _largest_first(grid: Grid, clusters: Ints, points: Ints) -> tuple[Ints, Ints, Pixels, Floats]:
    means, areas = region_means(grid.pixels, look_up(clusters, points), int(clusters.max()) + 1)
    order = np.argsort(-areas, kind="stable")
    clusters = order.argsort().astype(np.int32)[clusters]
    colours = means[order].round().astype(np.uint8)
    return clusters, look_up(clusters, points), colours, areas[order] / areas.sum()


def _shortfall(found: int, settings: Settings) -> str | None:
    if found == settings.k + len(settings.split):
        return None
    if settings.split:
        return "A segment whose points are all alike cannot be split."
    points = "superpixel" if settings.superpixels else "pixel value"
    plural = "" if found == 1 else "s"
    return (
        f"{found} segment{plural}, not {settings.k}: these settings find only {found} distinct "
        f"{points}{plural}."
    )
