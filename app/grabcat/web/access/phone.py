"""A second listener, on the LAN, that lets the owner's phone in while it is open."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp, Receive, Scope, Send

from grabcat.runtime.errors import InputError
from grabcat.store.members import new_secret
from grabcat.web.access import addresses
from grabcat.web.core.serving import server_config

FROM_PHONE_LISTENER = "grabcat.phone"


class _SideServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # Ctrl+C belongs to the main server


class PhoneListener:
    def __init__(self) -> None:
        self.url: str | None = None  # while open
        self.secret = new_secret()
        self._running: tuple[_SideServer, asyncio.Task[None]] | None = None

    def open(self, app: ASGIApp) -> None:
        if self._running:
            return
        if not (host := addresses.lan_address()):
            raise InputError("This computer is on no network. Join the same Wi-Fi as your phone.")

        async def marked(scope: Scope, receive: Receive, send: Send) -> None:
            await app({**scope, FROM_PHONE_LISTENER: True}, receive, send)

        listener, server = addresses.listen(host, 0), _SideServer(server_config(marked, False))
        self.url = addresses.url_of(listener)
        self._running = server, asyncio.create_task(server.serve([listener]))

    async def close(self) -> None:
        if self._running:
            (server, task), self._running = self._running, None
            self.url, self.secret, server.should_exit = None, new_secret(), True
            await task
