import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import grabcat
from grabcat.runtime.cache import Cache
from grabcat.runtime.cancel import Cancelled, cancelled_by
from grabcat.runtime.errors import BusyError
from grabcat.runtime.memory import MemoryBudget
from grabcat.runtime.parallel import parallel_map
from grabcat.runtime.queues import WorkQueue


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


def test_owners_take_turns_and_a_full_queue_refuses():
    queue, gate, order = WorkQueue("test", 1, most_waiting=5, most_each=3), threading.Event(), []
    queue.submit("blocker", gate.wait)
    futures = [queue.submit(name, lambda name=name: order.append(name)) for name in "aaabb"]
    for owner in "ac":
        with pytest.raises(BusyError):
            queue.submit(owner, print)
    gate.set()
    for future in futures:
        future.result(5)
    assert "".join(order) == "ababa"


def test_one_owner_cannot_hold_every_thread():
    queue, gate = WorkQueue("test", 2, most_waiting=9, most_each=9), threading.Event()
    for _ in range(4):
        queue.submit("greedy", gate.wait)
    assert queue.submit("other", lambda: "served").result(5) == "served"
    gate.set()


def test_a_job_waits_for_memory_until_it_is_cancelled():
    budget, flag = MemoryBudget(2**30), threading.Event()
    flag.set()
    with budget.reserve(2**40), cancelled_by(flag), pytest.raises(Cancelled):
        budget.reserve(2**29).__enter__()
    with cancelled_by(flag), budget.reserve(2**29), budget.reserve(2**29):
        pass
