import json
import re
import threading
import time
from dataclasses import replace

import httpx
import numpy as np
import pytest

from grabcat.experiments import sweeps
from grabcat.imaging.pixels import Size
from grabcat.models.download import ModelStatus
from grabcat.runtime.cancel import is_cancelled
from grabcat.scoring.datasets.pair import Pair
from grabcat.segmentation.features.registry import FEATURES
from grabcat.segmentation.settings import Settings
from grabcat.store.datasets import begin_dataset, get_dataset
from grabcat.store.trials import add_trials
from tests.pictures import noise, squares, to_bytes
from tests.scoring import datasets
from tests.scoring.client import imported, page_of, swept
from tests.scoring.datasets import TINY_ACCURACY, red_mask, tiny_dataset, zipped
from tests.server import Server

pytestmark = pytest.mark.anyio

THREE = {"values": {"k": [3]}}


async def test_the_page_works_at_once(client):
    assert "12 photos with true masks" in (await client.get("/evaluate")).text
    [generated] = (await client.get("/api/datasets")).json()
    for tab in ("results", "manual", "write-up"):
        page = (await client.get(f"/evaluate/{generated['id']}/{tab}")).raise_for_status()
        assert ">Library</a>" in page.text
    assert (await client.get(f"/api/datasets/{generated['id']}/write-up")).status_code == 200


async def test_a_sweep_scores_and_names_the_image_that_failed(client):
    url = await imported(client, tiny_dataset() | datasets.damaged_inside())
    results = await swept(client, url, THREE | {"clicks": True})
    [row] = results["combinations"]
    expected = TINY_ACCURACY, datasets.TINY_IOU, datasets.TINY_BASELINE, 2, 1
    names = "accuracy", "iou", "baseline", "images", "failed"
    assert [row[name] for name in names] == pytest.approx(expected)
    assert [name for name, _ in results["failures"]] == ["bad.png"]
    assert 1 <= results["noc_90"] <= 20
    page = (await client.get(f"{page_of(url)}/results?sort=7&measure=seconds")).text
    assert "2 of 3" in page and "1 that failed" in page and "NoC@90" in page


async def test_an_import_reports_its_progress_until_it_ends(app, client):
    shares = []

    class Noted(dict):
        def __setitem__(self, workspace, share):
            super().__setitem__(workspace, share)
            shares.append(share)

    app.state.services.import_progress = Noted()
    await imported(client, tiny_dataset())
    assert sorted(shares) == [0.25, 0.5, 0.75, 1]
    assert (await client.get("/api/import-progress")).json() is None
    app.state.services.import_progress[app.state.services.store.owner.id] = 0.3
    assert (await client.get("/api/import-progress")).json() == 0.3


@pytest.mark.parametrize("state", ["not downloaded", "ready"])
async def test_the_learned_model_is_offered_once_downloaded(app, client, monkeypatch, state):
    status = ModelStatus(state=state, finds_subjects=True, takes_clicks=state == "ready")
    monkeypatch.setattr(app.state.services.download, "status", lambda: status)
    url = page_of(await imported(client, tiny_dataset()))
    for tab in ("results", "manual"):
        assert ('value="learned"' in (await client.get(f"{url}/{tab}")).text) == (state == "ready")


async def test_plots_list_few_comparisons_and_overlay_many(client):
    url = await imported(client, tiny_dataset())
    for ks, listed in [([2, 3], True), (list(range(4, 28)), False)]:
        await swept(client, url, {"values": {"k": ks}})
        page = (await client.get(f"{page_of(url)}/results")).text
        plot = re.search(r'aria-label="Accuracy by k".*?</svg>', page)[0]
        assert plot.count("<rect") == max(ks) - 1
        assert (f">{TINY_ACCURACY:.3f}<" in plot) == listed


async def test_a_folder_arrives_end_to_end_and_offers_its_backgrounds_once(client):
    contents = tiny_dataset() | {"imgs/backgrounds/sea.png": to_bytes(noise(9, 9))}
    listing = json.dumps([[name, len(content)] for name, content in contents.items()]).encode()
    files = {"file": ("folder", b"".join(contents.values())), "listing": ("listing", listing)}
    for _ in range(2):
        assert (await client.post("/api/datasets", files=files)).json()["images"] == 2
    assert len((await client.get("/api/images?role=background")).json()) == 1
    short = await client.post("/api/datasets", files=files | {"file": ("folder", b"less")})
    assert "did not arrive whole" in short.json()["detail"]


async def test_a_zip_writes_only_its_own_files_and_deleting_removes_them(client, tmp_path):
    contents = {name.replace("left", "escaping"): one for name, one in tiny_dataset().items()}
    url = await imported(client, {f"../../{name}": one for name, one in contents.items()})
    await swept(client, url, THREE)
    assert len(list((tmp_path / "files").iterdir())) == 4
    assert not list(tmp_path.parent.rglob("escaping.png"))
    await client.delete(url)
    assert not list((tmp_path / "files").iterdir())


async def test_datasets_have_their_own_size_limit(client):
    sizes = {"/api/datasets": (2**31 + 2**26, "2 GB"), "/api/images": (2**28, "128 MB")}
    for url, (size, limit) in sizes.items():
        answer = await client.post(url, headers={"Content-Length": str(size)})
        assert answer.status_code == 413 and limit in answer.json()["detail"]


async def test_doubtful_masks_wait_for_an_answer(client):
    contents = {"a.png": to_bytes(squares()), "a_mask.png": to_bytes(np.uint8(2 - red_mask()))}
    url = await imported(client, contents)
    assert "values mean" in (await client.post(f"{url}/sweep", json=THREE)).json()["detail"]
    await client.put(f"{url}/meaning", json={"1": "foreground", "2": "background"})
    assert (await swept(client, url, THREE))["combinations"][0]["iou"] == 1
    await client.put(f"{url}/meaning", json={"1": "foreground", "2": "unknown"})
    assert (await client.get(f"{url}/results")).json()["combinations"][0]["images"] == 0


async def test_cancelling_stops_and_resuming_finishes(client, monkeypatch):
    url, gate, score = await imported(client, tiny_dataset()), threading.Event(), sweeps.outcomes
    monkeypatch.setattr(sweeps, "outcomes", lambda *given: gate.wait(60) and score(*given))
    assert (await client.post(f"{url}/sweep", json=THREE)).json()["running"]
    await client.delete(f"{url}/sweep")
    status = (await client.get(f"{url}/sweep")).json()
    gate.set()
    assert (status["running"], status["done"], status["total"]) == (False, 0, 2)
    [row] = (await swept(client, url, {}))["combinations"]
    assert row["accuracy"] == pytest.approx(TINY_ACCURACY)


def test_a_killed_server_resumes_where_it_stopped(tmp_path):
    gate, plugin, calls = tmp_path / "gate", tmp_path / "plugin.py", tmp_path / "calls"
    plugin.write_text(
        "import pathlib, time, grabcat\n"
        "@grabcat.register_feature\n"
        "def red(image):\n"
        f"    print(len(image), file=open({str(calls)!r}, 'a'), flush=True)\n"
        f"    while len(image) == 40 and not pathlib.Path({str(gate)!r}).exists():\n"
        "        time.sleep(0.01)\n"
        "    return image[..., 0]\n"
    )
    held = {"imgs/z.png": to_bytes(squares()[:40]), "gt/z.png": to_bytes(red_mask()[:40])}

    def wait_for(url, done):
        while httpx.get(f"{url}/sweep", timeout=60).json()["done"] < done:
            time.sleep(0.05)

    with Server(tmp_path / "data", "--plugin", plugin) as server:
        files = {"file": ("a.zip", zipped(tiny_dataset() | held))}
        added = httpx.post(f"{server.url}/api/datasets", files=files, timeout=60)
        path = f"/api/datasets/{added.json()['id']}"
        httpx.post(f"{server.url}{path}/sweep", json={"values": {"features": ["red"]}}, timeout=60)
        wait_for(server.url + path, 2)
    gate.touch()
    with Server(tmp_path / "data", "--plugin", plugin) as server:
        wait_for(server.url + path, 3)
    assert calls.read_text().split().count("60") == 2


async def test_starting_clears_a_broken_import_and_names_a_missing_plugin(app, client, tmp_path):
    url, services = await imported(client, tiny_dataset()), app.state.services
    begin_dataset(services.store.owner, "imported", "cut short", {}).add_pairs(
        [Pair("a", Size(1, 1), bytes, bytes, {})]
    )
    dataset = get_dataset(services.store.owner, url.rpartition("/")[2])
    FEATURES["gone"] = replace(FEATURES["rgb"], name="gone")
    add_trials(dataset, "auto", [Settings.parse({"features": "gone"})])
    del FEATURES["gone"]
    services.start()
    assert len(list((tmp_path / "files").iterdir())) == 4
    assert "plugin" in (await swept(client, url, {}))["failures"][0][1]
    assert "Some rows are hidden" in (await client.get(f"{page_of(url)}/results")).text


async def test_a_selection_becomes_the_truth_and_the_first_can_return(client):
    url = await imported(client, tiny_dataset())
    [row] = (await swept(client, url, THREE))["combinations"]
    _, left = (await client.get(f"{url}/pairs")).json()
    link = f"{page_of(url)}/studio/{left['id']}?trial={row['id']}"
    studio = httpx.URL((await client.get(link)).headers["location"])
    assert (studio.params["k"], studio.params["features"]) == ("3", "rgb")
    assert (await client.get(link)).headers["location"] == studio

    image = studio.path.replace("/studio", "/api/images")
    assert "Nothing is selected" in (await client.post(f"{image}/truth")).json()["detail"]
    step = {"action": "take", "segments": [1], "settings": row["settings"]}
    await client.post(f"{image}/selection", json=step)
    await client.post(f"{image}/truth")
    assert (await swept(client, url, {}))["combinations"][0]["accuracy"] == 1
    await client.delete(f"{url}/pairs/{left['id']}/truth")
    assert (await swept(client, url, {}))["combinations"][0]["accuracy"] == row["accuracy"]


async def test_any_photo_can_start_a_dataset(client, image):
    await client.post(f"{image}/selection", json={"action": "take", "segments": [1]})
    drawn = (await client.post(f"{image}/truth")).json()
    assert (drawn["name"], drawn["images"]) == ("My ground truth", 1)
    assert (await swept(client, f"/api/datasets/{drawn['id']}", THREE))["combinations"][0][
        "iou"
    ] == 1


async def test_a_choice_by_hand_is_scored_as_it_is(client):
    url = await imported(client, tiny_dataset())
    step = (await client.post(f"{page_of(url)}/manual", data={"source": "course"})).headers[
        "location"
    ]
    both, _ = (await client.get(f"{url}/pairs")).json()
    choice = f"{url}/trials/{step.rpartition('/')[2]}/pairs/{both['id']}/choice"
    score = (await client.put(choice, json={"segments": [1, 2]})).json()
    assert score == pytest.approx({"accuracy": 5300 / 5400, "best": 1})
    assert (await client.put(choice, json={"segments": [9]})).status_code == 422
    assert "Photo 2 of 2" in (await client.get(step)).text


@pytest.mark.parametrize(
    ("request_body", "cause"),
    [
        ({"values": {"k": [0]}}, "k must be"),
        ({"values": {"colour": [1]}}, "no setting"),
        ({"settings": [{"features": "nope"}]}, "No feature"),
        ({"values": {"seed": list(range(700))}}, "over 600"),
    ],
)
async def test_a_bad_sweep_is_refused(client, request_body, cause):
    url = await imported(client, tiny_dataset())
    assert cause in (await client.post(f"{url}/sweep", json=request_body)).json()["detail"]


async def test_a_sweep_hands_its_memory_to_other_work_and_still_finishes(app, client, monkeypatch):
    url, began, score = await imported(client, tiny_dataset()), threading.Event(), sweeps.outcomes

    def held_until_stopped(*given):
        if not began.is_set():
            began.set()
            while not is_cancelled():
                time.sleep(0.005)
        return score(*given)

    monkeypatch.setattr(sweeps, "outcomes", held_until_stopped)
    monkeypatch.setattr(sweeps, "memory_needed", lambda *_: 2**40)
    await client.post(f"{url}/sweep", json={"values": {"k": [3, 4]}})
    assert began.wait(60)
    assert app.state.services.scheduler.submit(lambda: "exported", memory=2**29).result(30)
    results = await swept(client, url, {})
    assert [row["images"] for row in results["combinations"]] == [2, 2]


async def test_a_pair_that_cannot_be_scored_holds_up_no_row_and_can_be_removed(client):
    url = await imported(client, tiny_dataset() | datasets.damaged_inside())
    step = (await client.post(f"{page_of(url)}/manual", data={"source": "course"})).headers[
        "location"
    ]
    assert "cannot be scored" in (await client.get(step)).text
    bad, *others = (await client.get(f"{url}/pairs")).json()
    for pair in others:
        await client.put(
            f"{url}/trials/{step[-24:]}/pairs/{pair['id']}/choice", json={"segments": [1]}
        )
    assert "chosen by hand" in (await client.get(f"{page_of(url)}/write-up/report")).text
    assert "Remove bad.png" in (await client.get(page_of(url))).text
    await client.delete(f"{url}/pairs/{bad['id']}")
    assert (await client.get(f"{url}/results")).json()["failures"] == []
