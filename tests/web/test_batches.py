import io
import zipfile

import anyio
import numpy as np
import pytest
from click.testing import CliRunner

import grabcat
from grabcat.cli import main
from grabcat.compose.finish import LOOKS
from grabcat.selection.finders import FINDERS
from tests.pictures import from_bytes, noise, squares, to_bytes

pytestmark = pytest.mark.anyio

BATCH = "/api/batches/b1"


async def add(client, name, pixels=None):
    content = to_bytes(squares() if pixels is None else pixels)
    return (await client.post(f"{BATCH}/images", files={"file": (name, content)})).json()["id"]


async def finished(client):
    with anyio.fail_after(60):
        while "waiting" in (answer := await client.get(BATCH)).text:
            await anyio.sleep(0.02)
    return answer.json()


async def unzipped(client, **options):
    with zipfile.ZipFile(
        io.BytesIO((await client.get(f"{BATCH}/zip", params=options)).content)
    ) as zip_:
        return {name: zip_.read(name) for name in zip_.namelist()}


async def test_doubtful_photos_come_first_until_they_are_corrected(client):
    def unsure(photo):
        return np.ones(photo.size.shape, bool), True

    FINDERS["learned"] = FINDERS["learned"]._replace(guess=unsure)
    await add(client, "clear.png")
    unclear = await add(client, "unclear.png", noise(40, 40))
    assert [one["state"] for one in (await finished(client))["images"]] == ["doubtful", "done"]
    await client.post(f"/api/images/{unclear}/selection", json={"action": "clear"})
    assert [one["state"] for one in (await finished(client))["images"]] == ["done", "corrected"]


async def test_one_finish_reaches_every_photo_even_a_later_one(client):
    first = await add(client, "a.png")
    await client.put(f"/api/images/{first}/finish", json={"shift": [0.1, 0]})
    await client.put(f"{BATCH}/finish", json={"canvas": "50x40"})
    await client.put(f"{BATCH}/background", json={"background": "#ffffff"})
    for image, shift in [(first, [0.1, 0]), (await add(client, "b.png"), [0, 0])]:
        choices = (await client.get(f"/api/images/{image}/choices")).json()
        assert (choices["finish"]["canvas"], choices["finish"]["shift"]) == ("50x40", shift)
        assert choices["background"] == "#ffffff"
    assert (await client.put(f"{BATCH}/finish", json={"canvas": "0x0"})).status_code == 422


async def test_the_zip_has_each_photo_under_a_safe_name_of_its_own(client):
    names = ["cat.jpg", "Cat.png", "../../etc/ü.v2.png", "a:b?.png"]
    images = [await add(client, name) for name in names]
    files = await unzipped(client, format="webp")
    assert list(files) == ["cat.webp", "Cat-2.webp", "ü.v2.webp", "a_b_.webp"]
    single = await client.get(f"/api/images/{images[0]}/exports/composite?format=webp")
    assert files["cat.webp"] == single.content


async def test_a_photo_that_fails_is_named_and_the_rest_go_on(app, client):
    refused = await client.post(f"{BATCH}/images", files={"file": ("notes.png", b"words")})
    assert refused.status_code == 422 and (await client.get(BATCH)).status_code == 404
    lost, _ = await add(client, "lost.png"), await add(client, "fine.png")
    await finished(client)
    (app.state.services.store.files / lost).unlink()
    app.state.services.cache.forget(lost)
    files = await unzipped(client)
    assert list(files) == ["fine.png", "left out.txt"] and b"lost.png" in files["left out.txt"]


@pytest.mark.parametrize("look", ["product", "sticker", "profile"])
async def test_the_api_a_composition_the_command_and_python_agree(client, tmp_path, look):
    _, finish, background = LOOKS[look]
    image = f"/api/images/{await add(client, 'a.png')}"
    await finished(client)
    await client.put(f"{BATCH}/finish", json=finish.model_dump() | {"shadow": True})
    await client.put(f"{BATCH}/background", json={"background": background or "none"})
    expected = grabcat.cut_out(squares(), look=look, shadow=True)
    assert np.array_equal(
        from_bytes((await client.get(f"{image}/exports/composite")).content), expected
    )
    made = (await client.post("/api/compositions", json={"image": image[-24:]})).json()
    drawn = await client.get(f"/api/compositions/{made['id']}/export")
    assert np.array_equal(from_bytes(drawn.content), expected)
    options = ["cutout", "-", "-o", "-", "--look", look, "--shadow"]
    piped = CliRunner().invoke(main, options, to_bytes(squares())).stdout_bytes
    assert np.array_equal(from_bytes(piped), expected)


async def test_a_composition_takes_a_canvas_and_a_name_and_is_reopened(client):
    image = await add(client, "a.png")
    await finished(client)
    made = (await client.post("/api/compositions", json={"image": image})).json()["id"]
    url = f"/api/compositions/{made}"
    await client.put(f"{url}/canvas", json={"canvas": "120x80", "round": True})
    assert from_bytes((await client.get(f"{url}/export")).content).shape == (80, 120, 4)
    assert (await client.post(f"{url}/undo")).json()["canvas"] is None
    for thing in (url, f"/api/images/{image}"):
        assert (await client.put(f"{thing}/name", json={"name": " "})).status_code == 422
        await client.put(f"{thing}/name", json={"name": "<b>Spring</b>"})
    assert (await client.get("/")).text.count('card-title">&lt;b&gt;Spring') == 2
    assert f'href="/compose/{made}"' in (await client.get(f"/studio/{image}?mode=cutout")).text


async def test_a_batch_takes_photos_as_large_as_any_upload(client):
    assert await add(client, "large.png", noise(700, 700))
