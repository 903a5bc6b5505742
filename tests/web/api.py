"""Short forms of the API's commonest calls."""

import asyncio
import io
import re

from fastapi import routing
from PIL import Image

from tests.pictures import RED, from_bytes, squares, to_bytes, where, zipped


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


async def furnish(client, name="secret-name", photo=None):
    """Make one of each thing that a workspace can hold; returns their ids by parameter name."""

    async def send(method, url, **options):
        return (await client.request(method, url, **options)).raise_for_status()

    photo = photo or to_bytes(squares())
    added = await send("POST", "/api/images", files={"file": (f"{name}.png", photo)})
    image = f"/api/images/{added.json()['id']}"
    await send("POST", f"{image}/segmentation", json={"preset": "course", "k": 3})
    await edit(client, image, "take", segments=[1])
    await edit(client, image, "click", points=[[45, 45]])
    await edit(client, image, "undo")
    backdrop = await upload(client, squares()[::-1].copy(), f"{name}-behind.png")
    await send("PUT", f"{image}/background", json={"background": f"image:{backdrop[-24:]}"})
    await send("PUT", f"{image}/finish", json={"edges": "hard", "frame": "photo"})
    pins = f"/studio/{image[-24:]}/pins"
    await send("POST", pins, data={"features": "lab", "k": 2})
    made = (await send("POST", "/api/compositions", json={"image": image[-24:]})).json()
    figure = await send("POST", f"{image}/figures", json={"kind": "successful", "note": name})
    await send("PUT", "/api/answers/name", json={"text": name})

    batch = f"batch-{made['id']}"
    await send("POST", f"/api/batches/{batch}/images", files={"file": (f"{name}.jpg", photo)})
    while "waiting" in (await send("GET", f"/api/batches/{batch}")).text:
        await asyncio.sleep(0.02)

    mask = to_bytes(where(squares(), RED), exif=Image.open(io.BytesIO(photo)).getexif())
    pair = {"imgs/a.png": photo, "gt/a.png": mask}
    added = await send("POST", "/api/datasets", files={"file": (f"{name}.zip", zipped(pair))})
    dataset = f"/api/datasets/{added.json()['id']}"
    await send("POST", f"{dataset}/sweep", json={"values": {"k": ["3"]}})
    while (await send("GET", f"{dataset}/sweep")).json()["running"]:
        await asyncio.sleep(0.02)
    manual = await client.post(f"/evaluate/{dataset[-24:]}/manual", data={"source": "course"})
    part = {"title": name, "query": "input=blobs&k=2&contest=true", "choices": [{"text": name}]}
    lesson = await call(client, "POST", "/api/lessons", {"title": name, "parts": [part]})
    return {
        "lesson_id": lesson["id"],
        "image_id": image[-24:],
        "item_id": image[-24:],
        "pin_id": re.search(r"/pins/(\w+)", (await send("GET", pins)).text)[1],
        "composition_id": made["id"],
        "batch_id": batch,
        "layer_id": made["layers"][0]["id"],
        "figure_id": figure.json()["id"],
        "dataset_id": dataset[-24:],
        "pair_id": (await send("GET", f"{dataset}/pairs")).json()[0]["id"],
        "trial_id": re.search(r"/manual/(\w+)", manual.headers["location"])[1],
    }


async def call(client, method, url, body=None, **options):
    """The JSON of an answer that must be a success."""
    response = await client.request(method, url, json=body, **options)
    assert response.is_success, response.text
    return response.json() if response.content else None


def every_route(app, ids):
    """Each route's method and address, its parameters filled with `ids` or with valid words."""
    words = {"name": "rgb", "view": "mean", "format_name": "png", "key": "name", "part": "result"}
    words |= {"packet": "run", "part_number": "1"}
    # Older releases of FastAPI keep their routes in one flat list.
    for route in getattr(routing, "iter_route_contexts", iter)(app.routes):
        kind = {"kind": "image" if route.path.startswith("/class") else "mask"}
        for method in sorted(getattr(route, "methods", None) or []):
            yield method, route.path, route.path.format_map(words | kind | ids | {"secret": "x"})
