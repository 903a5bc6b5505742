"""How uvicorn serves the application."""

import os
import socket
import threading

import uvicorn
from starlette.types import ASGIApp

from grabcat.runtime.scheduler import Scheduler

_MOST_SECONDS_TO_EXIT = 3.5


def server_config(app: ASGIApp, lifespan: bool = True) -> uvicorn.Config:
    # An access log would record the secrets in links.
    return uvicorn.Config(
        app,
        lifespan="on" if lifespan else "off",
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        timeout_keep_alive=30,
        timeout_graceful_shutdown=2,
    )


class MainServer(uvicorn.Server):
    """Exits within five seconds of Ctrl+C, whatever it is working on."""

    def __init__(self, app: ASGIApp, scheduler: Scheduler) -> None:
        super().__init__(server_config(app))
        self._scheduler = scheduler

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Force the exit, because a plugin or a long kernel cannot be cancelled. The store is safe
        # even if the process is killed.
        watchdog = threading.Timer(_MOST_SECONDS_TO_EXIT, os._exit, [1])
        watchdog.daemon = True
        watchdog.start()
        self._scheduler.stop()
        await super().shutdown(sockets)
