"""`format1/` was written by store format 1. Every release must open it whole."""

import json
import shutil
from pathlib import Path

import httpx
import numpy as np
import pytest

from grabcat.web.app import create_app
from tests.pictures import BLUE, RED, from_bytes, squares, where
from tests.web.api import edit

FIXTURE = Path(__file__).with_name("format1")
IDS = json.loads((FIXTURE / "ids.json").read_text())


@pytest.mark.anyio
async def test_everything_in_a_format_1_store_is_there(tmp_path):
    app = create_app(shutil.copytree(FIXTURE, tmp_path / "data"), "http://class.test")
    client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://class.test")

    async def get(path):
        return (await client.get(path.format_map(IDS))).raise_for_status()

    await client.get("/enter/visitor")
    assert [image["name"] for image in (await get("/api/images")).json()] == ["squares.png"]
    assert (await get("/")).text.count('action="/shared/') == 2

    await client.post("/enter/owner")
    red = where(squares(), RED)
    expected = np.where(red[..., None], squares(), squares()[::-1])
    for path in (
        "/api/images/{image_id}/exports/composite",
        "/api/compositions/{composition_id}/export",
    ):
        assert np.array_equal(from_bytes((await get(path)).content), expected)
    assert from_bytes((await get("/api/images/{image_id}/views/labels")).content).max() == 2
    assert "k = 2" in (await get("/studio/{image_id}/pins/{pin_id}?view=mean")).text
    redone = await edit(client, "/api/images/{image_id}".format_map(IDS), "redo")
    assert np.array_equal(redone, red | where(squares(), BLUE))

    results = (await get("/api/datasets/{dataset_id}/results")).json()
    assert results["combinations"][0]["accuracy"] == 1
    assert (await get("/evaluate/{dataset_id}/manual/{trial_id}")).status_code == 200
    assert 'value="squares"' in (await get("/evaluate/{dataset_id}/write-up")).text
    assert from_bytes((await get("/api/figures/{figure_id}/result")).content).size
    app.state.services.close()
