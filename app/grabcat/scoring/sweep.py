"""Running settings over a dataset. The unit of work is a pure function of one pair."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import Size
from grabcat.runtime.assets import ModelSource
from grabcat.runtime.cache import Cache
from grabcat.runtime.errors import GrabCatError, ImageError
from grabcat.runtime.parallel import on_one_core
from grabcat.scoring.clicker import clicks_needed, simulate
from grabcat.scoring.datasets.pair import Pair
from grabcat.scoring.scorer import Scorer, check_scorable
from grabcat.scoring.table import Outcome
from grabcat.segmentation.cost import plan
from grabcat.segmentation.pipeline import segment_photo
from grabcat.segmentation.settings import Settings
from grabcat.selection.selector import Selector

_SHARED_BYTES = 96 * 2**20  # of shrunk pictures, features and trees, for each image in progress
_BYTES_PER_PIXEL = 14  # the photo, the truth, and the masks that are compared


class Clicks(NamedTuple):
    clicks: int  # that the simulated user needs to reach IoU 0.90, or 20
    iou: float  # after the last


def outcomes(pair: Pair, sweep: Sequence[Settings], models: ModelSource) -> Iterator[Outcome]:
    """Yield one outcome for each of the settings. They share decoding, features and trees."""
    try:
        pixels, truth = pair.pixels(), pair.truth()
        if Size.of(pixels) != Size.of(truth):
            raise ImageError(f"The mask is {Size.of(truth)}, but the photo is {Size.of(pixels)}.")
        scorer = Scorer(truth)
    except GrabCatError as error:
        yield from [Outcome(None, str(error))] * len(sweep)
        return
    photo = Photo(None, Size.of(pixels), lambda: pixels, Cache(_SHARED_BYTES), models)
    for settings in sweep:
        try:
            with on_one_core():
                result = segment_photo(photo, settings)
                outcome = Outcome(scorer.score(result), " ".join(result.notices))
        except GrabCatError as error:
            outcome = Outcome(None, str(error))
        yield outcome


def count_clicks(pair: Pair) -> Clicks:
    check_scorable(truth := pair.truth())
    ious = simulate(Selector(pair.pixels()), truth)
    return Clicks(clicks_needed(ious), ious[-1])


def memory_needed(size: Size, sweep: Sequence[Settings]) -> int:
    clustering = max((plan(size, settings).memory for settings in sweep), default=0)
    return _BYTES_PER_PIXEL * size.pixels + _SHARED_BYTES + clustering


def rehearse(sweep: Sequence[Settings], models: ModelSource) -> None:
    """Run each kind of setting on a tiny picture, so that no image's time includes compiling."""
    photo = Photo.of(np.random.default_rng(0).integers(0, 256, (24, 24, 3), np.uint8), models)
    kinds = {one.canonical("seed", "k", "resize", "max_pixels"): one for one in sweep}
    for settings in kinds.values():
        with suppress(GrabCatError):  # the real images will report it
            segment_photo(photo, settings.model_copy(update={"resize": None, "max_pixels": 400}))
