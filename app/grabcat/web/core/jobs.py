"""Running a request's work in the scheduler, and stopping it if the client leaves."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool

from grabcat.runtime.scheduler import Priority, Scheduler

Result = TypeVar("Result")
Memory = int | Callable[[], int]  # bytes, or a function if the estimate needs to read the store

# An edit runs at least this long before it can be cancelled, so a quick one is saved even if the
# page closes at once. The page shows its Cancel button only after this time.
_EDIT_SECONDS = 0.45


class JobRunner:
    def __init__(self, request: Request) -> None:
        self._request, self._user = request, request.state.workspace.id
        self._scheduler: Scheduler = request.app.state.services.scheduler

    async def quick(self, work: Callable[[], Result]) -> Result:
        """Run work that takes a fraction of a second for any input, at high priority."""
        return await self._result(self._submit(work, 0, Priority.QUICK))

    async def run(self, work: Callable[[], Result], memory: Memory = 0) -> Result:
        return await self._result(self._submit(work, await _bytes(memory)))

    async def edit(self, work: Callable[[], Result], memory: Memory = 0) -> Result:
        """Run work that changes stored data. It cannot be cancelled in its first moments."""
        return await self._result(self._submit(work, await _bytes(memory)), _EDIT_SECONDS)

    def ahead(self, work: Callable[[], object], memory: int) -> None:
        """Start work early to fill the cache, unless other jobs are waiting."""
        if not self._scheduler.has_backlog:
            self._submit(work, memory)

    def _submit(
        self, work: Callable[[], Result], memory: int, priority: Priority | None = None
    ) -> Future[Result]:
        return self._scheduler.submit(work, self._user, memory, priority)

    async def _result(self, job: Future[Result], least_seconds: float = 0) -> Result:
        watcher = asyncio.ensure_future(self._cancel_once_client_leaves(job, least_seconds))
        try:
            return await asyncio.wrap_future(job)
        finally:
            watcher.cancel()

    async def _cancel_once_client_leaves(self, job: Future[Any], least_seconds: float) -> None:
        await asyncio.sleep(least_seconds)
        while (await self._request.receive())["type"] != "http.disconnect":
            pass
        job.cancel()


async def _bytes(memory: Memory) -> int:
    return await run_in_threadpool(memory) if callable(memory) else memory


async def _jobs(request: Request) -> JobRunner:
    return JobRunner(request)


JobsDep = Annotated[JobRunner, Depends(_jobs)]
