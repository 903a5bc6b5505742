"""Killing a busy server again and again, and checking after each start that nothing is missing."""

import hashlib
import itertools
import random
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import httpx

from tests.pictures import RED, noise, squares, to_bytes, where, zipped
from tests.server import Server


class Workload:
    """Uploads, edits and sweeps, remembering what the server acknowledged."""

    def __init__(self, client):
        self.digests, self.painted, self.scored = {}, 0, 0
        self.counter = itertools.count()
        self.canvas = f"/api/images/{self.upload(client)}"
        mask = to_bytes(where(squares(), RED))
        files = {f"imgs/{n}.png": to_bytes(noise(60, 90, seed=n)) for n in range(12)}
        files |= {f"gt/{n}.png": mask for n in range(12)}
        dataset = client.post("/api/datasets", files={"file": ("set.zip", zipped(files))}).json()
        self.dataset = f"/api/datasets/{dataset['id']}"

    def upload(self, client):
        content = to_bytes(noise(300, 300, seed=next(self.counter)))
        image = client.post("/api/images", files={"file": content}).raise_for_status().json()["id"]
        self.digests[image] = hashlib.sha256(content).digest()
        return image

    def edit(self, client):
        """Each edit selects one more dot, five pixels in size."""
        row, column = divmod(self.painted, 70)
        dot = {"action": "brush", "points": [[2 + 4 * column, 2 + 4 * row]], "radius": 1}
        client.post(f"{self.canvas}/selection", json=dot).raise_for_status()
        self.painted += 1
        time.sleep(0.02)

    def sweep(self, client):
        if not client.get(f"{self.dataset}/sweep").json()["running"]:
            values = {"seed": [str(next(self.counter))], "k": ["40", "80"]}
            client.post(f"{self.dataset}/sweep", json={"values": values}).raise_for_status()
        self.scored = self.count_scores(client)
        time.sleep(0.1)

    def count_scores(self, client):
        rows = client.get(f"{self.dataset}/results").json()["combinations"]
        return sum(row["images"] for row in rows)

    def check(self, client, folder):
        for image, digest in self.digests.items():
            assert hashlib.sha256((folder / "files" / image).read_bytes()).digest() == digest
        assert self.digests.keys() <= {image["id"] for image in client.get("/api/images").json()}
        # The edit under way may have been saved without being acknowledged.
        assert client.get(f"{self.canvas}/selection").json()["pixels"] / 5 - self.painted in (0, 1)
        assert self.count_scores(client) >= self.scored
        with closing(sqlite3.connect(folder / "grabcat.sqlite")) as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            listed = dict(database.execute("SELECT id, bytes FROM files"))
        assert {path.name: path.stat().st_size for path in (folder / "files").iterdir()} == listed


def survive_kills(folder, kills):
    """Returns how many uploads, edits and scores were acknowledged, all of which were kept."""
    rng, load = random.Random(0), None

    def repeat(action, server):
        with (
            suppress(httpx.TransportError),
            httpx.Client(base_url=server.url, timeout=60) as client,
        ):
            for _ in range(1000):
                action(client)

    for _ in range(kills):
        with ThreadPoolExecutor() as pool, Server(folder) as server:
            client = server.wait_until_compiled().client()
            load = load or Workload(client)
            load.check(client, folder)
            working = [
                pool.submit(repeat, one, server) for one in (load.upload, load.edit, load.sweep)
            ]
            time.sleep(rng.uniform(0.3, 1))
        for work in working:
            work.result()
    with Server(folder) as server:
        load.check(server.client(), folder)
    return len(load.digests), load.painted, load.scored
