"""The pipeline and its steps as functions of plain arrays, for use from Python."""

from time import perf_counter

import numpy as np
from numpy.typing import ArrayLike

from grabcat.clustering.points import checked_points
from grabcat.imaging.photo import Photo
from grabcat.imaging.read import Picturelike, checked_picture
from grabcat.runtime.arrays import Floats
from grabcat.segmentation.choices import parse_features, parse_normalization
from grabcat.segmentation.grid import Grid
from grabcat.segmentation.pipeline import segment_photo
from grabcat.segmentation.points import measure
from grabcat.segmentation.result import Segmentation
from grabcat.segmentation.settings import DEFAULT_PRESET, Settings
from grabcat.segmentation.stages import Stages


def segment(image: Picturelike, preset: str = DEFAULT_PRESET, **settings: object) -> Segmentation:
    """Segment a picture. The keywords are settings; `preset` fills in the rest."""
    photo = Photo.of(checked_picture(image))
    result = segment_photo(photo, Settings.parse({"preset": preset, **settings}))
    start = perf_counter()
    _ = result.labels  # compute them now, before the caller can change the image
    result.seconds["enlarge"] = perf_counter() - start
    photo.cache.forget(photo.name)
    return result


def features(image: Picturelike, features: object = "rgb") -> Floats:
    """Measure every pixel, giving (h, w, d). Weights multiply the raw values."""
    photo = Photo.of(checked_picture(image))
    grid = Grid(Stages(photo), photo.size)
    chosen = parse_features(features)
    return np.dstack([measure(grid, feature) * np.float64(weight) for feature, weight in chosen])


def normalize(values: ArrayLike, method: object = "zscore") -> Floats:
    """Normalise each channel of (n, d) or (h, w, d) `values`. A constant one becomes 0."""
    array = np.asarray(values)
    rows = array.reshape(-1, array.shape[-1]) if array.ndim > 2 and array.size else array
    points = checked_points(rows, "values").astype(np.float64, copy=False)
    return parse_normalization(method).compute(points).reshape(array.shape)
