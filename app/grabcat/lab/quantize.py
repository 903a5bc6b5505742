"""A whole picture, at full size, in the palette that the clustering ends with."""

from typing import NamedTuple

import numpy as np
import scipy  # which loads its slow subpackages only on use

from grabcat.clustering.lloyd import nearest_centers
from grabcat.clustering.palette import best_palette
from grabcat.imaging.indexed import Indexed, IndexedFormat
from grabcat.imaging.pixels import Size, has_alpha, in_bands
from grabcat.imaging.resize import resize_nearest
from grabcat.imaging.write import Encoded
from grabcat.lab.inputs import LabInput
from grabcat.lab.results import result_of
from grabcat.lab.setup import MOST_K, Setup
from grabcat.runtime.arrays import Ints, Pixels
from grabcat.runtime.cache import Key


class Quantized(NamedTuple):
    picture: Indexed
    psnr: float


def quantize_input(lab_input: LabInput, setup: Setup) -> Quantized:
    return lab_input.derived(("quantized", *_key(setup)), lambda: _quantize(lab_input, setup))


def quantize_best(pixels: Pixels, k: int) -> Quantized:
    """With the best palette that we can find, which is not that of any run in the lab."""
    colours, alpha = _without_alpha(pixels)
    shown = np.s_[:, :] if alpha is None or not alpha.any() else alpha > 0
    most = k if alpha is None else min(k, MOST_K - 1)  # one entry is clear
    palette, nearest = best_palette(colours[shown].reshape(-1, 3), most)
    indices = np.zeros(colours.shape[:2], np.uint8)
    indices[shown] = nearest.reshape(indices[shown].shape)
    picture = Indexed(indices, palette, alpha)
    return Quantized(picture, picture.psnr(colours))


def _without_alpha(pixels: Pixels) -> tuple[Pixels, Pixels | None]:
    if not has_alpha(pixels):
        return pixels, None
    return np.ascontiguousarray(pixels[..., :3]), np.ascontiguousarray(pixels[..., 3])


def quantized_file(lab_input: LabInput, setup: Setup, format_name: IndexedFormat) -> Encoded:
    """Cached, since the page makes each file to show its size before it is downloaded."""
    return lab_input.derived(
        (format_name, *_key(setup)),
        lambda: quantize_input(lab_input, setup).picture.encode(format_name, lab_input.dpi),
    )


def _key(setup: Setup) -> Key:
    """Only the fields of `Setup` itself, since how the page shows a run does not change it."""
    return tuple(getattr(setup, name) for name in Setup.model_fields)


def _quantize(lab_input: LabInput, setup: Setup) -> Quantized:
    (pixels, alpha), data = _without_alpha(lab_input.picture.pixels), lab_input.data
    if alpha is not None:
        setup = setup.model_copy(update={"k": min(setup.k, MOST_K - 1)})  # one entry is clear
    centers, clusters, _ = result_of(lab_input, setup)
    palette = data.colours_of(centers)
    if alpha is not None and len(palette) == MOST_K:  # mean shift has no k to lower
        palette, clusters = palette[:-1], np.where(clusters == MOST_K - 1, 0, clusters)
    if setup.position:
        labels = data.by_pixel(clusters[data.members].astype(np.int16), outside=-1)
        enlarged = resize_nearest(labels.reshape(data.size.shape), Size.of(pixels))
        # At full size a pixel may show where the sampled one is transparent.
        indices = enlarged.astype(np.uint8)
        if alpha is not None:
            indices = np.where(enlarged < 0, _nearest_colours(pixels, palette), indices)
    elif setup.method in ("hac", "gaussian_mixture") or setup.space != "rgb":
        indices = _clusters_of_nearest_points(pixels, data.colours_of(data.points), clusters)
    else:
        indices = _nearest_colours(pixels, palette)
    picture = Indexed(indices, palette, alpha)
    return Quantized(picture, picture.psnr(pixels))


def _clusters_of_nearest_points(pixels: Pixels, points: Pixels, clusters: Ints) -> Pixels:
    """These clusters can have any shape, so the nearest centre is often that of another."""
    codes = pixels[..., 0].astype(np.uint32) << 16 | pixels[..., 1].astype(np.uint16) << 8
    codes |= pixels[..., 2]
    table = np.zeros(2**24, np.uint8)
    table[codes] = 1
    used = np.flatnonzero(table)
    _, nearest = scipy.spatial.KDTree(points).query(np.c_[used >> 16, used >> 8 & 255, used & 255])
    table[used] = clusters[nearest]
    return np.asarray(table[codes])


def _nearest_colours(pixels: Pixels, palette: Pixels) -> Pixels:
    indices = np.empty(pixels.shape[:2], np.uint8)

    def assign(rows: slice) -> None:
        colours = pixels[rows].reshape(-1, 3).astype(np.float64)
        nearest = nearest_centers(colours, palette.astype(np.float64))
        indices[rows] = nearest.reshape(-1, pixels.shape[1])

    in_bands(Size.of(pixels), assign)
    return indices
