from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import grabcat
from grabcat.cli import main
from tests.pictures import noise, squares


@pytest.fixture
def cutout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    for name in ("in/a.png", "in/a.bmp", "in/z.png"):
        Image.fromarray(squares()).save(name)
    return lambda line: CliRunner().invoke(main, ["cutout", *line.split()])


def test_gives_what_python_gives(cutout):
    assert cutout("in/a.png --keep 20,20 --keep 70,20 --exclude 45,45 -o out.png").exit_code == 0
    mask = grabcat.Selector(squares()).mask([(20, 20, True), (70, 20, True), (45, 45, False)])
    assert np.array_equal(Image.open("out.png"), grabcat.matte(squares(), mask))


@pytest.mark.parametrize(
    ("background", "size"), [("scene.png", (100, 300)), ("blur", (90, 60)), ("#fff", (90, 60))]
)
def test_takes_a_background(cutout, background, size):
    Image.fromarray(noise(300, 100)).save("scene.png")
    assert cutout(f"in/a.png --keep 20,20 --background {background} -o out.jpg").exit_code == 0
    assert Image.open("out.jpg").size == size


def test_a_folder_keeps_its_names_and_goes_on_past_a_bad_file(cutout):
    Path("in/broken.jpg").write_text("not a photo")
    Path("in/notes.txt").write_text("not meant as one")
    result = cutout("in -o out")
    assert sorted(path.name for path in Path("out").iterdir()) == ["a-2.png", "a.png", "z.png"]
    assert result.exit_code == 1
    assert "broken.jpg: The file is not an image" in result.output and "3 of 4" in result.output


def test_never_overwrites_an_input(cutout):
    before = {path: path.read_bytes() for path in Path("in").iterdir()}
    assert "would be overwritten" in cutout("in -o in").output
    assert all(path.read_bytes() == content for path, content in before.items())
