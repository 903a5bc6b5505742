import numpy as np
import pytest

import grabcat
from grabcat.imaging.pixels import Size
from grabcat.samples.labelled import balloons
from grabcat.selection.history import MOST_REDONE
from grabcat.selection.selector import Selector
from grabcat.store.selections import StoredSelection
from tests.pictures import BLUE, RED, from_bytes, noise, squares, where
from tests.web.api import call, edit, upload

pytestmark = pytest.mark.anyio


async def test_clicks_match_python_and_any_one_can_be_taken_back(client):
    pixels, _ = balloons(Size(300, 200))
    image, selector = await upload(client, pixels), grabcat.Selector(pixels)
    clicks = [(42, 60, True), (150, 60, True), (150, 45, False), (258, 60, True)]
    for x, y, keep in clicks:
        mask = await edit(client, image, "click", points=[[x, y]], keep=keep)
    assert np.array_equal(mask, selector.mask(clicks))
    without_first = await edit(client, image, "forget", step=1)
    assert np.array_equal(without_first, selector.mask(clicks[1:]))
    assert np.array_equal(await edit(client, image, "forget", step=3), selector.mask(clicks[1::2]))
    assert [one["step"] for one in (await client.get(f"{image}/selection")).json()["clicks"]] == [
        2,
        4,
    ]
    assert np.array_equal(await edit(client, image, "undo"), without_first)


async def test_box_brush_and_clean_up(client, image):
    left = where(squares(), RED) & (np.arange(90) < 45)
    assert np.array_equal(await edit(client, image, "box", points=[[35, 35], [5, 5]]), left)
    holed = await edit(client, image, "brush", points=[[20, 20]], radius=2, keep=False)
    assert not holed[18:23, 20].any() and holed[17, 20]
    assert (await edit(client, image, "brush", points=[[70, 50]], radius=1))[50, 70]
    await edit(client, image, "drop_specks")
    assert np.array_equal(await edit(client, image, "fill_holes"), left)
    assert (await edit(client, image, "grow")).sum() == 400 + 4 * 20
    assert np.array_equal(await edit(client, image, "shrink"), left)
    assert not (await edit(client, image, "box", points=[[0, 0], [89, 59]], keep=False)).any()


@pytest.mark.parametrize(
    ("query", "shape"),
    [
        ("cutout?crop=true", (10, 10, 4)),
        ("mask?side=45", (30, 45)),
        ("composite?format=jpg", (60, 90, 3)),
    ],
)
async def test_exports_crop_shrink_and_change_format(client, image, query, shape):
    await edit(client, image, "take", segments=[2])
    assert from_bytes((await client.get(f"{image}/exports/{query}")).content).shape == shape


async def test_a_composition_owns_just_what_it_shows(client, image, tmp_path):
    await edit(client, image, "take", segments=[2])
    backdrop = await upload(client, noise(100, 200))
    await client.put(f"{image}/background", json={"background": f"image:{backdrop[-24:]}"})
    made = (await client.post("/api/compositions", json={"image": image[-24:]})).json()
    url = f"/api/compositions/{made['id']}"
    before = (await client.get(f"{url}/export")).content
    assert before == (await client.get(f"{image}/exports/composite")).content
    assert "squares" in (await client.get(f"/library/delete?image={backdrop[-24:]}")).text

    for source in (image, backdrop):
        await client.delete(source)
    assert (await client.get(f"{url}/export")).content == before
    (layer,) = (await client.get(url)).json()["layers"]
    assert (layer["source"], layer["origin"]["settings"][0]["k"]) == (None, 3)
    assert (from_bytes((tmp_path / "files" / layer["id"]).read_bytes()) == (*BLUE, 255)).all()
    await client.delete(url)
    assert list((tmp_path / "files").iterdir()) == []


async def test_layers_stack_in_order_and_go_with_their_photo_if_asked(client, image):
    await edit(client, image, "take", segments=[2])
    made = await client.post("/api/compositions", json={"image": image[-24:]})
    url = f"/api/compositions/{made.json()['id']}"
    await edit(client, image, "clear")
    await edit(client, image, "take", points=[[20, 20]])
    state = (await client.post(f"{url}/layers", json={"image": image[-24:]})).json()
    blue, red = (layer["id"] for layer in state["layers"])
    middle = {"x": 0.5, "y": 0.5, "height": 0.5}
    for order, on_top in [((red, blue), BLUE), ((blue, red), RED)]:
        await client.put(f"{url}/layers", json=dict.fromkeys(order, middle))
        assert tuple(from_bytes((await client.get(f"{url}/export")).content)[30, 45, :3]) == on_top
    stale = await client.put(
        f"{url}/layers?revision={state['revision']}", json={red: middle, blue: middle}
    )
    assert stale.status_code == 409
    await client.delete(f"{image}?made=true")
    assert (await client.get("/api/compositions")).json() == []


async def test_undo_covers_splits_and_passes_over_those_that_other_settings_dropped(client):
    image = await upload(client, noise(40, 60))
    await call(client, "POST", f"{image}/segmentation", {"preset": "course", "k": 2})

    async def after(action, **fields):
        pixels = (await edit(client, image, action, **fields)).sum()
        return bool(pixels), (await call(client, "GET", f"{image}/choices"))["settings"]["split"]

    await after("split", segment=1)
    assert not (await call(client, "GET", f"{image}/selection"))["begun"]
    assert await after("take", segments=[0]) == (True, [1])
    assert await after("split", segment=0) == (True, [1, 0])
    assert await after("undo") == (True, [1])
    assert await after("redo") == (True, [1, 0])
    await call(client, "POST", f"{image}/segmentation", {"preset": "course", "k": 3})
    assert await after("undo") == (False, [])


async def test_a_late_step_reads_no_history_and_an_early_click_is_refused_unreplayed(
    client, image, monkeypatch
):
    for number in range(MOST_REDONE + 5):
        await call(
            client, "POST", f"{image}/selection", {"action": "click", "points": [[number, 5]]}
        )
    monkeypatch.setattr(StoredSelection, "operations", None)
    state = await call(
        client, "POST", f"{image}/selection", {"action": "click", "points": [[9, 9]]}
    )
    assert [click["step"] for click in state["clicks"]] == list(range(7, MOST_REDONE + 7))
    await edit(client, image, "forget", step=7)
    monkeypatch.setattr(Selector, "spread", None)
    refused = await client.post(f"{image}/selection", json={"action": "forget", "step": 1})
    assert refused.status_code == 413 and f"last {MOST_REDONE} steps" in refused.text
