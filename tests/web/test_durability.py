"""Real server processes: killed, crowded, and out of disk."""

import io
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import httpx
import pytest

from grabcat.runtime.assets import USUAL_MODELS
from grabcat.runtime.cache import Cache
from grabcat.store.folder import Store
from grabcat.store.images import list_images
from grabcat.store.selections import StoredSelection
from grabcat.studio.library import Library
from tests.kills import survive_kills
from tests.pictures import noise, to_bytes
from tests.server import Server


def add(client, content):
    return client.post("/api/images", files={"file": content}).raise_for_status().json()["id"]


def test_what_was_acknowledged_survives_being_killed(tmp_path):
    uploads, edits, scores = survive_kills(tmp_path, kills=3)
    assert min(uploads, edits, scores) > 0


def test_many_threads_under_numbas_fragile_threading_layer(tmp_path):
    with Server(tmp_path, env={"NUMBA_THREADING_LAYER": "workqueue"}) as server:
        client = server.client()
        image = add(client, to_bytes(noise(300, 400)))

        def segment(number):
            settings = {
                "preset": "course",
                "method": ["kmeans", "hac"][number % 2],
                "k": 2 + number,
            }
            settings["max_pixels"] = 20_000 + number if number % 2 else None
            result = client.post(f"/api/images/{image}/segmentation", json=settings)
            return len(result.json()["segments"])

        assert list(ThreadPoolExecutor(8).map(segment, range(16))) == list(range(2, 18))


@pytest.fixture
def small_disk(tmp_path):
    mount = ["mount", "-t", "tmpfs", "-o", "size=3m", "tmpfs", tmp_path]
    if not hasattr(os, "geteuid") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("making a small disk needs the right to mount one")
    yield tmp_path
    subprocess.run(["umount", tmp_path], check=True)


def test_a_full_disk_is_named_and_harms_nothing(small_disk):
    with Server(small_disk / "data", env={"TMPDIR": str(small_disk)}) as server:
        client = server.client()
        image = f"/api/images/{add(client, to_bytes(noise(50, 50)))}"
        with suppress(OSError):
            (small_disk / "filler").write_bytes(bytes(4 * 2**20))
        refusals = [
            client.post("/api/images", files={"file": to_bytes(noise(n, n))}) for n in (90, 900)
        ]
        refusals.append(client.post(f"{image}/selection", json={"action": "invert"}))
        assert [(one.status_code, "disk is full" in one.text) for one in refusals] == [
            (507, True)
        ] * 3
        (small_disk / "filler").unlink()
        assert client.post(f"{image}/selection", json={"action": "invert"}).json()["pixels"] == 2500
        assert len(list((small_disk / "data" / "files").iterdir())) == 1


def test_deleting_frees_a_full_disk_even_after_a_restart(small_disk):
    def fill():
        with suppress(OSError), (small_disk / "filler").open("ab", buffering=0) as filler:
            while True:
                filler.write(bytes(4096))

    folder = small_disk / "data"
    with Server(folder) as server:
        client = server.client()
        images = [add(client, to_bytes(noise(150, 150, seed=seed))) for seed in range(3)]
        made = client.post(f"/api/images/{images[0]}/selection", json={"action": "invert"})
        made = client.post("/api/compositions", json={"image": images[0]}).json()
        client.delete(f"/api/images/{images.pop()}")  # which leaves the log with no spare room
        fill()
        assert client.delete(f"/api/compositions/{made['id']}").status_code == 204
        fill()
        assert client.delete(f"/api/images/{images.pop()}").status_code == 204
        assert shutil.disk_usage(small_disk).free >= 3 * 150 * 150
    fill()
    with Server(folder) as server:
        assert server.client().delete(f"/api/images/{images.pop()}").status_code == 204
    assert list((folder / "files").iterdir()) == []


def test_a_row_larger_than_the_reserve_is_deleted_from_a_full_disk(small_disk):
    store = Store(small_disk / "data")
    image = Library(store.owner, Cache(), USUAL_MODELS).add(io.BytesIO(to_bytes(noise(9, 9))), "a")
    StoredSelection.of(image).push({"action": "invert"}, os.urandom(900_000), None, None)
    store.database.erase_history()
    with suppress(OSError):
        (small_disk / "filler").write_bytes(bytes(4 * 2**20))
    with closing(store):
        image.delete()
        assert list_images(store.owner, "photo") == []


def test_a_second_server_is_refused_and_names_the_first(tmp_path):
    with Server(tmp_path) as server:
        importing = tmp_path / "files" / f"{'0' * 24}.part"
        importing.touch()
        for port in (0, server.port):
            command = [sys.executable, "-m", "grabcat", "--no-browser", "--port", str(port)]
            second = subprocess.run(
                [*command, "--data-dir", tmp_path], capture_output=True, text=True, timeout=60
            )
            assert second.returncode == 1 and f"at {server.url}." in second.stderr
        assert importing.exists()


SLOW_PLUGIN = """
import os, pathlib
import grabcat

@grabcat.register_feature
def endless(image):
    pathlib.Path(__file__).with_name("part").write_text(str(os.getpid()))
    pathlib.Path(__file__).with_name("part").rename(pathlib.Path(__file__).with_name("began"))
    while True:
        pass
"""


@pytest.fixture
def slow_server(tmp_path):
    (tmp_path / "slow.py").write_text(SLOW_PLUGIN)
    with Server(tmp_path / "data", "--plugin", tmp_path / "slow.py") as server:
        yield server.wait_until_compiled()


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_ended(began):
    """The plugin's process. One that nobody has waited for yet stays listed, as a zombie."""
    listing = ["ps", "-o", "stat=", "-p", began.read_text()]
    return subprocess.run(listing, capture_output=True, text=True).stdout.strip()[:1] in ("", "Z")


def take_by(feature):
    return {
        "action": "take",
        "segments": [0],
        "settings": {"preset": "course", "features": [feature]},
    }


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("selection", take_by("endless")),
        ("segmentation", {"features": ["endless"]}),
    ],
)
def test_work_stops_and_stores_nothing_when_its_client_leaves(slow_server, tmp_path, path, body):
    client = slow_server.client()
    image = f"/api/images/{add(client, to_bytes(noise(50, 50)))}"
    with pytest.raises(httpx.ReadTimeout):
        client.post(f"{image}/{path}", json=body, timeout=2)
    wait_until(lambda: has_ended(tmp_path / "began"))
    assert [
        client.get(f"{image}/{part}").json()["revision"] for part in ("selection", "choices")
    ] == [0, 0]


@pytest.mark.parametrize("presses", [1, 2])
def test_ctrl_c_ends_the_server_during_a_take(slow_server, tmp_path, presses):
    client = slow_server.client()
    url = f"/api/images/{add(client, to_bytes(noise(50, 50)))}/selection"
    with ThreadPoolExecutor() as pool:
        taking = pool.submit(client.post, url, json=take_by("endless"))
        wait_until((tmp_path / "began").exists)
        for _ in range(presses):
            slow_server.process.send_signal(signal.SIGINT)
            time.sleep(0.2)
        # Generous: the limit of five seconds is measured in the `load` benchmark.
        slow_server.process.wait(30)
    assert presses == 2 or taking.result().status_code == 503
    wait_until(lambda: has_ended(tmp_path / "began"))
