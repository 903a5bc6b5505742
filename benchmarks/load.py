"""A class at once, on loopback for 40 seconds. The clients share the server's two cores."""

import asyncio
import random
import tempfile
import time

import httpx
import numpy as np

from benchmarks import contention
from benchmarks.inputs import DATA, LARGE_CAT
from benchmarks.measure import row, table
from benchmarks.memory import peak_memory
from grabcat.models.weights import ALL_WEIGHTS, require_weights
from grabcat.runtime.wording import duration
from tests.pictures import zipped
from tests.server import Server

SECONDS, STUDENTS, UPLOADERS, RERUN_EVERY, UPLOAD_EVERY = 40, 60, 5, 2, 5
CUTTERS, CUT_EVERY = 3, 13


async def classroom(server):
    reruns, photos, cutouts, failures = [], [], [], []
    large, rng = LARGE_CAT.read_bytes(), random.Random(0)

    async def join():
        client = httpx.AsyncClient(base_url=server.url, timeout=60, verify=False)
        await client.get(server.links[1])
        # This creates the visitor, as a browser's first page does, before anything is timed.
        (await client.get("/api/images")).raise_for_status()
        return client

    async def every(period, action, times):
        await asyncio.sleep(rng.uniform(0, period))
        for _ in range(SECONDS // period):
            if time.monotonic() > end:
                return
            start = time.perf_counter()
            try:
                await action()
            except httpx.HTTPError as error:
                failures.append(error)
            times.append(time.perf_counter() - start)
            await asyncio.sleep(period - times[-1])

    def student(client):
        async def rerun():
            (
                await client.get("/api/lab/run", params={"seed": rng.randrange(10**6)})
            ).raise_for_status()

        return every(RERUN_EVERY, rerun, reruns)

    def uploader(client):
        async def upload_and_segment():
            added = (await client.post("/api/images", files={"file": large})).raise_for_status()
            view = f"/api/images/{added.json()['id']}/views/outlines?screen=true"
            (await client.get(view)).raise_for_status()

        return every(UPLOAD_EVERY, upload_and_segment, photos)

    def cutter(client):
        async def cut_out_and_click():
            added = (await client.post("/api/images", files={"file": large})).raise_for_status()
            image = f"/api/images/{added.json()['id']}"
            click = {"action": "click", "points": [[2000, 1500]], "model": "learned"}
            for step in ({"action": "guess"}, click):
                (await client.post(f"{image}/selection", json=step)).raise_for_status()
                (await client.get(f"{image}/exports/composite?screen=true")).raise_for_status()

        return every(CUT_EVERY, cut_out_and_click, cutouts)

    roles = [student] * STUDENTS + [uploader] * UPLOADERS + [cutter] * CUTTERS
    clients, sweeper = [await join() for _ in roles], await join()
    cats = zipped(
        {str(path.relative_to(DATA)): path.read_bytes() for path in DATA.glob("cats/*/*.*g")}
    )
    dataset = (await sweeper.post("/api/datasets", files={"file": ("cats.zip", cats)})).json()
    sweep = f"/api/datasets/{dataset['id']}/sweep"
    values = {
        "k": [str(k) for k in range(8, 108)],
        "method": ["kmeans", "hac"],
        "features": ["rgb,xy", "lab,xy"],
    }
    (await sweeper.post(sweep, json={"values": values})).raise_for_status()
    end = time.monotonic() + SECONDS
    await asyncio.gather(*(role(client) for role, client in zip(roles, clients, strict=True)))
    return reruns, photos, cutouts, failures, (await sweeper.get(sweep)).json()


def run():
    for weights in ALL_WEIGHTS:
        require_weights(weights)
    options = "--classroom", "--host", "127.0.0.1"
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder, *options) as server,
        peak_memory(server.wait_until_compiled()) as peak,
    ):
        reruns, photos, cutouts, failures, sweep = asyncio.run(classroom(server))
    table("A class at once", "", "measured", "target")
    row("errors", len(failures), 0)
    row(f"{len(reruns)} reruns: median", duration(np.median(reruns)), "")
    row("95% within", duration(np.quantile(reruns, 0.95)), "300 ms")
    row(
        f"{len(photos)} 12 MP photos uploaded and segmented: median",
        duration(np.median(photos)),
        "",
    )
    title = f"{len(cutouts)} more guessed, clicked with the model and shown twice: median"
    row(title, duration(np.median(cutouts)), "")
    row("the sweep's scores meanwhile", f"{sweep['done']} of {sweep['total']}", "")
    row("the server's peak memory", peak(), "2 GB")
    contention.run()
