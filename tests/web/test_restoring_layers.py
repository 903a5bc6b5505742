import pytest

from tests.pictures import squares
from tests.web.api import edit, upload

pytestmark = pytest.mark.anyio


@pytest.fixture
async def emptied(client):
    """A composition whose only layer was deleted: its address, that layer, and how it looked."""
    image = await upload(client, squares())
    await edit(client, image, "click", points=[[45, 45]])
    made = (await client.post("/api/compositions", json={"image": image[-24:]})).json()
    url, (layer,) = f"/api/compositions/{made['id']}", made["layers"]
    before = (await client.get(f"{url}/export")).content
    assert (await client.delete(f"{url}/layers/{layer['id']}")).json()["layers"] == []
    return url, layer, before


@pytest.mark.parametrize("photo_stays", [True, False])
async def test_a_deleted_layer_leaves_the_disk_yet_comes_back(
    client, emptied, tmp_path, photo_stays
):
    url, layer, before = emptied
    assert not (tmp_path / "files" / layer["id"]).exists()
    if not photo_stays:
        await client.delete(f"/api/images/{layer['source']}")
    (back,) = (await client.post(f"{url}/layers/{layer['id']}/restore")).json()["layers"]
    assert back == layer | {"id": back["id"], "source": layer["source"] if photo_stays else None}
    assert (await client.get(f"{url}/export")).content == before


async def test_a_repeated_request_restores_once(client, emptied):
    url, layer, _ = emptied
    revision = (await client.get(url)).json()["revision"]
    restore = f"{url}/layers/{layer['id']}/restore?revision={revision}"
    assert [(await client.post(restore)).status_code for _ in range(2)] == [200, 409]
    assert len((await client.get(url)).json()["layers"]) == 1


async def test_an_unknown_layer_says_what_to_do(client, emptied):
    refused = await client.post(f"{emptied[0]}/layers/{'0' * 24}/restore")
    assert refused.status_code == 404 and "Add its photo again" in refused.text
