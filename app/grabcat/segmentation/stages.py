"""Caching the stages of a photo's segmentation, and keeping account of their time."""

from collections import defaultdict
from collections.abc import Callable
from time import perf_counter

from grabcat.imaging.photo import Photo
from grabcat.runtime.cache import Key, Value


class Stages:
    """One job's use of the cache. A stage's key is its name and all that its value depends on.

    A cached value carries the time that it and the stages beneath it once took, so `seconds` tells
    what the job would cost alone, however much of it was shared.
    """

    def __init__(self, photo: Photo) -> None:
        self.photo = photo
        self._costs: dict[Key, float] = {}
        self._waited = 0.0

    def run(self, key: Key, compute: Callable[[], Value]) -> Value:
        outer_costs, outer_waited, start = self._costs, self._waited, perf_counter()

        def timed() -> tuple[Value, dict[Key, float]]:
            self._costs, self._waited = {}, 0.0
            began = perf_counter()
            value = compute()
            return value, self._costs | {key: perf_counter() - began - self._waited}

        value, costs = self.photo.derived(key, timed)
        self._costs, self._waited = outer_costs | costs, outer_waited + perf_counter() - start
        return value

    def untimed(self, compute: Callable[[], Value]) -> Value:
        """For decoding, which is no part of segmenting."""
        start = perf_counter()
        value = compute()
        self._waited += perf_counter() - start
        return value

    @property
    def seconds(self) -> dict[str, float]:
        totals: dict[str, float] = defaultdict(float)
        for key, seconds in self._costs.items():
            totals[str(key[0])] += seconds
        return dict(totals)
