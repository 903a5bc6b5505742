import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import grabcat
from grabcat.runtime.cache import Cache
from grabcat.runtime.cancel import Cancelled, cancelled_by
from grabcat.runtime.parallel import parallel_map


def test_nested_maps_cannot_deadlock():
    sums = parallel_map(lambda n: sum(parallel_map(abs, range(n))), range(40))
    assert sums == [n * (n - 1) // 2 for n in range(40)]


@pytest.mark.parametrize("linkage", ["centroid", "single", "average", None])
def test_clustering_heeds_the_cancel_flag(linkage):
    flag, points = threading.Event(), np.random.default_rng(0).random((100, 2))
    flag.set()
    with cancelled_by(flag), pytest.raises(Cancelled):
        grabcat.hac(points, linkage) if linkage else grabcat.kmeans(points, 2)


def test_the_cache_drops_the_least_recently_used():
    cache = Cache(25_000)
    for name in "abac":
        cache.get((name,), lambda: bytes(10_000))
    cache.get(("huge",), lambda: bytes(30_000))
    assert [name for name in ("a", "b", "c", "huge") if (name,) in cache] == ["a", "c"]


def test_the_cache_computes_once_for_all_who_ask():
    cache, calls, everyone = Cache(), [], threading.Barrier(4)

    def ask(_):
        everyone.wait()
        return cache.get(("key",), lambda: (calls.append(1), threading.Event().wait(0.05), 7)[2])

    assert list(ThreadPoolExecutor(4).map(ask, range(4))) == [7] * 4
    assert calls == [1]
