"""Laying out and drawing a dendrogram of a tree's last merges."""

from typing import NamedTuple

import numpy as np

from grabcat.clustering.tree import Tree
from grabcat.runtime.chart import ACCENT, Axis, Drawing, Point


class Branch(NamedTuple):
    """One merge, drawn as a bar at `height` on two legs. Leaves are at x = 0, 1, 2 and so on."""

    left: float
    left_height: float
    right: float
    right_height: float
    height: float


class Dendrogram(NamedTuple):
    branches: list[Branch]  # in the order of merging
    leaves: list[int]  # one point of each leaf's cluster, from left to right
    sizes: list[int]  # the number of points in each leaf


def dendrogram(tree: Tree, most_leaves: int) -> Dendrogram:
    """Lay out the last merges.

    An inversion (a merge that is lower than an earlier one) is drawn at the earlier merge's height.
    That way, every horizontal line through the drawing is a valid cut.
    """
    labels = tree.cut(most_leaves)
    count = int(labels.max()) + 1
    ends, heights = tree.last_merges(count - 1)
    groups = {leaf: [leaf] for leaf in range(count)}
    joins = []
    for one, other in labels[ends].tolist():
        left, right = groups[one], groups[other]
        joins.append((left[0], right[0]))
        groups.update(dict.fromkeys(left + right, left + right))

    order = groups[0]
    tops = {leaf: (float(place), 0.0) for place, leaf in enumerate(order)}
    branches = []
    for (one, other), height in zip(joins, np.maximum.accumulate(heights).tolist(), strict=True):
        branches.append(Branch(*tops[one], *tops[other], height))
        tops[one] = (tops[one][0] + tops[other][0]) / 2, height
    points = np.empty(count, int)
    points[labels] = np.arange(len(labels))
    return Dendrogram(branches, points[order].tolist(), np.bincount(labels)[order].tolist())


def dendrogram_svg(tree: Tree, most_leaves: int = 24) -> str:
    branches, leaves, sizes = dendrogram(tree, most_leaves)
    width, height, left, bottom = 720, 300, 64, 256
    drawing = Drawing("Dendrogram", (width, height))
    up = Axis.over([0, *(branch.height for branch in branches), 0.01], bottom, 24)
    drawing.level_lines(up, (left, width), "{:g}".format)
    drawing.text(0, 8, "Distance at which two clusters merge", "start")

    def point(place: float, level: float) -> Point:
        return left + (place + 0.5) * (width - left) / len(leaves), up.place(level)

    for one in branches:
        corners = [(one.left, one.left_height), (one.left, one.height)]
        corners += [(one.right, one.height), (one.right, one.right_height)]
        drawing.line([point(*corner) for corner in corners], 1, stroke=ACCENT, stroke_width="1.5")
    for place, (leaf, size) in enumerate(zip(leaves, sizes, strict=True)):
        label = str(leaf) if size == 1 else f"({size})"
        drawing.text(point(place, 0)[0], bottom + 12, label, font_size="9")
    drawing.text(
        width / 2, height - 10, "A point’s row, or in brackets how many points a leaf holds"
    )
    return str(drawing).replace("<svg ", f'<svg width="{width}" ', 1)
