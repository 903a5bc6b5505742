"""A finished segmentation."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grabcat.clustering.tree import Tree
from grabcat.imaging.inline import InlinePicture, inline
from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import Size
from grabcat.imaging.resize import resize_nearest
from grabcat.imaging.write import as_image
from grabcat.runtime.arrays import Array, Floats, Ints, Pixels
from grabcat.runtime.errors import InputError
from grabcat.segmentation.enlarge import enlarge
from grabcat.segmentation.regions import connected_pieces, look_up
from grabcat.segmentation.settings import Settings


@dataclass(eq=False, repr=False)
class Segmentation:
    """The segments of a photo. They are numbered from 0, largest first."""

    settings: Settings
    colors: Pixels  # (k, 3) each segment's mean colour
    shares: Floats  # (k,) each segment's share of the visible pixels
    notices: list[str]  # how the result differs from what the settings asked for
    seconds: dict[str, float]  # by stage
    tree: Tree | None  # HAC only
    photo: Photo
    grid_pixels: Pixels  # the shrunk picture that was clustered
    grid_labels: Ints
    point_labels: Ints  # of the points that were clustered

    def __repr__(self) -> str:
        return (
            f"<{self.k} segments of a {self.photo.size} picture, by {self.settings.method.title}>"
        )

    def view(self, name: str = "mean", segment: int = 0) -> Pixels:
        """Draw a view: outlines, mean, false, alone (one `segment`), grid or pair."""
        from grabcat.segmentation.views import render  # avoids a circular import

        if name == "labels":
            raise InputError("The labels are numbers, not a picture. Use `.labels`.")
        picture = as_image(render(self, name, segment))
        return inline(np.array(picture.convert("RGBA" if picture.has_transparency_data else "RGB")))

    def _repr_png_(self) -> bytes | None:
        return self.view("pair").view(InlinePicture)._repr_png_()

    @property
    def k(self) -> int:
        return len(self.shares)

    @cached_property
    def labels(self) -> Ints:
        """The (h, w) labels at full size; -1 where the photo is fully transparent."""
        return self.enlarge(self.grid_labels)

    @property
    def grid_size(self) -> Size:
        return Size.of(self.grid_labels)

    @property
    def grid_pieces(self) -> Ints:
        """For each cell, the number of the connected piece of a segment that it belongs to."""
        return self.photo.derived(
            ("pieces", self.settings), lambda: connected_pieces(self.grid_labels)
        )

    @property
    def piece_labels(self) -> Ints:
        pieces = self.grid_pieces
        labels = np.empty(pieces.max() + 2, np.int32)
        labels[pieces] = self.grid_labels
        return labels[:-1]

    @property
    def screen_pieces(self) -> Ints:
        def compute() -> Ints:
            pieces = self.enlarge(self.grid_pieces, guide=self.photo.preview)
            return resize_nearest(pieces, self.photo.screen_size)

        return self.photo.derived(("screen pieces", self.settings), compute)

    @property
    def screen_labels(self) -> Ints:
        return look_up(self.piece_labels.astype(np.int16), self.screen_pieces)

    def enlarge(self, values: Array, outside: int = -1, guide: Pixels | None = None) -> Array:
        """Upsample one value for each cell to the size of the photo, or of a smaller `guide`."""
        guide = self.photo.pixels if guide is None else guide
        along_edges = self.settings.enlarge == "edges"
        return enlarge(values, self.grid_labels, self.grid_pixels, guide, along_edges, outside)
