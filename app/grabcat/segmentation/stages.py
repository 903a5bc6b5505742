"""Caching the stages of a photo's segmentation, and timing them."""

from collections import defaultdict
from collections.abc import Callable
from time import perf_counter

from grabcat.imaging.photo import Photo
from grabcat.runtime.cache import Key, Value


class Stages:
    """Runs the stages of one job through the photo's cache.

    A stage's key is its name, followed by everything that its value depends on. A cached value is
    stored with the time that it took, and the times of the stages that it used. So `seconds` says
    how long the job would take with an empty cache.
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
        """Run work that must not be counted as segmenting time, such as decoding the photo."""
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
