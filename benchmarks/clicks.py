"""Smart clicks beside OpenCV's grabCut, by the same simulated clicker at full size."""

import cv2
import numpy as np

import grabcat
from benchmarks.inputs import labelled
from benchmarks.measure import row, table
from grabcat.imaging.pixels import Size
from grabcat.imaging.resize import resize_nearest, resize_smoothly
from grabcat.scoring.clicker import GOOD_IOU, clicks_needed, simulate


class GrabCut:
    """Clicks are sure discs, and the first one starts a probable foreground round itself.

    It works at 400 pixels a side, about the size of our own grid.
    """

    def __init__(self, image):
        self.size = Size.of(image)
        self.image = resize_smoothly(image, self.size.within(400))
        self.state = np.full(self.image.shape[:2], cv2.GC_PR_BGD, np.uint8)

    def mask(self, clicks):
        x, y, keep = clicks[-1]
        scale = self.state.shape[1] / self.size.width
        place = int(x * scale), int(y * scale)
        if len(clicks) == 1:
            cv2.circle(self.state, place, min(self.state.shape) // 4, cv2.GC_PR_FGD, -1)
        cv2.circle(self.state, place, 5, cv2.GC_FGD if keep else cv2.GC_BGD, -1)
        cv2.setRNGSeed(0)
        cv2.grabCut(self.image, self.state, None, None, None, 3, cv2.GC_INIT_WITH_MASK)
        return resize_nearest(self.state & 1 == 1, self.size)


def score(make, truth):
    """NoC@90, and IoU after ten clicks."""
    ious = simulate(make(), truth, most_clicks=10, stop_at=2)
    return clicks_needed(ious if max(ious) >= GOOD_IOU else simulate(make(), truth)), ious[-1]


def run():
    headings = "NoC@90", "grabCut's", "IoU at 10", "grabCut's", "IoU of the guess"
    table("Smart clicks", "photos", *headings)
    for name in ("cats", "grabcut50", "pets"):
        figures = []
        for image, truth in labelled(name):
            selector = grabcat.Selector(image)
            needed, iou = score(lambda selector=selector: selector, truth)
            peer_needed, peer_iou = score(lambda image=image: GrabCut(image), truth)
            guess, foreground = selector.guess(), truth == 255
            guessed = (guess & foreground).sum() / (foreground | guess & (truth == 0)).sum()
            figures.append([needed, peer_needed, iou, peer_iou, guessed])
        means = np.mean(figures, axis=0)
        row(name, *(f"{mean:.{2 if index < 2 else 3}f}" for index, mean in enumerate(means)))
