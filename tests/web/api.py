"""Short forms of the API's commonest calls."""

from tests.pictures import from_bytes, to_bytes


async def upload(client, pixels, name="picture.png"):
    """Returns the image's address."""
    added = await client.post("/api/images", files={"file": (name, to_bytes(pixels))})
    assert added.status_code == 200, added.text
    return f"/api/images/{added.json()['id']}"


async def edit(client, image, action, **fields):
    """Returns the mask that results."""
    response = await client.post(f"{image}/selection", json={"action": action, **fields})
    assert response.status_code == 200, response.text
    return from_bytes((await client.get(f"{image}/exports/mask")).content) == 255
