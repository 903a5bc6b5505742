"""Stored results know which code made them."""

import csv
import io
import re
import zipfile

import numpy as np
import pytest
from click.testing import CliRunner

from grabcat.cli import main
from grabcat.segmentation import provenance
from grabcat.segmentation.features.registry import FEATURES
from grabcat.segmentation.own.plugins import load_plugin
from tests.scoring.client import imported, page_of, swept
from tests.scoring.datasets import tiny_dataset, zipped
from tests.web.api import call, edit

pytestmark = pytest.mark.anyio

SWEEP = {"values": {"features": ["mine", "rgb"], "k": [2], "seed": [0, 1]}}
MINE = {"preset": "course", "features": ["mine"], "k": 2}
RED_CHANNEL, ROW_NUMBER = "image[..., 0]", "numpy.indices(image.shape[:2])[0]"


@pytest.fixture
def write_plugin(tmp_path):
    def write(expression):
        path = tmp_path / "mine.py"
        path.write_text(
            "import grabcat, numpy\n@grabcat.register_feature\n"
            f"def mine(image):\n    return {expression}\n"
        )
        load_plugin(path)

    write(RED_CHANNEL)
    return write


async def pack_of(client, url):
    return zipfile.ZipFile(io.BytesIO((await client.get(f"{url}/write-up")).content))


def column(results, name):
    return [row[name] for row in results["combinations"]]


async def test_an_edited_plugin_outdates_its_rows_until_they_are_scored_again(client, write_plugin):
    url = await imported(client, tiny_dataset())
    first = await swept(client, url, SWEEP)
    write_plugin(ROW_NUMBER)
    marked = await call(client, "GET", f"{url}/results")
    assert column(marked, "outdated") == [True, True, False, False]
    assert column(marked, "accuracy") == column(first, "accuracy")
    page = (await client.get(f"{page_of(url)}/results")).text
    assert page.count("Outdated:") == 1 and "Score again" in page

    again = await swept(client, url, {"settings": [MINE]})  # one seed brings the row's others
    assert not any(column(again, "outdated")) and column(again, "id") == column(first, "id")
    assert column(again, "accuracy")[1] != column(first, "accuracy")[1]
    assert again["combinations"][2:] == first["combinations"][2:]


async def test_a_new_version_of_the_algorithm_outdates_every_row(client, monkeypatch):
    url = await imported(client, tiny_dataset())
    await swept(client, url, {"values": {"k": [2]}, "clicks": True})
    monkeypatch.setattr(provenance, "ALGORITHM_VERSION", provenance.ALGORITHM_VERSION + 1)
    assert (await client.get(f"{page_of(url)}/results")).text.lower().count("outdated:") == 2
    await swept(client, url, {})
    assert "outdated" not in (await client.get(f"{page_of(url)}/results")).text.lower()


async def test_the_pack_ships_the_source_that_made_each_number_and_figure(
    client, image, write_plugin, tmp_path
):
    url = await imported(client, tiny_dataset())
    await swept(client, url, {"settings": [MINE]})
    await call(client, "POST", f"{image}/figures", {"kind": "successful", "settings": MINE})
    write_plugin(ROW_NUMBER)
    assert "keep it again" in (await client.get(f"{page_of(url)}/write-up")).text
    pack = await pack_of(client, url)
    assert [name for name in pack.namelist() if name.startswith("plugin")] == ["plugin_1.py"]
    assert RED_CHANNEL in pack.read("plugin_1.py").decode()
    assert b"Outdated" in pack.read("table.csv")

    await swept(client, url, {"settings": [MINE | {"k": 3}]})
    (await pack_of(client, url)).extractall(folder := tmp_path / "pack")
    (tmp_path / "set.zip").write_bytes(zipped(tiny_dataset()))
    assert (
        CliRunner().invoke(main, ["reproduce", str(folder), str(tmp_path / "set.zip")]).exit_code
        == 0
    )
    kept, made = (
        [
            row["Accuracy"]
            for row in csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())
        ]
        for path in (folder / "table.csv", folder / "reproduced/table.csv")
    )
    assert kept == made and len(set(kept)) == 2


async def test_outdated_choices_by_hand_stay_and_get_a_successor(client, write_plugin):
    url = await imported(client, tiny_dataset())
    [row] = (await swept(client, url, {"settings": [MINE]}))["combinations"]
    pair = (await call(client, "GET", f"{url}/pairs"))[0]["id"]

    async def begin():
        begun = await client.post(f"{page_of(url)}/manual", data={"source": row["id"]})
        return f"{url}/trials/{begun.headers['location'][-24:]}/pairs/{pair}/choice"

    await call(client, "PUT", old := await begin(), {"segments": [1]})
    write_plugin(ROW_NUMBER)
    assert "outdated" in (await client.put(old, json={"segments": [0]})).json()["detail"]
    await call(client, "PUT", await begin(), {"segments": [0]})
    results = await swept(client, url, {})
    assert (column(results, "images"), column(results, "outdated")) == (
        [2, 1, 1],
        [False, True, False],
    )


@pytest.mark.parametrize("later", [ROW_NUMBER, None])
async def test_taking_back_a_click_keeps_the_pixels_of_a_plugins_segments(
    client, image, write_plugin, later
):
    taken = await edit(client, image, "take", segments=[1], settings=MINE)
    await edit(client, image, "undo")
    await edit(client, image, "click", points=[[45, 45]])
    await edit(client, image, "click", points=[[15, 15]])
    await edit(client, image, "take", segments=[1], settings=MINE)
    write_plugin(later) if later else FEATURES.pop("mine")
    await edit(client, image, "forget", step=2)
    assert np.array_equal(await edit(client, image, "forget", step=1), taken)


async def test_the_order_of_features_makes_no_other_figure_row_or_pin(client, image):
    url, pins = await imported(client, tiny_dataset()), f"/studio/{image[-24:]}/pins"
    for features in (["rgb", "xy"], ["xy", "rgb"]):
        settings = {"preset": "course", "features": features}
        kept = await call(
            client, "POST", f"{image}/figures", {"kind": "successful", "settings": settings}
        )
        results = await swept(client, url, {"settings": [settings]})
        await client.post(pins, data={"features": features})
    assert (kept["count"], kept["same_as"], len(results["combinations"])) == (1, 1, 1)
    assert len(set(re.findall(r"/pins/(\w+)", (await client.get(pins)).text))) == 1
