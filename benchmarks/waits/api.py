"""The waits through the JSON API. Each step finds only what the ones before it left."""

import tempfile
import time
from contextlib import contextmanager
from functools import partial

from benchmarks.browser import warm_server
from benchmarks.waits.cases import Wait
from tests.server import Server


@contextmanager
def session():
    with warm_server() as server:
        yield partial(use, server.client())


def use(client, case, timed):
    def call(method, url, **options):
        return client.request(method, f"/api{url}", **options).raise_for_status()

    with tempfile.TemporaryDirectory() as folder:
        with timed(Wait.START):
            server = Server(folder)
        server.kill()
    work_on_photo(call, case, timed)
    work_on_dataset(call, case, timed)


def upload(call, url, path):
    with path.open("rb") as file:
        return call("POST", url, files={"file": file}).json()["id"]


def work_on_photo(call, case, timed):
    with timed(Wait.OPEN):
        image_id = upload(call, "/images", case.photo)
    with timed(Wait.OPEN_HEIC):
        heic_id = upload(call, "/images", case.heic)
    image, (x, y) = f"/images/{image_id}", case.middle

    def select(action, **fields):
        call("POST", f"{image}/selection", json={"action": action, **fields})

    with timed(Wait.SEGMENT_COURSE):
        call("POST", f"{image}/segmentation", json={"preset": "course", "method": "hac"})
    with timed(Wait.SEGMENT):
        call("POST", f"{image}/segmentation", json={})
    with timed(Wait.VIEW):
        call("GET", f"{image}/views/outlines")
    with timed(Wait.GUESS):
        select("guess")
    with timed(Wait.CLICK):
        select("click", points=[[x, y]])
    with timed(Wait.TIDY):
        for action in ("fill_holes", "drop_specks", "grow"):
            select(action)
    with timed(Wait.BOX):
        select("box", points=[[x // 4, y // 4], [x * 7 // 4, y * 7 // 4]])
    with timed(Wait.UNDO):
        select("undo")
    with timed(Wait.CUT_OUT):
        call("GET", f"{image}/exports/cutout")
    with timed(Wait.COMPOSITE):
        call("PUT", f"{image}/background", json={"background": f"image:{heic_id}"})
        call("GET", f"{image}/exports/composite?format=jpg")
    with timed(Wait.ARRANGE):
        made = call("POST", "/compositions", json={"image": image_id}).json()
    with timed(Wait.EXPORT):
        call("GET", f"/compositions/{made['id']}/export?format=jpg")
    with timed(Wait.LAB):
        for part in ("data", "run"):
            call("GET", f"/lab/{part}?input=photo-{image_id}&k=16")
    with timed(Wait.QUANTIZE):
        call("GET", f"/lab/quantized.gif?input=photo-{image_id}&k=16")
    for done in (image_id, heic_id):
        call("DELETE", f"/images/{done}?made=true")


def sweep(call, dataset, **request):
    call("POST", f"{dataset}/sweep", json=request)
    while call("GET", f"{dataset}/sweep").json()["running"]:
        time.sleep(0.05)


def work_on_dataset(call, case, timed):
    with timed(Wait.IMPORT):
        dataset = f"/datasets/{upload(call, '/datasets', case.dataset)}"
    with timed(Wait.SWEEP):
        sweep(call, dataset, settings=[{}])
    with timed(Wait.RESULTS):
        call("GET", f"{dataset}/results")
    with timed(Wait.PACK):
        call("GET", f"{dataset}/write-up")
    with timed(Wait.DELETE):
        call("DELETE", dataset)
    dataset = f"/datasets/{upload(call, '/datasets', case.clicked_dataset)}"
    with timed(Wait.NOC):
        sweep(call, dataset, clicks=True)
    call("DELETE", dataset)
