"""Noticing, before each request, that a plugin was edited."""

import asyncio
import threading
from concurrent.futures import Future

from grabcat.segmentation.own.plugins import take_up_edits, take_up_names

_MOST_SECONDS_WAITED = 3  # a plugin may never finish loading


async def follow_plugin_edits() -> None:
    if not (edited := take_up_edits()):
        return
    done: Future[None] = Future()

    def work() -> None:
        take_up_names(edited)
        done.set_result(None)

    threading.Thread(target=work, daemon=True).start()
    await asyncio.wait([asyncio.wrap_future(done)], timeout=_MOST_SECONDS_WAITED)
