"""Smart clicks beside OpenCV's grabCut, by the same simulated clicker at full size."""

import time

import cv2
import numpy as np

import grabcat
from benchmarks.inputs import labelled
from benchmarks.measure import duration, row, table
from grabcat.cutout.selector import Hint
from grabcat.evaluation.clicker import GOOD_IOU, clicks_needed, simulate
from grabcat.imaging.pixels import Size
from grabcat.imaging.resize import resize_nearest, resize_smoothly


class GrabCut:
    """Clicks are sure discs, and the first one starts a probable foreground round itself.

    It works at 320 pixels a side, without which a click on the 12 MP cat takes a minute.
    """

    def __init__(self, image):
        self.size = Size.of(image)
        self.image = resize_smoothly(image, self.size.within(320))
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


class Stepwise:
    """Makes only the newest click, as the page does, and times it."""

    def __init__(self, image):
        start = time.perf_counter()
        self.selector = grabcat.Selector(image)
        self.ready, self.seconds = time.perf_counter() - start, []
        self.current = np.zeros(image.shape[:2], bool)

    def mask(self, clicks):
        *earlier, newest = (Hint([(x, y)], keep) for x, y, keep in clicks)
        start = time.perf_counter()
        self.selector.spread(self.current, newest, earlier)
        self.seconds.append(time.perf_counter() - start)
        return self.current


def score(make, truth):
    """NoC@90, IoU after ten clicks, and the selector that made those ten."""
    selector = make()
    ious = simulate(selector, truth, most_clicks=10, stop_at=2)
    return (
        clicks_needed(ious if max(ious) >= GOOD_IOU else simulate(make(), truth)),
        ious[-1],
        selector,
    )


def run():
    table(
        "Smart clicks",
        *("photos", "NoC@90", "grabCut's", "IoU at 10", "grabCut's", "IoU of the guess"),
        *("ready: mean", "slowest", "a click: mean", "slowest photo"),
    )
    grabcat.Selector(np.zeros((500, 500, 3), np.uint8)).mask([(1, 1, True)])
    for name in ("cats", "grabcut50", "pets"):
        figures = []
        for image, truth in labelled(name):
            needed, iou, ours = score(lambda image=image: Stepwise(image), truth)
            peer_needed, peer_iou, _ = score(lambda image=image: GrabCut(image), truth)
            guess = ours.selector.guess()
            guessed = (guess & (truth == 255)).sum() / ((truth == 255) | guess & (truth == 0)).sum()
            figures.append(
                [needed, peer_needed, iou, peer_iou, guessed, ours.ready, np.mean(ours.seconds)]
            )
        means, most = np.mean(figures, axis=0), np.max(figures, axis=0)
        scores = [f"{value:.2f}" for value in means[:2]] + [f"{value:.3f}" for value in means[2:5]]
        row(name, *scores, *map(duration, [means[5], most[5], means[6], most[6]]))
