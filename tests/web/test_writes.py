"""Writes that are repeated, stale, or made at the same moment."""

import asyncio

import numpy as np
import pytest

from tests.pictures import RED, squares, to_bytes, where, zipped
from tests.web.api import call, edit, furnish

pytestmark = pytest.mark.anyio

IMAGE, COMPOSITION = "/api/images/{image_id}", "/api/compositions/{composition_id}"
PAIR = {"imgs/a.png": to_bytes(squares()), "gt/a.png": to_bytes(where(squares(), RED))}
# Each with the address at which the revision that it is based on can be read.
WRITES = [
    ("POST", f"{IMAGE}/selection", {"action": "invert"}, f"{IMAGE}/selection"),
    ("POST", f"{IMAGE}/selection", {"action": "undo"}, f"{IMAGE}/selection"),
    ("POST", f"{IMAGE}/selection", {"action": "split", "segment": 0}, f"{IMAGE}/selection"),
    ("POST", f"{IMAGE}/figures", {"kind": "composite"}, f"{IMAGE}/selection"),
    ("POST", "/api/compositions", "image", f"{IMAGE}/selection"),
    ("POST", f"{IMAGE}/segmentation", {"k": 2}, f"{IMAGE}/choices"),
    ("PUT", f"{IMAGE}/settings", {"k": 2}, f"{IMAGE}/choices"),
    ("PUT", f"{IMAGE}/background", {"background": "blur"}, f"{IMAGE}/choices"),
    ("PUT", f"{IMAGE}/finish", {"edges": "soft"}, f"{IMAGE}/choices"),
    ("POST", f"{COMPOSITION}/layers", "image", COMPOSITION),
    ("DELETE", f"{COMPOSITION}/layers/{{layer_id}}", None, COMPOSITION),
    ("PUT", f"{COMPOSITION}/background", {"background": "sample:beach"}, COMPOSITION),
    ("POST", f"{COMPOSITION}/undo", None, COMPOSITION),
    ("POST", f"{COMPOSITION}/figures", {}, COMPOSITION),
    ("PATCH", "/api/figures/{figure_id}", {"note": "new"}, "/api/figures/{figure_id}"),
    ("PUT", "/api/answers/name", {"text": "new"}, "/api/answers/name"),
    (
        "PUT",
        "/api/datasets/{dataset_id}/meaning",
        {"0": "foreground", "255": "background"},
        "/api/datasets/{dataset_id}",
    ),
]


def stored(app):
    store = app.state.services.store
    return list(store.database._connection.iterdump()), sorted(store.files.iterdir())


def counts(app):
    tables = "images", "datasets", "compositions", "layers", "figures", "selection_steps", "files"
    return [
        app.state.services.store.database.value(f"SELECT count(*) FROM {one}") for one in tables
    ]


@pytest.mark.parametrize(("method", "path", "body", "basis"), WRITES)
async def test_a_stale_write_is_refused_and_a_repeated_one_is_made_once(
    app, client, method, path, body, basis
):
    ids = await furnish(client)
    url, body = path.format_map(ids), {"image": ids["image_id"]} if body == "image" else body
    revision, before = (await call(client, "GET", basis.format_map(ids)))["revision"], stored(app)
    stale = await client.request(method, url, json=body, params={"revision": revision + 1})
    assert stale.status_code == 409 and stored(app) == before

    def send():
        return call(
            client,
            method,
            url,
            body,
            params={"revision": revision},
            headers={"Idempotency-Key": "one"},
        )

    rows = counts(app)
    await asyncio.gather(send(), send(), send())
    after = stored(app)
    assert after != before and max(np.subtract(counts(app), rows)[:-1]) <= 1
    await send()
    assert stored(app) == after


@pytest.mark.parametrize(
    ("url", "content"),
    [("/api/images", PAIR["imgs/a.png"]), ("/api/datasets", zipped(PAIR))],
    ids=["image", "dataset"],
)
async def test_a_repeated_upload_is_kept_once(client, tmp_path, url, content):
    def send(key):
        return call(client, "POST", url, files={"file": content}, headers={"Idempotency-Key": key})

    answers = [*await asyncio.gather(send("a"), send("a")), await send("a")]
    assert len({answer["id"] for answer in answers}) == 1
    files = len(list((tmp_path / "files").iterdir()))
    assert (await send("b"))["id"] != answers[0]["id"]
    assert len(list((tmp_path / "files").iterdir())) == 2 * files


async def test_a_sample_opened_twice_is_one_photo_until_it_is_deleted(client):
    opened = await asyncio.gather(*(client.post("/samples/cat") for _ in range(3)))
    [studio] = {response.next_request.url.path for response in opened}
    await client.delete(studio.replace("/studio", "/api/images"))
    assert (await client.post("/samples/cat")).headers["location"] != studio


@pytest.mark.parametrize(("query", "made"), [("", 8), ("?revision=0", 1)])
async def test_edits_at_one_moment_are_all_kept_or_else_refused(client, image, query, made):
    dots = [{"action": "brush", "points": [[5 + 10 * n, 5]], "radius": 1} for n in range(8)]
    answers = await asyncio.gather(
        *(client.post(f"{image}/selection{query}", json=dot) for dot in dots)
    )
    assert sorted(one.status_code for one in answers) == [200] * made + [409] * (8 - made)
    assert (await edit(client, image, "redo")).sum() == 5 * made
