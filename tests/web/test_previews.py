"""A preview shows what its download holds."""

import numpy as np
import pytest

from grabcat.compose.scene import box_round
from tests.pictures import RED, from_bytes, squares
from tests.web.api import call, edit, upload

pytestmark = pytest.mark.anyio


async def exported(client, image, kind, **options):
    response = await client.get(f"{image}/exports/{kind}", params=options)
    return from_bytes(response.raise_for_status().content)


@pytest.mark.parametrize("gap", [0, 1, 3, 9, 14])
async def test_the_layout_is_the_same_at_every_size(client, gap):
    pixels = np.full((2000, 1500, 3), 230, np.uint8)
    pixels[gap : 2000 - gap, 400:1100] = RED
    image = await upload(client, pixels)
    black = await upload(client, np.zeros((300, 500, 3), np.uint8))
    await call(client, "PUT", f"{image}/background", {"background": f"image:{black[-24:]}"})
    await edit(client, image, "invert")
    for corners in (
        [[0, 0], [399, 1999]],
        [[1100, 0], [1499, 1999]],
        *([[[0, 0], [1499, gap - 1]], [[0, 2000 - gap], [1499, 1999]]] if gap else []),
    ):
        await edit(client, image, "box", points=corners, keep=False)
    shares = []
    for options in ({}, {"screen": True}, {"screen": True, "side": 300}):
        picture = await exported(client, image, "composite", **options)
        rows, _ = box_round(np.uint8(picture[..., 0] > 100))
        shares.append((rows.stop - rows.start) / len(picture))
    assert np.ptp(shares) < 0.015


async def test_what_is_brushed_is_final_under_soft_edges(client):
    pixels = np.full((400, 600, 3), 230, np.uint8)
    pixels[:, :300] = RED
    image = await upload(client, pixels)
    await edit(client, image, "invert")
    await edit(client, image, "box", points=[[303, 0], [599, 399]], keep=False)
    await edit(client, image, "brush", points=[[50, 100], [250, 100]], radius=5, keep=False)
    await edit(client, image, "brush", points=[[350, 100], [550, 100]], radius=5)
    # This changes no pixel of the mask, but keeps what matting would drop.
    await edit(client, image, "brush", points=[[297, 250], [297, 350]], radius=5)
    cutout = await exported(client, image, "cutout")
    assert (cutout[96:105, 50:250] == 0).all()
    assert (cutout[96:105, 350:550] == (230, 230, 230, 255)).all()
    assert cutout[300, 301, 3] == 255 > cutout[180, 301, 3]
    small = await exported(client, image, "cutout", screen=True, side=300)
    assert (small[50, 75, 3], small[50, 225, 3]) == (0, 255)


async def test_a_jpegs_preview_is_on_white(client):
    image = await upload(client, squares())
    await edit(client, image, "brush", points=[[45, 45]], radius=9)
    preview = await exported(client, image, "cutout", screen=True, format="jpg")
    assert preview[0, 0].tolist() == [255, 255, 255]


@pytest.mark.parametrize("view", ["grid", "pair"])
async def test_figures_state_their_settings_and_have_names_of_their_own(client, view):
    image = await upload(client, squares())
    one, other = [
        await client.get(f"{image}/views/{view}", params={"preset": "course", "k": 1, "seed": seed})
        for seed in (1, 2)
    ]
    assert one.content != other.content  # with one segment, only the legend can differ
    assert one.headers["content-disposition"] != other.headers["content-disposition"]
    figure = {"kind": "successful", "view": view}
    kept = await call(client, "POST", f"{image}/figures", figure)
    report = (await client.get("/evaluate/write-up", follow_redirects=True)).text
    assert f"{kept['id']}/result" in report and f"{kept['id']}/photo" not in report
