import csv
import io
import re
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from PIL import Image

from grabcat.runtime.markdown import markdown
from grabcat.segmentation.own.plugins import load_plugin
from grabcat.writeup.plain_text import latex, spreadsheet
from tests.data import ROOT, missing
from tests.scoring.client import imported, page_of, swept
from tests.scoring.datasets import tiny_dataset, zipped

pytestmark = pytest.mark.anyio

HOSTILE = '=<script>x</script> [a](b) \\input{c} 100% """\nraise SystemExit(3)'


async def unpacked(client, url, folder):
    answer = (await client.get(f"{url}/write-up")).raise_for_status()
    zipfile.ZipFile(io.BytesIO(answer.content)).extractall(folder)


async def choose_by_hand(client, url, photos_by_preset):
    pairs = (await client.get(f"{url}/pairs")).json()
    for preset, photos in photos_by_preset.items():
        begun = await client.post(f"{page_of(url)}/manual", data={"source": preset})
        trial = f"{url}/trials/{begun.headers['location'].rpartition('/')[2]}"
        for segment, pair in enumerate(pairs[:photos], 1):
            choice = {"segments": [segment]}
            (await client.put(f"{trial}/pairs/{pair['id']}/choice", json=choice)).raise_for_status()


def cells(path):
    return list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


async def test_the_pack_reproduces_itself_and_keeps_text_as_text(client, image, tmp_path):
    load_plugin(ROOT / "examples/my_features.py")
    contents = {name.replace("left", "=left"): one for name, one in tiny_dataset().items()}
    url = await imported(client, contents, name="50%_<i>.zip")
    await choose_by_hand(client, url, {"course": 2, "best": 1})
    sweep = {"values": {"features": ["warmth", "xy"], "k": [3]}, "clicks": True}
    noc_90 = (await swept(client, url, sweep))["noc_90"]
    for key in ("name", "feature-warmth", "speed"):
        await client.put(f"/api/answers/{key}", json={"text": HOSTILE})
    await client.post(f"{image}/figures", json={"kind": "successful", "note": HOSTILE})
    await client.post(f"{image}/selection", json={"action": "take", "segments": [1]})
    stroke = {"action": "brush", "points": [[2, 55], [88, 55]], "radius": 4}
    (await client.post(f"{image}/selection", json=stroke)).raise_for_status()
    for background in ("sample:beach", "#102030", "blur"):
        await client.put(f"{image}/background", json={"background": background})
        (await client.post(f"{image}/figures", json={"kind": "composite"})).raise_for_status()
    await client.put(f"{image}/background", json={"background": "sample:meadow"})
    arranged = await client.post("/api/compositions", json={"image": image.rpartition("/")[2]})
    kept = await client.post(f"/api/compositions/{arranged.json()['id']}/figures", json={})
    assert kept.json()["count"] == 4
    pack = tmp_path / "pack"
    await unpacked(client, url, pack)

    html, text = ((pack / f"report.{end}").read_text(encoding="utf-8") for end in ("html", "md"))
    assert "<script" not in html and html.count("&lt;script&gt;") == 4
    assert all(source.startswith("data:") for source in re.findall(r'src="([^"]*)', html))
    assert "Segments from: k-means; Colour; Z-score; k = 3" in html
    assert "warmth() in my_features.py" in html and "(r, g, b)" in html
    assert "<script>" not in text and "[a](b)" not in text
    assert all((pack / path).exists() for path in re.findall(r"\]\((figures/.*)\)", text))
    assert r"50\%\_\textless{}i" in (pack / "table.tex").read_text(encoding="utf-8")
    assert "'=left.png" in [row["Image"] for row in cells(pack / "images.csv")]

    (tmp_path / "set.zip").write_bytes(zipped(contents))
    subprocess.run([sys.executable, pack / "reproduce.py", tmp_path / "set.zip"], check=True)
    first, again = (cells(folder / "table.csv") for folder in (pack, pack / "reproduced"))
    assert [row | {"Seconds": ""} for row in first] == [row | {"Seconds": ""} for row in again]
    assert [row["Row"] for row in again] == ["1", "2", "3", "4"] and "by hand" in again[0]["Other"]
    assert f"{noc_90:.2f}" in (pack / "reproduced/clicks.txt").read_text(encoding="utf-8")
    assert cells(pack / "images.csv") == cells(pack / "reproduced/images.csv")
    plots, errors = (sorted(pack.glob(f"figures/{name}")) for name in ("*.svg", "errors-*"))
    assert plots and errors
    assert all((pack / "reproduced" / path.name).exists() for path in plots)
    assert all((pack / "reproduced" / one.name).read_bytes() == one.read_bytes() for one in errors)
    assert "1 not chosen" in html
    for number in range(1, 6):
        kept = Image.open(next(pack.glob(f"figures/figure-{number}-result.*"))).convert("RGB")
        made = (
            Image.open(pack / f"reproduced/figure-{number}-result.png")
            .convert("RGB")
            .resize(kept.size)
        )
        assert np.abs(np.int16(kept) - np.int16(made)).mean() < 2


async def test_the_table_compiles_and_runs_over_pages(client, tmp_path):
    if not shutil.which("pdflatex"):
        missing("pdfLaTeX is not installed")
    url = await imported(client, tiny_dataset(), name="Gâteaux 猫 ≠ 50%_{ą}.zip")
    await swept(
        client, url, {"values": {"k": list(range(1, 80))}, "settings": [{"preset": "best"}]}
    )
    await unpacked(client, url, tmp_path / "pack")
    document = r"\documentclass{article}\usepackage{booktabs,longtable}\begin{document}"
    (tmp_path / "pack/main.tex").write_text(document + r"\input{table}\end{document}")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "main.tex"]
    log = subprocess.run(command, cwd=tmp_path / "pack", capture_output=True, text=True).stdout
    assert re.search(r"main.pdf \(\d pages", log) and "Overfull" not in log


async def test_the_checklist_counts_only_different_settings(client, image):
    url = await imported(client, tiny_dataset())
    for kind, k in [("successful", 2), ("successful", 2), ("successful", 3), ("unsuccessful", 3)]:
        figure = {"kind": kind, "settings": {"preset": "course", "k": k}}
        kept = (await client.post(f"{image}/figures", json=figure)).json()
    assert (kept["count"], kept["needed"], kept["same_as"]) == (0, 3, 3)
    page = (await client.get(f"{page_of(url)}/write-up")).text
    assert re.findall(r"Figure (\d) has the same", page) == ["1", "3"]
    assert re.findall(r'href="/studio/\w+\?(?:[^"]*;)?k=(\d)', page) == ["2", "2", "3", "3"]
    checklist = (await client.get(f"{page_of(url)}/write-up/checklist")).text
    assert re.findall(r"\d+ of \d+", checklist)[2:6] == ["2 of 3", "0 of 3", "0 of 2", "0 of 10"]


async def test_a_composite_needs_a_selection_and_figures_go_with_their_photo(client, image):
    refused = await client.post(f"{image}/figures", json={"kind": "composite"})
    assert "Nothing is selected" in refused.json()["detail"]
    kept = (await client.post(f"{image}/figures", json={"kind": "successful"})).json()
    assert (await client.get(f"/api/figures/{kept['id']}/result")).status_code == 200
    await client.delete(image)
    assert (await client.get(f"/api/figures/{kept['id']}/result")).status_code == 404


async def test_answers_are_bounded_and_must_be_text(client):
    async def status(key, body):
        headers = {"Content-Type": "application/json"}
        return (await client.put(f"/api/answers/{key}", content=body, headers=headers)).status_code

    assert await status("nothing", '{"text": ""}') == 404
    assert await status("name", '{"text": "\\ud800"}') == 422
    assert await status("name", f'{{"text": "{"x" * 20_001}"}}') == 422


def test_escaping():
    assert markdown("# a\n    - *b*\n1. http://c") == "\\# a\n\n\\- \\*b\\*\n\n1\\. http\\://c"
    assert latex("a&b\n\\c") == r"a\&b \textbackslash{}c"
    assert latex("Ça e\u0301 猫 “ą”") == r"\c{C}a \'{e} ? ``a''"
    assert spreadsheet([["\t@a", "-1+2", "0.5"]]).decode("utf-8-sig") == '"\'@a","\'-1+2","0.5"\r\n'


async def test_cut_out_mode_offers_homework_only_once_evaluate_is_opened(client, image):
    studio = f"/studio/{image[-24:]}?mode=cutout"
    assert "Homework" not in (await client.get(studio)).text
    await client.get("/evaluate")
    assert "Homework" in (await client.get(studio)).text
