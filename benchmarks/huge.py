"""From upload to export through the API, for the 12 MP cat and the same enlarged to the limit."""

import time

from benchmarks.browser import warm_server
from benchmarks.inputs import cat
from benchmarks.measure import row, table
from benchmarks.memory import peak_memory
from grabcat.runtime.wording import duration
from tests.pictures import to_bytes


def whole_job(client, content):
    times, start = [], time.perf_counter()

    def call(method, url, **options):
        response = client.request(method, url, **options).raise_for_status()
        times.append(time.perf_counter() - start - sum(times))
        return response

    added = call("POST", "/api/images", files={"file": content}).json()
    image, middle = f"/api/images/{added['id']}", [added["width"] // 2, added["height"] // 2]
    call("GET", f"{image}/views/outlines?screen=true")
    call("POST", f"{image}/selection", json={"action": "click", "points": [middle]})
    call("GET", f"{image}/exports/cutout")
    client.put(f"{image}/background", json={"background": "sample:beach"})
    call("GET", f"{image}/exports/composite?format=jpg")
    return [*times, sum(times)]


def run():
    steps = "upload", "segment", "first click", "cut-out as PNG", "composite as JPEG", "in all"
    table("From upload to export", "photo", *steps, "the server's peak memory")
    for title, pixels in [("12 MP", None), ("120 MP", 119_900_000)]:
        content = to_bytes(cat(pixels), "JPEG", quality=90)
        with warm_server() as server, peak_memory(server) as peak:
            row(title, *map(duration, whole_job(server.client(), content)), peak())
