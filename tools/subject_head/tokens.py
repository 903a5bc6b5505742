"""DINOv2's tokens for the examples. They are kept on disk, since DINOv2 is not trained."""

import cv2
import torch

from grabcat.imaging.pixels import Size
from grabcat.imaging.resize import resize_bicubic
from grabcat.models.network import load
from grabcat.models.weights import DINOV2
from grabcat.runtime.assets import USUAL_MODELS
from tools.subject_head.examples import variations
from tools.subject_head.head import PATCHES, SIDE


def prepared(pairs, way, seed, path):
    """For each variation: tokens as bytes, their scale by channel, colours, and the true shares."""
    if not path.exists():
        torch.save([_example(*pair) for pair in variations(pairs, way, seed)], path)
    return torch.load(path, mmap=True)


def _example(pixels, share):
    seen = resize_bicubic(pixels, Size(14 * PATCHES, 14 * PATCHES))
    [tokens] = load("dinov2", DINOV2, USUAL_MODELS)(pixels=seen)
    scales = abs(tokens).max(axis=0) / 127
    parts = (
        (tokens / scales).round().astype("int8"),
        scales,
        resize_bicubic(pixels, Size(SIDE, SIDE)),
        cv2.resize(share, (SIDE, SIDE), interpolation=cv2.INTER_AREA).astype("float16"),
    )
    return tuple(map(torch.from_numpy, parts))
