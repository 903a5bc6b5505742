"""Every route, asked for all that it can give: no metadata, no server path, no other error form."""

import io
import zipfile

import httpx
import numpy as np
import pytest
from PIL import Image

from grabcat.imaging.read import decode
from grabcat.imaging.write import without_metadata
from grabcat.segmentation.views import VIEWS
from tests.pictures import from_bytes, squares, to_bytes
from tests.scoring.client import swept
from tests.web.api import call, edit, every_route, furnish

pytestmark = pytest.mark.anyio


def telltale(format_name, orientation=1, **options):
    exif = Image.Exif()
    exif[274], exif[315] = orientation, "Telltale author"
    content = to_bytes(
        squares(), format_name, exif=exif, xmp=b"<GPS>Telltale</GPS>", comment="Telltale", **options
    )
    return content + b"Telltale trailer" * (format_name == "JPEG")


def contents(body):
    if not body.startswith(b"PK"):
        return [body]
    archive = zipfile.ZipFile(io.BytesIO(body))
    return [archive.read(name) for name in archive.namelist()]


async def every_answer(app, client, ids):
    for method, path, url in every_route(app, ids):
        variants = [url]
        for word, others in [
            ("/mask", ["/cutout", "/composite"]),
            ("/mean", [f"/{view}" for view in VIEWS]),
            ("/result", ["/photo"]),
        ]:
            variants += [url.removesuffix(word) + other for other in others if url.endswith(word)]
        for address in variants if method == "GET" else []:
            for query in ({"format": "png"}, {"format": "jpg"}, {"format": "webp", "screen": True}):
                lab = {"input": f"photo-{ids['image_id']}", "against": "random.7"}
                yield path, await client.get(address, params=lab if "/lab" in path else query)


@pytest.mark.parametrize(
    "photo",
    [telltale("JPEG"), telltale("JPEG", 3), telltale("WEBP")],
    ids=["jpeg", "turned", "webp"],
)
async def test_no_route_gives_out_a_photos_metadata(app, client, photo):
    assert b"Telltale" in photo
    ids = await furnish(client, photo=photo)
    await call(client, "POST", f"/api/images/{ids['image_id']}/figures", {"kind": "composite"})
    dataset = f"/api/datasets/{ids['dataset_id']}"
    opened = await client.get(f"/evaluate/{ids['dataset_id']}/studio/{ids['pair_id']}")
    copy = httpx.URL(opened.headers["location"]).path.replace("/studio", "/api/images")
    await edit(client, copy, "brush", points=[[9, 9]], radius=5)
    await call(client, "POST", f"{copy}/truth")
    await swept(client, dataset, {})

    files = set()
    async for path, response in every_answer(app, client, ids):
        assert not any(b"Telltale" in one for one in contents(response.content)), path
        if response.headers.get("content-type", "").startswith(("image/", "application/zip")):
            files.add(path)
    assert len(files) >= 15, files


@pytest.mark.parametrize(
    ("options", "stays_jpeg"),
    [
        ({}, True),
        ({"progressive": True}, True),
        ({"restart_marker_blocks": 2}, True),
        ({"orientation": 6}, False),
    ],
)
def test_stripping_metadata_keeps_every_pixel(options, stays_jpeg):
    content = telltale("JPEG", **options)
    pixels = decode(io.BytesIO(content)).pixels
    bare = without_metadata(content, pixels)
    assert b"Telltale" not in bare.content and np.array_equal(from_bytes(bare.content), pixels)
    assert (bare.media_type == "image/jpeg") == stays_jpeg


async def test_missing_files_give_a_sentence_and_can_be_deleted(app, client, tmp_path):
    ids = await furnish(client)
    for path in (tmp_path / "files").iterdir():
        app.state.services.cache.forget(path.name)
        path.unlink()
    missing = 0
    async for path, response in every_answer(app, client, ids):
        assert response.status_code < 500 and str(tmp_path) not in response.text, path
        missing += "missing from GrabCat's data folder" in response.text
    assert missing > 20
    for path in ("compositions/{composition_id}", "images/{image_id}", "datasets/{dataset_id}"):
        assert (await client.delete(f"/api/{path.format_map(ids)}")).status_code == 204


async def chunks():
    for _ in range(3):
        yield bytes(2**19)


@pytest.mark.parametrize(
    ("method", "url", "options", "status", "words"),
    [
        ("PUT", "/api/answers/name", {"content": bytes(2**20 + 1)}, 413, "1 MB"),
        ("PUT", "/api/answers/name", {"content": chunks()}, 413, "1 MB"),
        (
            "POST",
            "/api/images",
            {"content": b"x", "headers": {"Content-Type": "multipart/form-data"}},
            422,
            "cannot be read",
        ),
        ("GET", "/api/nothing", {}, 404, "nothing at this address"),
        ("PATCH", "/api/images", {}, 405, "method"),
        ("GET", "/api/images", {}, 500, "GrabCat failed (OSError)"),
    ],
)
async def test_every_error_is_a_sentence_in_json(
    app, monkeypatch, method, url, options, status, words
):
    def fail(*_):
        raise OSError("/a/server/path")

    monkeypatch.setattr("grabcat.web.library.images.list_images", fail)
    transport = httpx.ASGITransport(app, raise_app_exceptions=False)
    response = await httpx.AsyncClient(transport=transport).request(
        method, f"http://127.0.0.1{url}", **options
    )
    [(name, sentence)] = response.json().items()
    assert (response.status_code, name) == (status, "detail")
    assert words in sentence and sentence.endswith(".") and "/a/server" not in sentence
