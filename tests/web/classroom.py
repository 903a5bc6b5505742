"""A class in memory, with a client for each browser."""

import re
from contextlib import AsyncExitStack, asynccontextmanager

import httpx

from grabcat.web.app import create_app

URL = "http://class.test"


class Classroom:
    def __init__(self, app, stack):
        self.app, self.members, self._stack = app, app.state.access.members, stack
        self.teacher = None

    @property
    def join_link(self):
        return self.app.state.access.join_link

    async def enter(self, link=None):
        """Opens a browser, and in it a link, if given."""
        client = httpx.AsyncClient(transport=httpx.ASGITransport(self.app), base_url=URL)
        await self._stack.enter_async_context(client)
        if link:
            assert (await client.get(link)).status_code == 303
        return client

    async def join(self):
        """The join link only gives a ticket. The request after it creates the visitor."""
        student = await self.enter(self.join_link)
        (await student.get("/api/images")).raise_for_status()
        return student


@asynccontextmanager
async def open_class(folder):
    app = create_app(folder, URL)
    async with AsyncExitStack() as stack:
        stack.callback(app.state.services.close)
        classroom = Classroom(app, stack)
        secret = classroom.members.secret_of(app.state.services.store.owner)
        classroom.teacher = await classroom.enter(app.state.access.link(secret))
        yield classroom


def link_in(response):
    return re.search(rf"{URL}/enter/[\w-]+", response.text)[0]
