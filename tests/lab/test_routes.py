import io
import json

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from grabcat.cli import main
from tests.pictures import noise, to_bytes
from tests.web.conftest import app, client  # noqa: F401

pytestmark = pytest.mark.anyio

ON_POINTS = ["/lab", "/lab/seeds", "/lab/k", "/api/lab/data", "/api/lab/run", "/api/lab/merges"]
ON_POINTS += [f"/api/lab/{name}" for name in ("difference", "mixture", "climb", "beside")]
ROUTES = [*ON_POINTS, "/lab/save", "/api/lab/original", "/api/lab/quantized.gif"]


@pytest.fixture
def get(client):  # noqa: F811
    return lambda path, **query: client.get(
        path, params={"against": "random.2", "beside": "mean_shift"} | query
    )


@pytest.fixture
def add_photo(client):  # noqa: F811
    async def add(pixels, name="photo.png"):
        added = await client.post("/api/images", files={"file": (name, to_bytes(pixels))})
        return f"photo-{added.json()['id']}"

    return add


def header_of(response):
    return json.loads(response.content[4 : 4 + int.from_bytes(response.content[:4], "little")])


async def test_a_rerun_is_small_and_repeatable(get):
    first, again = await get("/api/lab/run", seed=3), await get("/api/lab/run", seed=3)
    assert first.content == again.content
    assert int(first.headers["content-length"]) < 20_000
    assert header_of(first)["moved"][0] == 600 * 400


async def test_a_download_is_the_file_that_the_command_writes(get, add_photo, tmp_path):
    pixels, source, output = noise(40, 700), tmp_path / "in.png", tmp_path / "out.gif"
    source.write_bytes(to_bytes(pixels))
    options = ["-k", "8", "--init", "random", "--seed", "5", "-o", str(output)]
    printed = CliRunner().invoke(main, ["quantize", str(source), *options])
    query = {"input": await add_photo(pixels), "seed": 5}
    assert (await get("/api/lab/quantized.gif", **query)).content == output.read_bytes()
    facts = (await get("/lab/save", **query)).text
    assert " ".join(printed.stdout.split()) in facts
    assert all(part in facts for part in printed.stderr.split(": ")[-1].strip().split(", "))


@pytest.mark.parametrize("path", ROUTES)
async def test_a_link_grants_no_photo(get, path):
    response = await get(path, input="photo-unknown", k=3)
    assert response.status_code == 404
    assert "not in your library" in response.text
    assert path != "/lab" or 'href="/lab?k=3' in response.text


@pytest.mark.parametrize("position", [False, True])
@pytest.mark.parametrize("shape", [(1, 1, 3), (1, 900, 4)])
async def test_odd_photos_work_everywhere(get, add_photo, shape, position):
    photo = await add_photo(np.full(shape, 99, np.uint8), "<b>odd</b>.png")
    for path in ROUTES:
        response = await get(path, input=photo, position=position, k=256)
        assert response.status_code == 200, path
        assert b"<b>odd" not in response.content


@pytest.mark.parametrize("path", ON_POINTS)
async def test_one_drawn_point_is_enough(get, path):
    assert (await get(path, input="drawn", points="5_5_5_5", method="hac")).status_code == 200


@pytest.mark.parametrize(
    ("path", "query", "message"),
    [
        ("/lab", {"k": 257}, "k must be at most 256"),
        ("/lab", {"input": "<i>"}, "no input called &#39;&lt;i&gt;&#39;"),
        ("/lab", {"runs": "x"}, "runs: should list"),
        ("/api/lab/run", {"seed": -1}, "seed must be at least 0"),
        ("/api/lab/run", {"init": "own", "centers": "1_2"}, "each needs 3 numbers"),
        ("/api/lab/run", {"centers": "nan"}, "centers: should be whole numbers"),
        ("/api/lab/run", {"input": "drawn"}, "no points yet"),
        ("/api/lab/run", {"input": "drawn", "points": "_".join("1" * 514)}, "at most 256"),
        ("/api/lab/difference", {"against": ""}, "name the other run"),
        ("/api/lab/quantized.png", {"input": "rings"}, "Choose a picture"),
    ],
)
async def test_bad_input_names_its_cause(get, path, query, message):
    response = await get(path, **query)
    assert response.status_code in (404, 422)
    assert message in response.text


async def test_an_animation_has_each_frame(client):  # noqa: F811
    frames = [("frames", to_bytes(np.full((8, 12, 3), level, np.uint8))) for level in (0, 99, 255)]
    response = await client.post("/api/lab/animation?milliseconds=200", files=frames)
    with Image.open(io.BytesIO(response.content)) as gif:
        assert (gif.n_frames, gif.size, gif.info["duration"]) == (3, (12, 8), 200)
    mixed = await client.post("/api/lab/animation", files=[*frames, ("frames", b"text")])
    assert mixed.status_code == 422
