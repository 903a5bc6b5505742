"""Features that come from the pretrained networks."""

import cv2
import numpy as np
import scipy  # which loads its slow subpackages only on use

from grabcat.imaging.photo import Photo
from grabcat.models.sam import encode
from grabcat.models.subject import subject_map
from grabcat.runtime.arrays import Array, Floats
from grabcat.segmentation.grid import Grid

CHANNELS = 16


def learned(grid: Grid) -> Array:
    components = grid.stages.run(("encode",), lambda: _components(grid.stages.photo))
    return cv2.resize(components, grid.size)


def subject_chance(grid: Grid) -> Array:
    logits = grid.stages.run(("map",), lambda: subject_map(grid.stages.photo).logits)
    return np.asarray(scipy.special.expit(cv2.resize(logits, grid.size)))[..., None]


def _components(photo: Photo) -> Floats:
    """Return the principal components of SAM's embedding, rotated to have equal variances.

    Without the rotation, normalising would make the weakest component count as much as the
    strongest.
    """
    descriptors = encode(photo).descriptors
    centred = (descriptors - descriptors.mean(axis=(0, 1))).reshape(-1, descriptors.shape[2])
    axes = np.linalg.eigh(centred.T @ centred)[1][:, : -CHANNELS - 1 : -1]
    rotation = scipy.linalg.hadamard(CHANNELS).astype(np.float32) / np.float32(np.sqrt(CHANNELS))
    components: Floats = centred @ (axes @ rotation)
    return components.reshape(*descriptors.shape[:2], CHANNELS)
