"""Your own features and normalisations. Start with: grabcat --plugin my_features.py

Each function appears under its own name, with its docstring as the explanation.
"""

import numpy as np

import grabcat


@grabcat.register_feature
def warmth(image):
    """Red minus blue; tells a ginger cat from sky or shade."""
    # `image` is the shrunk photo, uint8 (height, width, 3). Subtracting uint8 would wrap round.
    red, _, blue = image.astype(float).transpose(2, 0, 1)
    return red - blue  # (height, width), or (height, width, channels) for several values


@grabcat.register_feature
def centre(image):
    """Distance from the middle of the picture, where subjects tend to be."""
    height, width = image.shape[:2]
    rows, columns = np.indices((height, width))
    return np.hypot(rows / height - 0.5, columns / width - 0.5)


@grabcat.register_normalization
def rank(values):
    """Each value becomes the share of points below it, so outliers lose their pull."""
    # `values` is (points, channels), and so is the result.
    ranks = [np.searchsorted(np.sort(channel), channel) for channel in values.T]
    return np.stack(ranks, axis=1) / len(values)
