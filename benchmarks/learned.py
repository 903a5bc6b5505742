"""Learned clicks beside transformers' `Sam2Model` as it comes. Needs PyTorch."""

import time
from functools import cache, partial
from itertools import islice

import numpy as np
import torch
from torch.nn.functional import interpolate
from transformers import Sam2Model

import grabcat
from benchmarks.inputs import labelled
from benchmarks.measure import row, table
from grabcat.imaging.photo import Photo
from grabcat.runtime.wording import duration
from grabcat.scoring.clicker import GOOD_IOU, clicks_needed, simulate
from grabcat.segmentation.pipeline import segment_photo
from grabcat.segmentation.settings import Settings

SIDE = 1024


@cache
def stock_model():
    return Sam2Model.from_pretrained("facebook/sam2.1-hiera-tiny", dtype=torch.float32).eval()


class Stock:
    """In float32 at 1024 pixels, with the previous mask fed back and, on the first click, the
    best-scored of three. Resizing is `Sam2Processor`'s, which itself would need torchvision."""

    @torch.inference_mode()
    def __init__(self, image):
        self.shape = image.shape[:2]
        pixels = torch.tensor(image[..., :3]).permute(2, 0, 1)[None]
        pixels = interpolate(pixels, (SIDE, SIDE), mode="bilinear", antialias=True) / 255
        mean, deviation = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])
        pixels = (pixels - mean[:, None, None]) / deviation[:, None, None]
        self.embeddings, self.logits = stock_model().get_image_embeddings(pixels), None

    @torch.inference_mode()
    def mask(self, clicks):
        height, width = self.shape
        first = len(clicks) == 1
        points = [(x * SIDE / width, y * SIDE / height) for x, y, _ in clicks]
        answer = stock_model()(
            image_embeddings=self.embeddings,
            input_points=torch.tensor([[points]]),
            input_labels=torch.tensor([[[int(keep) for *_, keep in clicks]]]),
            input_masks=None if first else self.logits,
            multimask_output=first,
        )
        self.logits = answer.pred_masks[:, :, answer.iou_scores.argmax()]
        return (interpolate(self.logits, self.shape, mode="bilinear")[0, 0] > 0).numpy()


Ours = partial(grabcat.Selector, model="learned")


def score(selector, truth):
    """NoC@90, and the IoU after one click and after three."""
    ious = simulate(selector, truth, most_clicks=3, stop_at=2)
    needed = clicks_needed(ious if max(ious) >= GOOD_IOU else simulate(selector, truth))
    return needed, ious[0], ious[2]


def clicks():
    headings = "NoC@90", "IoU at 1", "IoU at 3"
    table("Learned clicks", "photos", *(one for ours in headings for one in (ours, "stock's")))
    for name in ("grabcut50", "subjects/test"):
        scores = [
            [score(way(image), truth) for way in (Ours, Stock)] for image, truth in labelled(name)
        ]
        needed, *ious = np.mean(scores, axis=0).T
        row(name, *(f"{mean:.2f}" for mean in needed), *(f"{iou:.4f}" for iou in np.ravel(ious)))


def accuracy():
    table("Accuracy of the `learned` preset", "photos", "k=5", "k=10")
    for name in ("cats", "grabcut50"):
        scores = []
        for image, truth in labelled(name):
            photo = Photo.of(image)
            ways = (Settings.parse({"preset": "learned", "k": k}) for k in (5, 10))
            scores.append([grabcat.accuracy(segment_photo(photo, w).labels, truth) for w in ways])
        row(name, *(f"{mean:.4f}" for mean in np.mean(scores, axis=0)))


class Timed:
    def __init__(self, way, image):
        start = time.perf_counter()
        self.selector = way(image)
        self.ready, self.clicks = time.perf_counter() - start, []

    def mask(self, clicks):
        start = time.perf_counter()
        mask = self.selector.mask(clicks)
        self.clicks.append(time.perf_counter() - start)
        return mask


def speed():
    """From pixels to being ready, and from a click to a full-size mask; the model is loaded."""
    stock_model()  # its messages would otherwise break the table
    table("Learned speed, means over every fourth cat", "", "ours", "stock", "times faster")
    photos, seconds = list(islice(labelled("cats"), 0, None, 4)), {Ours: [], Stock: []}
    for image, truth in [photos[0], *photos]:
        for way, times in seconds.items():
            timed = Timed(way, image)
            simulate(timed, truth, most_clicks=3, stop_at=2)
            times.append((timed.ready, np.mean(timed.clicks)))
    # The first round only warms up.
    means = (np.mean(times[1:], axis=0) for times in seconds.values())
    for title, ours, stock in zip(("photo ready", "a click"), *means, strict=True):
        row(title, duration(ours), duration(stock), f"{stock / ours:.1f}")


def run():
    speed()
    accuracy()
    clicks()
