"""The report says what is so, whatever has changed since it was written."""

import html
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from grabcat.cli import main
from grabcat.runtime import assets
from grabcat.segmentation.own.plugins import load_plugin
from tests.data import ROOT
from tests.pictures import RED, squares, to_bytes, where
from tests.scoring.client import imported, page_of, swept
from tests.scoring.datasets import tiny_dataset, zipped
from tests.web.api import call, edit
from tests.web.test_evaluate_writeup import choose_by_hand, unpacked

pytestmark = pytest.mark.anyio


async def text_of(client, url, part="/write-up/report"):
    page = (await client.get(f"{page_of(url)}{part}")).raise_for_status().text
    return " ".join(html.unescape(page).split())


async def keep(client, image, kind="successful", **settings):
    figure = {"kind": kind, "settings": {"preset": "course", **settings}}
    return (await call(client, "POST", f"{image}/figures", figure))["id"]


async def in_studio(client, url, place=0):
    pair = (await call(client, "GET", f"{url}/pairs"))[place]["id"]
    opened = await client.get(f"{page_of(url)}/studio/{pair}")
    return f"/api/images/{opened.headers['location'].partition('?')[0][-24:]}"


async def test_references_follow_figures_and_rows(client, image):
    url = await imported(client, tiny_dataset())
    rows = (await swept(client, url, {"values": {"k": [2, 3, 4]}}))["combinations"]
    figures = [await keep(client, image, "unsuccessful", k=k) for k in (2, 3)]
    await call(client, "PUT", "/api/answers/speed", {"text": "Figures 1 and 2 beat row 3."})
    await call(client, "PATCH", f"/api/figures/{figures[0]}", {"note": "Unlike Figure 2."})
    seen = json.loads(
        re.search(r'data-numbering="({.*?})"', await text_of(client, url, "/write-up"))[1]
    )

    await keep(client, image)
    await call(client, "DELETE", f"{url}/trials?id={rows[0]['id']}")
    await call(client, "PUT", "/api/answers/quality", {"text": "Row 2 is odd", "numbering": seen})
    report = await text_of(client, url)
    assert all(
        one in report for one in ("Figures 2 and 3 beat row 2.", "Figure 3.", "Row 1 is odd")
    )
    assert "3 of 3" in await text_of(client, url, "/write-up/checklist")

    await call(client, "DELETE", f"/api/figures/{figures[0]}")
    assert "Figures [missing: was 1] and 2 beat" in await text_of(client, url)
    checks = await text_of(client, url, "/write-up/checklist")
    assert "1 of 2" in checks and "not in this report" in checks


async def test_the_write_up_is_that_of_the_dataset_being_worked_on(client, image):
    cats = await imported(client, tiny_dataset())
    await swept(client, cats, {"values": {"k": [2, 3]}})
    newer = await imported(client, tiny_dataset(), "newer.zip")

    async def opened(photo):
        answer = await client.get(f"/evaluate/write-up?image={photo[-24:]}")
        return answer.headers["location"].removesuffix("/write-up")

    assert await opened(image) == page_of(cats)
    await swept(client, newer, {"values": {"k": [2]}})
    assert await opened(await in_studio(client, cats)) == page_of(cats)
    assert await opened(await in_studio(client, newer)) == page_of(newer)


async def test_a_small_subject_that_is_missed_is_not_called_easy(client):
    speck = np.zeros((60, 90), bool)
    speck[:2, :2] = True
    files = {"imgs/speck.png": to_bytes(squares()), "gt/speck.png": to_bytes(speck)}
    url = await imported(client, tiny_dataset() | files)
    await swept(client, url, {"values": {"k": [3]}})
    report = await text_of(client, url)
    assert "Hard: speck.png; gain 0%, accuracy 0.999" in report and "Easy: Both.png" in report


async def test_a_new_truth_is_scored_at_once_and_named(client):
    url = await imported(client, tiny_dataset())
    await choose_by_hand(client, url, {"course": 2})
    before = (await swept(client, url, {"values": {"k": [3]}}))["combinations"]
    photo = await in_studio(client, url, 1)
    await edit(client, photo, "take", segments=[1], settings={"preset": "course", "k": 3})
    await call(client, "POST", f"{photo}/truth")
    after = (await swept(client, url, None))["combinations"]
    assert [row["images"] for row in after] == [2, 2]
    assert after[1]["accuracy"] == 1 > before[1]["accuracy"]
    assert "made in the studio for: left.png" in await text_of(client, url)


async def test_a_composites_caption_names_only_what_shaped_it(client, image):
    url = await imported(client, tiny_dataset())
    await call(client, "PUT", f"{image}/background", {"background": "#102030"})

    async def caption():
        await call(client, "POST", f"{image}/figures", {"kind": "composite"})
        return re.findall(r"Placed on.*?</figcaption>", await text_of(client, url))[-1]

    await edit(client, image, "guess")
    assert "automatic subject finder" in await caption()
    await edit(client, image, "clear")
    for action, k in (("take", 2), ("remove", 2), ("take", 3)):
        await edit(client, image, action, segments=[1], settings={"preset": "course", "k": k})
    assert re.findall(r"k = \d", await caption()) == ["k = 3"]
    await edit(client, image, "invert")
    assert re.findall(r"k = \d|inverting", await caption()) == ["k = 3", "inverting"]


async def test_a_crowded_plot_promises_only_the_numbers_that_it_has(client):
    url = await imported(client, tiny_dataset())
    await swept(client, url, {"values": {"k": list(range(1, 43))}})
    report = await text_of(client, url)
    assert "numbered only if" in report and "each mark has" not in report


async def test_by_hand_sends_doubtful_masks_to_be_checked(client):
    numbered = np.uint8(2 - where(squares(), RED))
    url = await imported(
        client, {"imgs/a.png": to_bytes(squares()), "gt/a.png": to_bytes(numbered)}
    )
    begun = await client.post(
        f"{page_of(url)}/manual", data={"source": "course"}, follow_redirects=True
    )
    assert begun.status_code == 200 and "Check the masks" in begun.text


async def test_the_homework_sweep_uses_the_students_code_and_says_so(client, image, tmp_path):
    mine = Path(shutil.copy(ROOT / "tests/checker/solution.py", tmp_path / "mine.py"))
    load_plugin(mine)
    small = {
        name: to_bytes(one[::6, ::6])
        for name, one in (("imgs/a.png", squares()), ("gt/a.png", where(squares(), RED)))
    }
    url = await imported(client, small)
    results = await swept(client, url, {"homework": True})
    methods = {row["settings"]["method"] for row in results["combinations"]}
    assert methods == {"my_kmeans", "my_hac", "hac"} and not results["failures"]
    await keep(client, image, method="my_kmeans")
    await keep(client, image)
    report = await text_of(client, url)
    assert "Own code: my_hac, my_position_color, my_normalize" in report
    assert "Own code: my_kmeans. The rest" in report and "Made by GrabCat’s code." in report


async def test_an_edited_plugin_is_taken_up_without_a_restart(client, image, tmp_path):
    def write(body, name="mine"):
        text = f"import grabcat\n@grabcat.register_method\ndef {name}(points, k):\n    {body}\n"
        (tmp_path / "mine.py").write_text(text)

    async def segment(method="mine"):
        settings = {"preset": "course", "method": method, "k": 2}
        answer = (await client.post(f"{image}/segmentation", json=settings)).json()
        return answer.get("detail") or len(answer["segments"])

    write("return points[:, 0] * 0")
    load_plugin(tmp_path / "mine.py")
    assert await segment() == 1
    write("return points[:, 0] > 0")
    assert await segment() == 2
    write("return (")
    assert re.search(r"SyntaxError.*line 4", await segment())
    write("return points[:, 0] > 0", "renamed")
    assert await segment("renamed") == 2 and "No method is called" in await segment()


async def test_reproduce_checks_the_dataset_and_needs_no_installed_grabcat(client, tmp_path):
    url, pack = await imported(client, tiny_dataset()), tmp_path / "pack"
    await swept(client, url, {"values": {"k": [2, 3]}})
    await unpacked(client, url, pack)

    def reproduce(files):
        (tmp_path / "set.zip").write_bytes(zipped(files))
        return CliRunner().invoke(main, ["reproduce", str(pack), str(tmp_path / "set.zip")])

    files = tiny_dataset()
    assert "lacks 1" in reproduce({n: one for n, one in files.items() if "left" not in n}).output
    assert "another one" in reproduce(files | {"gt/left.png": files["gt/both.png"]}).output
    assert not (pack / "reproduced").exists()
    other_photo = reproduce(files | {"imgs/Both.png": to_bytes(squares() * 0)})
    assert other_photo.exit_code == 1 and "in the report, and" in other_photo.output
    assert "2 of 2 rows match" in reproduce(files).output

    home = tmp_path / "home"
    (home / ".cache/grabcat").mkdir(parents=True)
    shutil.copy(assets.notes_folder() / "python", home / ".cache/grabcat")
    bare = [sys.executable, "-S", pack / "reproduce.py", tmp_path / "set.zip"]
    subprocess.run(bare, check=True, env={"HOME": str(home), "PATH": ""})
