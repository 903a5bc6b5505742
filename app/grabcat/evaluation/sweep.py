"""Running settings over a dataset. The unit of work is a pure function of one image."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from grabcat.cutout.selector import Selector
from grabcat.evaluation.clicker import clicks_needed, simulate
from grabcat.evaluation.combinations import in_effect
from grabcat.evaluation.datasets.survey import Example
from grabcat.evaluation.scoring import Score, Scorer
from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import Size
from grabcat.runtime.cache import Cache
from grabcat.runtime.errors import GrabCatError, ImageError
from grabcat.runtime.parallel import on_one_core
from grabcat.segmentation.cost import plan
from grabcat.segmentation.pipeline import segment_photo
from grabcat.segmentation.settings import Settings

_SHARED_BYTES = 96 * 2**20  # of shrunk pictures, features and trees, for each image in progress
_BYTES_PER_PIXEL = 14  # the photo, the truth, and the masks that are compared


class Outcome(NamedTuple):
    score: Score | None  # None if the image failed
    remark: str = ""  # why it failed, or how the result departs from the settings


class Clicks(NamedTuple):
    clicks: int  # that the simulated user needs to reach IoU 0.90, or 20
    iou: float  # after the last


def score_example(
    example: Example, sweep: Sequence[Settings], give_way: Callable[[], None] = lambda: None
) -> list[Outcome]:
    """Decoding, features and trees are shared. `give_way` is called between timed runs."""
    try:
        pixels, truth = example.pixels(), example.truth()
        if Size.of(pixels) != Size.of(truth):
            raise ImageError(f"The mask is {Size.of(truth)}, but the photo is {Size.of(pixels)}.")
        scorer = Scorer(truth)
    except GrabCatError as error:
        return [Outcome(None, str(error))] * len(sweep)
    photo = Photo(None, Size.of(pixels), lambda: pixels, Cache(_SHARED_BYTES))

    def run(settings: Settings) -> Outcome:
        give_way()
        try:
            result = segment_photo(photo, settings)
        except GrabCatError as error:
            return Outcome(None, str(error))
        return Outcome(scorer.score(result), " ".join(result.notices))

    with on_one_core():
        return [run(settings) for settings in sweep]


def count_clicks(example: Example) -> Clicks:
    ious = simulate(Selector(example.pixels()), example.truth())
    return Clicks(clicks_needed(ious), ious[-1])


def memory_needed(size: Size, sweep: Sequence[Settings]) -> int:
    clustering = max((plan(size, settings).memory for settings in sweep), default=0)
    return _BYTES_PER_PIXEL * size.pixels + _SHARED_BYTES + clustering


def rehearse(sweep: Sequence[Settings]) -> None:
    """Run each kind of setting on a tiny picture, so that no image's time includes compiling."""
    photo = Photo.of(np.random.default_rng(0).integers(0, 256, (24, 24, 3), np.uint8))
    kinds = {in_effect(one, "seed", "k", "resize", "max_pixels"): one for one in sweep}
    for settings in kinds.values():
        with suppress(GrabCatError):  # the real images will report it
            segment_photo(photo, settings.model_copy(update={"resize": None, "max_pixels": 400}))
