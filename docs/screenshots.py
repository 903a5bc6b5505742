"""Makes the docs' pictures: all with `make screenshots`, or only those named as arguments."""

import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

from PIL import Image, ImageOps

import grabcat
from benchmarks.browser import browser_page, warm_server
from grabcat.imaging.figure import contact_sheet
from tests.browser.lab import settle
from tests.browser.studio import choose, place, wait_for_picture
from tests.data import ROOT
from tests.examples import commands_in
from tests.server import Server, free_port

DOCS = ROOT / "docs"
WIDTH = 1000
TRANSPARENCY = "The grey squares show transparency."
RIM, SAUCER, SHADOW = (0.48, 0.35), (0.2, 0.6), (0.5, 0.72)


def studio(page, url):
    page.goto(url)
    page.get_by_role("button", name="Coffee").click()
    page.get_by_role("link", name="Stay here").click()
    page.wait_for_url("**/*?mode=segment")
    wait_for_picture(page)
    choose(page, "Beach")
    for spot in (RIM, SAUCER, SHADOW):
        page.mouse.click(*place(page, *spot))


def lab(page, url):
    page.goto(f"{url}/lab?seed=8&step=999&tab=k")
    settle(page)


def evaluate(page, url):
    page.goto(f"{url}/evaluate")
    page.get_by_role("button", name="Run the homework sweep").click()
    page.get_by_text("rows are scored").wait_for()


def settings():
    photo = grabcat.sample("coffee")
    methods = {
        "k-means": {"method": "kmeans"},
        "HAC, Ward linkage": {"method": "hac", "linkage": "ward"},
        "Gaussian mixture": {"method": "gaussian_mixture"},
        "Mean shift": {"method": "mean_shift"},
    }
    pictures = {
        title: grabcat.segment(photo, "course", **fields).view("mean")
        for title, fields in methods.items()
    }
    pictures["Preset: best"] = grabcat.segment(photo, "best").view("mean")
    legend = "Segments in their mean colours. All but the last use the course's settings."
    return contact_sheet({"Photo": photo, **pictures}, legend)


def learned():
    photo = grabcat.sample("coffee")
    pictures = {"Photo": photo, "The guess": grabcat.cut_out(photo, "learned")}
    return contact_sheet(pictures, TRANSPARENCY)


def commands():
    """Runs the page's first two commands."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(ROOT / "data/samples/coffee.png", folder)
        names = []
        for line in commands_in(DOCS / "commands.md")[:2]:
            subprocess.run([sys.executable, "-m", *shlex.split(line)], cwd=folder, check=True)
            names.append(line.split()[-1])
        pictures = {name: Image.open(Path(folder, name)).convert("RGBA") for name in names}
    size = pictures[names[0]].size
    tiles = {name: ImageOps.pad(picture, size) for name, picture in pictures.items()}
    return contact_sheet(tiles, TRANSPARENCY)


def python():
    photo = grabcat.sample("cat")
    return grabcat.segment(photo, preset="course", k=5, features=["rgb", "xy:0.5"]).view("grid")


def classroom(page):
    port = free_port()
    options = "--classroom", "--host", "127.0.0.1", "--public-url", f"http://class.example:{port}"
    with tempfile.TemporaryDirectory() as folder, Server(folder, *options, port=port) as server:
        for sample in ("coffee", "cat", "coffee"):
            with closing(server.client(link=1)) as student:
                student.get("/me")
                student.post(f"/samples/{sample}")
        server.wait_until_compiled()
        page.goto(f"{server.url}{urlsplit(server.links[0]).path}?next=/class")
        page.screenshot(path=DOCS / "classroom.jpg", quality=85)


def chosen(*makers):
    return [make for make in makers if make.__name__ in sys.argv[1:] or not sys.argv[1:]]


for draw in chosen(settings, learned, commands, python):
    sheet = Image.fromarray(draw())
    sheet.thumbnail((WIDTH, WIDTH), Image.Resampling.LANCZOS)
    sheet.save(DOCS / f"{draw.__name__}.jpg", quality=85)

if pages := chosen(studio, lab, evaluate):
    with browser_page() as page, warm_server() as server:
        for show in pages:
            show(page, server.url)
            page.mouse.move(0, 0)
            page.wait_for_timeout(2000)
            page.screenshot(path=DOCS / f"{show.__name__}.jpg", quality=85)

if chosen(classroom):
    with browser_page() as page:
        classroom(page)
