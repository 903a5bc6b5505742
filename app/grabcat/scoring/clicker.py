"""The usual simulated user of interactive segmentation (Xu et al., 2016)."""

from collections.abc import Sequence
from typing import Protocol

import cv2
import numpy as np

from grabcat.imaging.distances import depth_inside
from grabcat.runtime.arrays import Mask, Pixels

MOST_CLICKS = 20
GOOD_IOU = 0.9

Click = tuple[int, int, bool]


class Clickable(Protocol):
    def mask(self, clicks: list[Click]) -> Mask: ...


def simulate(
    selector: Clickable, truth: Pixels, most_clicks: int = MOST_CLICKS, stop_at: float = GOOD_IOU
) -> list[float]:
    """The IoU after each click, until it reaches `stop_at`.

    `truth` holds 255 for foreground and 0 for background. Other pixels are ignored.
    """
    foreground, background = truth == 255, truth == 0
    mask = np.zeros(truth.shape, bool)
    clicks: list[Click] = []
    ious: list[float] = []
    while len(ious) < most_clicks and (not ious or ious[-1] < stop_at):
        if click := _next_click(foreground & ~mask, background & mask):
            clicks.append(click)
            mask = selector.mask(clicks)
        union = np.count_nonzero(foreground) + np.count_nonzero(background & mask)
        ious.append(float(np.count_nonzero(foreground & mask) / union) if union else 1.0)
    return ious


def clicks_needed(ious: Sequence[float]) -> int:
    """The number of clicks to reach IoU 0.90 on one photo (NoC@90), or 20 if it never does."""
    return next((count for count, iou in enumerate(ious, 1) if iou >= GOOD_IOU), MOST_CLICKS)


def _next_click(missed: Mask, wrongly_taken: Mask) -> Click | None:
    """Choose the wrong pixel that is farthest from the edge of its error region."""
    (keep_depth, keep), (exclude_depth, exclude) = _deepest(missed), _deepest(wrongly_taken)
    if keep_depth == exclude_depth == 0:
        return None
    return (*keep, True) if keep_depth >= exclude_depth else (*exclude, False)


def _deepest(area: Mask) -> tuple[float, tuple[int, int]]:
    left, top, width, height = cv2.boundingRect(area.view(np.uint8))
    padded = np.pad(area[top : top + height, left : left + width], 1)
    depths = depth_inside(padded, exact=True)
    y, x = divmod(int(depths.argmax()), depths.shape[1])
    return float(depths[y, x]), (left + x - 1, top + y - 1)
