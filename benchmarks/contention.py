"""Small work beside huge work, stopping the server in the middle, and long selections."""

import random
import signal
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import median

from benchmarks.inputs import LARGE_CAT, cat
from benchmarks.measure import row, table
from grabcat.runtime.wording import duration
from tests.pictures import to_bytes, zipped
from tests.server import Server

HUGE = {"preset": "course", "k": 100, "resize": 1, "features": ["rgb", "xy", "lab", "hsv"]}


@contextmanager
def classroom():
    options = "--classroom", "--host", "127.0.0.1"
    with tempfile.TemporaryDirectory() as folder, Server(folder, *options) as server:
        yield server.wait_until_compiled()


class Visitor:
    """With one photo."""

    def __init__(self, server, content):
        self.client = server.client(1)
        added = self.client.post("/api/images", files={"file": content}).raise_for_status().json()
        self.image, self.size = f"/api/images/{added['id']}", (added["width"], added["height"])
        self.rng = random.Random(0)

    def timed(self, method, path, body=None):
        start = time.perf_counter()
        self.answer = self.client.request(method, f"{self.image}/{path}", json=body)
        return time.perf_counter() - start

    def click(self):
        point, keep = [self.rng.randrange(side) for side in self.size], self.rng.random() < 0.5
        seconds = self.timed(
            "POST", "selection", {"action": "click", "points": [point], "keep": keep}
        )
        self.answer.raise_for_status()
        return seconds

    def export(self, kind):
        seconds = self.timed("GET", f"exports/{kind}")
        self.answer.raise_for_status()
        return seconds


def beside_a_huge_segmentation():
    with classroom() as server, ThreadPoolExecutor(5) as pool:
        small = to_bytes(cat(300_000), "JPEG")
        *exporters, clicker = (Visitor(server, small) for _ in range(4))
        for visitor in [*exporters, clicker]:
            visitor.click()
        huge = pool.submit(
            Visitor(server, LARGE_CAT.read_bytes()).timed, "POST", "segmentation", HUGE
        )

        def repeat(action):
            times = []
            while not huge.done() and len(times) < 100:
                time.sleep(0.3)
                times.append(action())
            return times

        exports = [
            pool.submit(repeat, lambda one=one: one.export("composite")) for one in exporters
        ]
        clicks, exports = repeat(clicker.click), [one for run in exports for one in run.result()]
    for name, times in [("clicks", clicks), ("small exports", exports)]:
        spread = f"{duration(median(times))}; slowest {duration(max(times))}"
        row(f"{len(times)} {name} beside a huge segmentation", spread, "300 ms")


def beside_a_sweep():
    with classroom() as server:
        pixels = cat(48_000_000)
        photo, mask = to_bytes(pixels, "JPEG"), to_bytes(pixels[..., 0] > 128)
        visitor = Visitor(server, photo)
        visitor.click()
        alone = median(visitor.export("mask") for _ in range(5))
        files = {"file": zipped({"imgs/a.jpg": photo, "gt/a.png": mask})}
        dataset = visitor.client.post("/api/datasets", files=files).raise_for_status().json()["id"]
        sweep = f"/api/datasets/{dataset}/sweep"
        visitor.client.post(
            sweep, json={"values": {"k": list(range(2, 200)), "seed": [0, 1, 2]}}
        ).raise_for_status()
        time.sleep(2)
        assert visitor.client.get(sweep).json()["running"]
        during = [visitor.export("mask") for _ in range(3)]
    row(
        "a 48 MP mask export: alone; slowest in a sweep",
        f"{duration(alone)}; {duration(max(during))}",
        "",
    )


def stopping():
    with classroom() as server, ThreadPoolExecutor() as pool:
        take = {"action": "take", "segments": [0], "settings": HUGE}
        pool.submit(Visitor(server, LARGE_CAT.read_bytes()).timed, "POST", "selection", take)
        time.sleep(2)
        start = time.perf_counter()
        server.process.send_signal(signal.SIGINT)
        try:
            server.process.wait(60)
            row("Ctrl+C to exit, in a huge `take`", duration(time.perf_counter() - start), "5 s")
        except subprocess.TimeoutExpired:
            row("Ctrl+C to exit, in a huge `take`", "over a minute", "5 s")


def long_selection():
    with classroom() as server:
        visitor, steps = Visitor(server, to_bytes(cat(300_000), "JPEG")), 0
        for until in (10, 1990):
            clicks = [visitor.click() for _ in range(until - steps)][-9:]
            steps, back = until, []
            for step in (until - 1, 1):
                back.append(visitor.timed("POST", "selection", {"action": "forget", "step": step}))
                refused = "" if visitor.answer.is_success else ", refused"
                if not refused:
                    visitor.timed("POST", "selection", {"action": "undo"})
            times = "; ".join(map(duration, [median(clicks), *back])) + refused
            row(f"at step {until}: a click; taking back a recent one; the first", times, "")


def run():
    table("Under pressure", "", "measured", "target")
    for case in (beside_a_huge_segmentation, beside_a_sweep, stopping, long_selection):
        case()
