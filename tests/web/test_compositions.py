import asyncio

import httpx
import pytest

from grabcat.store import compositions
from grabcat.web.app import create_app
from tests.pictures import noise, squares
from tests.web.api import call, edit, upload

pytestmark = pytest.mark.anyio


@pytest.fixture
async def url(client, image):
    await edit(client, image, "take", segments=[2])
    made = await call(client, "POST", "/api/compositions", {"image": image[-24:]})
    return f"/api/compositions/{made['id']}"


async def picture(client, url):
    return (await client.get(f"{url}/export")).raise_for_status().content


async def set_background(client, url, background):
    return await call(client, "PUT", f"{url}/background", {"background": background})


def files_in(folder):
    return {path.name for path in (folder / "files").iterdir()}


async def test_every_step_is_undone_and_redone_exactly_after_a_restart(app, client, url, tmp_path):
    other = await upload(client, noise(70, 50))
    await edit(client, other, "brush", points=[[25, 35]], radius=9)
    [first] = (await call(client, "GET", url))["layers"]
    changes = [
        ("PUT", "background", {"background": "sample:beach"}),
        ("PUT", "background", {"background": "#102030"}),
        ("PUT", "background", {"background": "blur"}),
        ("POST", "layers", {"image": other[-24:]}),
        ("DELETE", f"layers/{first['id']}", None),
        ("PUT", "background", {"background": "blur"}),
        ("POST", f"layers/{first['id']}/restore", None),
    ]
    pictures = [await picture(client, url)]
    for method, path, body in changes:
        await call(client, method, f"{url}/{path}", body)
        pictures.append(await picture(client, url))
    assert len(set(pictures)) == len(pictures)
    await client.delete(other)
    app.state.services.close()

    again = create_app(tmp_path)
    client = httpx.AsyncClient(transport=httpx.ASGITransport(again), base_url="http://127.0.0.1")
    for direction, expected in [("undo", pictures[-2::-1]), ("redo", pictures[1:])]:
        for content in expected:
            state = await call(client, "POST", f"{url}/{direction}")
            assert await picture(client, url) == content
        assert not state[f"can_{direction}"]
    again.state.services.close()


async def test_the_only_copy_of_a_background_stays_on_offer(client, url, monkeypatch):
    monkeypatch.setattr(compositions, "MOST_UNDONE", 1)
    backdrop = await upload(client, noise(40, 100))
    choice = f"image:{backdrop[-24:]}"
    copy = (await set_background(client, url, choice))["background_file"]
    before = await picture(client, url)
    await client.delete(backdrop)
    for other in ("sample:beach", "none", "#ffffff", "blur"):
        await set_background(client, url, other)
    assert choice in (await client.get(url.replace("/api/compositions", "/compose"))).text
    assert (await client.get(f"{url}/background?copy={copy}")).status_code == 200
    await set_background(client, url, choice)
    assert await picture(client, url) == before


async def test_backgrounds_chosen_at_one_moment_leave_no_file_behind(client, image, url, tmp_path):
    names = "beach", "meadow", "sunset"
    states = await asyncio.gather(*(set_background(client, url, f"sample:{n}") for n in names))
    assert max(state["revision"] for state in states) == 3
    for _ in names:
        await call(client, "POST", f"{url}/undo")
    [layer] = (await set_background(client, url, "#ffffff"))["layers"]
    assert files_in(tmp_path) == {image[-24:], layer["id"]}


async def test_a_layer_that_undo_no_longer_reaches_leaves_the_disk(
    client, url, tmp_path, monkeypatch
):
    monkeypatch.setattr(compositions, "MOST_UNDONE", 2)
    [layer] = (await call(client, "GET", url))["layers"]
    await call(client, "DELETE", f"{url}/layers/{layer['id']}")
    await set_background(client, url, "#000001")
    assert layer["id"] in files_in(tmp_path)
    await set_background(client, url, "#000002")
    assert layer["id"] not in files_in(tmp_path)
    refused = await client.post(f"{url}/layers/{layer['id']}/restore")
    assert refused.status_code == 404 and "Add its photo again" in refused.text


async def test_deleting_a_photos_copies_spares_a_composition_that_does_not_show_it(
    client, url, tmp_path
):
    other, before = await upload(client, squares()), files_in(tmp_path)
    added = (await call(client, "POST", f"{url}/layers", {"image": other[-24:]}))["layers"][-1]
    await call(client, "DELETE", f"{url}/layers/{added['id']}")
    assert (
        "Undo can bring a copy back"
        in (await client.get(f"/library/delete?image={other[-24:]}")).text
    )
    await client.delete(f"{other}?made=true")
    assert not (await call(client, "GET", url))["can_undo"]
    assert files_in(tmp_path) == before - {other[-24:]}
