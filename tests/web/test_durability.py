"""Real server processes: killed, crowded, and out of disk."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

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
