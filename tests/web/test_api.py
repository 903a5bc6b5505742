import io
import mimetypes
from urllib.parse import unquote

import httpx
import numpy as np
import pytest
from PIL import Image

from grabcat.segmentation.features.registry import FEATURES
from grabcat.web.app import create_app
from grabcat.web.core.templating import STATIC_URL
from tests.pictures import BLUE, RED, from_bytes, noise, squares, to_bytes, where
from tests.web.api import edit, upload

pytestmark = pytest.mark.anyio


async def test_the_whole_job(client):
    pixels, scene = squares(), noise(60, 90)
    added = (await client.post("/api/images", files={"file": to_bytes(pixels)})).json()
    image = f"/api/images/{added['id']}"
    assert added == {"id": added["id"], "width": 90, "height": 60}
    assert (await client.get(image)).json() == added

    result = await client.post(f"{image}/segmentation", json={"preset": "course", "method": "hac"})
    red = next(one["label"] for one in result.json()["segments"] if one["color"] == "#dc1e1e")
    mask = await edit(client, image, "take", segments=[red])
    assert np.array_equal(mask, where(pixels, RED))
    assert np.array_equal(
        from_bytes((await client.get(f"{image}/views/labels")).content) == red, mask
    )

    backdrop = await client.post("/api/images?role=background", files={"file": to_bytes(scene)})
    await client.put(f"{image}/background", json={"background": f"image:{backdrop.json()['id']}"})
    await client.put(f"{image}/finish", json={"edges": "hard", "frame": "photo"})
    composite = from_bytes((await client.get(f"{image}/exports/composite")).content)
    assert np.array_equal(composite, np.where(mask[..., None], pixels, scene))
    cutout = from_bytes((await client.get(f"{image}/exports/cutout")).content)
    assert (cutout[mask] == (*RED, 255)).all() and not cutout[~mask].any()

    assert (await client.delete(image)).status_code == 204
    assert (await client.get(image)).status_code == 404
    assert (await client.get("/api/images")).json() == []


async def test_a_point_takes_one_connected_piece(client, image):
    mask = await edit(client, image, "take", points=[[15, 15]])
    assert mask[10:30, 10:30].all() and mask.sum() == 400


async def test_the_selection_survives_new_settings_and_undoes_step_by_step(client, image):
    red, blue = where(squares(), RED), where(squares(), BLUE)
    await edit(client, image, "take", segments=[1, 2])
    await client.post(f"{image}/segmentation", json={"preset": "course", "k": 1})
    earlier = {"preset": "course", "k": 3}
    assert np.array_equal(await edit(client, image, "remove", segments=[1], settings=earlier), blue)
    steps = [("invert", ~blue), ("clear", red & blue), ("undo", ~blue), ("undo", blue)]
    steps += [("undo", red | blue), ("redo", blue), ("clear", red & blue), ("redo", red & blue)]
    for action, expected in steps:
        assert np.array_equal(await edit(client, image, action), expected), action


async def test_an_edit_against_an_old_revision_is_refused(client, image):
    await edit(client, image, "take", segments=[2])
    response = await client.post(f"{image}/selection?revision=0", json={"action": "clear"})
    assert response.status_code == 409
    assert (await client.get(f"{image}/selection")).json()["pixels"] == 100


async def test_deleting_a_background_leaves_the_photo_without_one(client, image):
    backdrop = (await client.post("/api/images", files={"file": to_bytes(noise(9, 9))})).json()[
        "id"
    ]
    await client.put(f"{image}/background", json={"background": f"image:{backdrop}"})
    await client.delete(f"/api/images/{backdrop}")
    assert from_bytes((await client.get(f"{image}/exports/composite")).content).shape[2] == 4


async def test_a_file_name_stays_text(client):
    name = "<b onclick=x>кот;'.png"
    added = (await client.post("/api/images", files={"file": (name, to_bytes(squares()))})).json()
    for url in ("/", f"/studio/{added['id']}"):
        assert "&lt;b onclick=x&gt;кот;&#39;.png" in (await client.get(url)).text
    headers = (await client.get(f"/api/images/{added['id']}/exports/mask")).headers
    assert 'filename="_b onclick_x______-mask.png"' in headers["content-disposition"]


async def test_each_feature_has_a_picture(client, image):
    for name in FEATURES.keys() - {"learned", "subject_map"}:
        assert from_bytes((await client.get(f"{image}/features/{name}")).content).shape == (
            60,
            90,
            3,
        )


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("POST", "segmentation", {"k": 0}, 422, "k must be at least 1"),
        ("POST", "selection", {"action": "take", "segments": [3]}, 422, "no segment 3"),
        ("POST", "selection", {"action": "take", "points": [[90, 0]]}, 422, "outside"),
        ("PUT", "background", {"background": "sample:moon"}, 404, "No sample"),
        ("GET", "views/xray", None, 422, "No view"),
        ("GET", "views/mean?features=os.system", None, 422, "No feature"),
    ],
)
async def test_bad_requests_name_their_cause(client, image, method, path, body, status, cause):
    response = await client.request(method, f"{image}/{path}", json=body)
    assert response.status_code == status
    assert cause in response.json()["detail"]


async def test_bad_uploads_name_their_cause_and_store_nothing(client, tmp_path):
    response = await client.post("/api/images", files={"file": to_bytes(noise(50, 50))[:900]})
    assert (response.status_code, "cut short" in response.text) == (422, True)
    response = await client.post("/api/images", headers={"Content-Length": str(2**28)})
    assert (response.status_code, "128 MB" in response.json()["detail"]) == (413, True)
    assert list((tmp_path / "files").iterdir()) == []


async def test_the_api_describes_itself(client):
    assert "/api/images/{image_id}/selection" in (await client.get("/openapi.json")).json()["paths"]


@pytest.mark.parametrize("orientation", [1, 6])
async def test_downloads_keep_the_dpi_and_say_that_they_are_srgb(client, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    file = to_bytes(squares(), "JPEG", dpi=(300, 600), exif=exif)
    image = f"/api/images/{(await client.post('/api/images', files={'file': file})).json()['id']}"
    await edit(client, image, "brush", points=[[20, 20]], radius=9)
    made = (await client.post("/api/compositions", json={"image": image[-24:]})).json()
    parts = "exports/composite?format=jpg", "exports/cutout", "exports/mask", "views/mean"
    others = (
        f"/api/compositions/{made['id']}/export",
        f"/api/lab/quantized.png?input=photo-{image[-24:]}",
    )
    for url in [*(f"{image}/{part}" for part in parts), *others]:
        info = Image.open(io.BytesIO((await client.get(url)).content)).info
        assert np.round(info["dpi"]).tolist() == ([300, 600] if orientation == 1 else [600, 300])
        assert "srgb" in info or "sRGB".encode("utf-16-be") in info["icc_profile"]


async def test_a_webp_mask_is_exact(client, image):
    mask = await edit(client, image, "brush", points=[[5, 5], [80, 51]], radius=1)
    webp = from_bytes((await client.get(f"{image}/exports/mask?format=webp")).content)
    assert np.array_equal(webp[..., 1], 255 * mask)


@pytest.mark.parametrize(
    ("name", "stem"),
    [("बिल्ली", "बिल्ली"), ("แมวน้ำ", "แมวน้ำ"), ("cafe\u0301", "café"), ("猫" * 150, "猫" * 75)],
)
async def test_a_download_keeps_its_name_in_any_script(client, name, stem):
    image = await upload(client, squares(), f"{name}.png")
    disposition = (await client.get(f"{image}/exports/mask")).headers["content-disposition"]
    assert unquote(disposition.partition("UTF-8''")[2]) == f"{stem}-mask.png"


async def test_scripts_are_served_as_scripts_whatever_the_system_says(tmp_path):
    mimetypes.add_type("text/plain", ".js")
    app = create_app(tmp_path)
    response = await httpx.AsyncClient(transport=httpx.ASGITransport(app)).get(
        f"http://127.0.0.1{STATIC_URL}/js/shell.js"
    )
    app.state.services.close()
    assert response.headers["content-type"].startswith("text/javascript")
