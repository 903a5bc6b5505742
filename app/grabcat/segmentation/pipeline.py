"""Segmenting a photo: shrink, measure, normalise, cluster."""

import numpy as np

from grabcat.clustering.kmeans import kmeans
from grabcat.clustering.tree import Tree
from grabcat.imaging.photo import Photo
from grabcat.runtime.arrays import Floats, Ints, Pixels
from grabcat.runtime.errors import InputError
from grabcat.segmentation.cost import plan, timed_plan
from grabcat.segmentation.grid import Grid
from grabcat.segmentation.methods import MOST_SEGMENTS
from grabcat.segmentation.points import Points
from grabcat.segmentation.regions import look_up, region_means
from grabcat.segmentation.result import Segmentation
from grabcat.segmentation.settings import Settings
from grabcat.segmentation.stages import Stages


def grid_for(photo: Photo, settings: Settings) -> Grid:
    planned = timed_plan(photo.size, settings)
    if planned.superpixels:
        return Grid(Stages(photo), planned.size, planned.superpixels, quick=True)
    return Grid(Stages(photo), planned.size)


def segment_photo(photo: Photo, settings: Settings) -> Segmentation:
    """Segment the photo. Stages are cached, so only those affected by a changed setting rerun."""
    grid = grid_for(photo, settings)
    points = Points(grid, settings)

    def cluster() -> tuple[Tree | None, tuple[Ints, Ints, Pixels, Floats]]:
        clusters, tree = settings.method.cluster(points, settings)
        numbered = _largest_first(points, clusters)
        for segment in settings.split:
            numbered = _largest_first(points, _split(points, numbered[0], segment))
        return tree, numbered

    tree, (point_labels, labels, colours, shares) = grid.stages.run(("cluster", settings), cluster)
    notices = [timed_plan(photo.size, settings).notice, _shortfall(len(shares), settings)]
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


def memory_to_segment(photo: Photo, settings: Settings, per_pixel: int = 0) -> int:
    """Estimate the bytes needed. `per_pixel` is for later work on the full-size result."""
    clustering = 0 if photo.has(("cluster", settings)) else plan(photo.size, settings).memory
    return photo.memory(per_pixel) + clustering


def _split(points: Points, clusters: Ints, segment: int) -> Ints:
    count, members = int(clusters.max()) + 1, np.flatnonzero(clusters == segment)
    if not len(members):
        raise InputError(f"There is no segment {segment} to split; they run from 0 to {count - 1}.")
    if count == MOST_SEGMENTS:
        raise InputError(f"There are {MOST_SEGMENTS} segments already, so none can be split.")
    halves = kmeans(points.values[members], 2, restarts=3).labels
    clusters[members[halves == 1]] = count
    return clusters


def _largest_first(points: Points, clusters: Ints) -> tuple[Ints, Ints, Pixels, Floats]:
    """Renumber the clusters by area, largest first.

    Return the labels of the points, the labels of the cells, and each segment's colour and share.
    """
    by_cell, pixels = points.by_cell, points.grid.pixels
    means, areas = region_means(pixels, look_up(clusters, by_cell), int(clusters.max()) + 1)
    order = np.argsort(-areas, kind="stable")
    clusters = order.argsort().astype(np.int32)[clusters]
    colours = means[order].round().astype(np.uint8)
    return clusters, look_up(clusters, by_cell), colours, areas[order] / areas.sum()


def _shortfall(found: int, settings: Settings) -> str | None:
    if not settings.uses("k"):
        advice = f"Only the {MOST_SEGMENTS} densest modes are kept. Raise the bandwidth."
        return advice if found == MOST_SEGMENTS else None
    if found == settings.k + len(settings.split):
        return None
    if settings.method.name not in ("kmeans", "hac"):
        wanted = settings.k + len(settings.split)
        return f"{settings.method.title} gave {found} segment{'s' * (found != 1)}, not {wanted}."
    if settings.split:
        return "A segment whose points are all alike cannot be split."
    points = "superpixel" if settings.superpixels else "pixel value"
    plural = "" if found == 1 else "s"
    return (
        f"{found} segment{plural}, not {settings.k}: these settings find only {found} distinct "
        f"{points}{plural}."
    )
