"""Running a request's work off the event loop, and stopping it if the client leaves."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from functools import partial
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request

from grabcat.imaging.photo import Photo
from grabcat.runtime.cancel import Cancelled, cancelled_by
from grabcat.runtime.queues import WorkQueue
from grabcat.segmentation.cost import plan
from grabcat.segmentation.settings import Settings
from grabcat.web.dependencies import Own, Shared

Result = TypeVar("Result")

# Bytes for each of a photo's pixels: Pillow's copy and ours; labels, a picture and its encoding.
DECODING_BYTES = 11
_FULL_SIZE_BYTES = 14
# A background and a canvas, whose sizes are not known until the subject has been cut out.
COMPOSITING_MEMORY = 300 * 2**20


def memory_for(photo: Photo, settings: Settings | None = None, full_size: bool = False) -> int:
    per_pixel = max(_FULL_SIZE_BYTES * full_size, 0 if photo.has(("pixels",)) else DECODING_BYTES)
    return per_pixel * photo.size.pixels + (plan(photo.size, settings).memory if settings else 0)


class JobRunner:
    def __init__(self, request: Request, services: Shared, workspace: Own) -> None:
        self._request, self._services, self._owner = request, services, workspace.id

    async def quick(self, work: Callable[[], Result]) -> Result:
        """For work that takes a fraction of a second, whatever the input."""
        return await self._run(self._services.quick_work, work, memory=0, cancellable=True)

    async def heavy(self, work: Callable[[], Result], memory: int = 0) -> Result:
        return await self._run(self._services.photo_work, work, memory, cancellable=True)

    async def edit(self, work: Callable[[], Result], memory: int) -> Result:
        """For a change that must be kept even if the page closes before the answer."""
        return await self._run(self._services.photo_work, work, memory, cancellable=False)

    def ahead(self, work: Callable[[], object], memory: int) -> None:
        """Fill the cache with what is about to be asked for, unless others are waiting."""
        if self._services.photo_work.has_free_thread:
            self._submit(self._services.photo_work, work, memory, self._services.stopping)

    def _submit(
        self, queue: WorkQueue, work: Callable[[], Result], memory: int, flag: threading.Event
    ) -> Future[Result]:
        def job() -> Result:
            with cancelled_by(flag), self._services.memory.reserve(memory):
                return work()

        return queue.submit(self._owner, partial(copy_context().run, job))

    async def _run(
        self, queue: WorkQueue, work: Callable[[], Result], memory: int, cancellable: bool
    ) -> Result:
        flag = threading.Event()
        result = asyncio.wrap_future(self._submit(queue, work, memory, flag))
        if not cancellable:
            return await result
        left = asyncio.ensure_future(self._client_left())
        try:
            either: list[asyncio.Future[Any]] = [result, left]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if not result.done():
                raise Cancelled
            return result.result()
        finally:
            flag.set()
            left.cancel()
            result.cancel()

    async def _client_left(self) -> None:
        while (await self._request.receive())["type"] != "http.disconnect":
            pass


Jobs = Annotated[JobRunner, Depends()]
