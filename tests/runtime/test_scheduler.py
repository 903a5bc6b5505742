import threading
from contextlib import closing
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grabcat.runtime.cancel import Cancelled, check_cancelled
from grabcat.runtime.errors import BusyError
from grabcat.runtime.scheduler import Priority, Scheduler

MB = 2**20


class Held:
    """A job that runs until it is released or cancelled."""

    def __init__(self, scheduler, user, megabytes=0, priority=None):
        self.started, self._released = threading.Event(), threading.Event()
        self.job = scheduler.submit(self._work, user, megabytes * MB, priority)

    def _work(self):
        self.started.set()
        while not self._released.wait(0.002):
            check_cancelled()

    def finish(self):
        self._released.set()
        self.job.result(5)

    @property
    def waits(self):
        return not self.started.wait(0.05)


@pytest.fixture
def scheduler():
    with closing(Scheduler(1000 * MB)) as made:
        yield made


def test_users_take_turns(scheduler):
    blocker, order = Held(scheduler, "blocker", 700), []
    jobs = [
        scheduler.submit(lambda user=user: order.append(user), user, 700 * MB) for user in "aaabb"
    ]
    blocker.finish()
    for job in jobs:
        job.result(5)
    assert "".join(order) == "ababa"


def test_a_greedy_user_is_refused_and_others_are_served(scheduler):
    with pytest.raises(BusyError):
        for _ in range(50):
            Held(scheduler, "greedy")
    assert scheduler.submit(lambda: "served", "other").result(5) == "served"


def test_jobs_that_wait_for_memory_hold_no_thread(scheduler):
    Held(scheduler, "huge", 5000)
    waiting = [Held(scheduler, user, 400) for user in "abcdef"]
    for megabytes in (1, 200):
        assert scheduler.submit(lambda: "served", "other", megabytes * MB).result(5) == "served"
    assert all(one.waits for one in waiting)


def test_later_jobs_cannot_starve_one_that_waits_for_memory(scheduler):
    first, large = Held(scheduler, "a", 400), Held(scheduler, "b", 700)
    later = Held(scheduler, "c", 400)
    assert later.waits
    first.finish()
    assert large.started.wait(5) and later.waits


def test_a_batch_job_gives_up_its_memory_and_stays_behind(scheduler):
    batch = Held(scheduler, "a", 700, Priority.BATCH)
    assert batch.started.wait(5)
    next_batch, export = Held(scheduler, "a", 700, Priority.BATCH), Held(scheduler, "b", 700)
    assert export.started.wait(5) and next_batch.waits
    assert isinstance(batch.job.exception(5), Cancelled)
    export.finish()
    assert next_batch.started.wait(5)


def test_a_batch_job_that_is_giving_way_is_stopped_for_its_memory(scheduler):
    Held(scheduler, "busy")
    batch = scheduler.submit(lambda: scheduler.give_way(60), "a", 700 * MB, Priority.BATCH)
    assert Held(scheduler, "b", 700).started.wait(5)
    assert isinstance(batch.exception(5), Cancelled)


def test_cancelling_a_waiting_job_lets_those_behind_it_start(scheduler):
    Held(scheduler, "a", 400)
    large, later = Held(scheduler, "b", 700), Held(scheduler, "c", 400)
    large.job.cancel()
    assert later.started.wait(5) and large.waits
    assert isinstance(large.job.exception(5), Cancelled)


@given(
    st.lists(st.tuples(st.sampled_from("abc"), st.integers(65, 750), st.booleans()), max_size=20)
)
def test_every_job_ends_and_the_budget_is_never_passed(requests):
    lock, in_use, peaks = threading.Lock(), [], []

    def work(megabytes):
        with lock:
            in_use.append(megabytes)
            peaks.append(sum(in_use))
        threading.Event().wait(0.001)
        with lock:
            in_use.remove(megabytes)

    with closing(Scheduler(1000 * MB)) as scheduler:
        jobs = [
            scheduler.submit(
                partial(work, size), user, size * MB, Priority.BATCH if batch else None
            )
            for user, size, batch in requests
        ]
        for job in jobs:
            job.result(5)
    assert len(peaks) == len(requests) and max(peaks, default=0) <= 1000
