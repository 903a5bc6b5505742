"""How long the teacher's step takes to reach 60 following students, on loopback.

The clients share the server's cores. Stepping sends only the address. A new seed also makes each
student fetch the run, as their page does. Drawing it in a browser is not timed.
"""

import asyncio
import json
import ssl
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path
from urllib.parse import parse_qsl

import httpx
import numpy as np

from benchmarks.measure import row, table
from grabcat.runtime.wording import duration
from tests.server import Server
from tests.web.nginx import HOW_TO_GET, documented_nginx, find_nginx

STUDENTS, CHANGES, PAUSE = 60, 40, 0.1
CHANGED = {"a step": "step", "a new seed, with its run": "seed"}


async def news_from(client):
    async with client.stream("GET", "/api/live", headers={"Accept": "text/event-stream"}) as stream:
        async for line in stream.raise_for_status().aiter_lines():
            if line.startswith("data:"):
                yield json.loads(line.removeprefix("data:"))


async def follow(student, news, name, value):
    """Returns once the student has what it takes to draw the screen with this setting."""
    async for latest in news:
        settings = dict(parse_qsl((latest["screen"] or "?")[1:]))
        if settings.get(name) == str(value):
            if name == "seed":
                (await student.get("/api/lab/run", params={"seed": value})).raise_for_status()
            return
    raise ConnectionError("A student's stream of events ended.")


async def lead(server, url):
    """For each kind of change, the seconds from the teacher's request to the last student."""
    trusting = ssl.create_default_context()  # nginx has a certificate made for this run
    trusting.check_hostname, trusting.verify_mode = False, ssl.CERT_NONE
    async with AsyncExitStack() as stack:

        async def enter(link):
            client = httpx.AsyncClient(base_url=url, timeout=60, verify=trusting)
            await stack.enter_async_context(client)
            await client.get(httpx.URL(link).path)
            (await client.get("/api/lab/run")).raise_for_status()
            news = news_from(client)
            stack.push_async_callback(news.aclose)
            await anext(news)
            return client, news

        teacher, _ = await enter(server.links[0])
        students = [await enter(server.links[1]) for _ in range(STUDENTS)]
        assert (await teacher.get("/api/live")).json()["present"] == STUDENTS
        times = {title: [] for title in CHANGED}
        for title, name in CHANGED.items():
            for value in range(2, 2 + CHANGES):
                await asyncio.sleep(PAUSE)
                start = time.perf_counter()
                sending = teacher.put("/api/live/screen", json={name: value})
                following = (follow(*student, name, value) for student in students)
                sent, *_ = await asyncio.wait_for(asyncio.gather(sending, *following), 30)
                times[title].append(time.perf_counter() - start)
                sent.raise_for_status()
        return times


def report(way, times):
    for title, seconds in times.items():
        row(f"{title}, {way}", duration(np.median(seconds)), duration(max(seconds)), "300 ms")


def run():
    title = f"From the teacher to the last of {STUDENTS} students, {CHANGES} times"
    table(title, "", "median", "slowest", "target")
    options = "--classroom", "--host", "127.0.0.1"
    with tempfile.TemporaryDirectory() as folder:
        with Server(Path(folder, "direct"), *options) as server:
            report("direct", asyncio.run(lead(server.wait_until_compiled(), server.url)))
        if not find_nginx():
            print(HOW_TO_GET)
            return
        with documented_nginx(Path(folder)) as (outer, inner):
            url = f"https://127.0.0.1:{outer}"
            with Server(
                Path(folder, "proxied"), *options, "--public-url", url, port=inner
            ) as server:
                report("behind nginx", asyncio.run(lead(server.wait_until_compiled(), url)))
