import io
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import grabcat
from grabcat.cli import main
from grabcat.selection.finders import FINDERS
from tests.pictures import noise, squares, to_bytes, zipped
from tests.scoring.datasets import tiny_dataset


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


def test_sub_folders_are_mirrored_and_the_output_is_not_read_again(cutout):
    Path("in/trip").mkdir()
    Image.fromarray(squares()).save("in/trip/a.jpg")
    for _ in range(2):
        assert "4 of 4" in cutout("in -o in/out").output
    assert Path("in/out/trip/a.png").exists()


def test_the_longest_names_fit(cutout):
    for suffix in ("jpg", "bmp"):
        Image.fromarray(squares()).save(f"in/{'é' * 125}x.{suffix}")
    assert "5 of 5" in cutout("in -o out").output
    assert Path(f"out/{'é' * 124}-2.png").exists()
    refused = cutout(f"in/a.png -o {'x' * 300}.png")
    assert refused.exit_code == 1 and "too long" in refused.output


def test_running_a_folder_again_looks_at_each_file_only_a_few_times(cutout, monkeypatch):
    for number in range(40):
        Image.fromarray(squares()[::6, ::6]).save(f"in/{number}.png")
    cutout("in -o out --edges hard")
    looks, stat = [], os.stat
    monkeypatch.setattr(
        os, "stat", lambda *given, **more: looks.append(given) or stat(*given, **more)
    )
    assert "43 of 43" in cutout("in -o out --edges hard").output
    assert 43 < len(looks) < 20 * 43


def run(line, given, **env):
    command = [sys.executable, "-m", "grabcat", *line.split()]
    return subprocess.run(
        command, input=given, capture_output=True, env=os.environ | env, check=True
    ).stdout


@pytest.mark.parametrize(
    "line", ["cutout - -o -", "cutout /dev/stdin -o -", "segment - -o -", "quantize - -o -"]
)
def test_pipes(line):
    result = Image.open(io.BytesIO(run(line, to_bytes(squares(), dpi=(300, 300)))))
    assert (result.size, round(result.info["dpi"][0])) == ((90, 60), 300)


def test_a_piped_dataset_and_a_table_in_an_old_code_page():
    assert b" x0.5 " in run(
        "evaluate - --resize 0.5", zipped(tiny_dataset()), PYTHONIOENCODING="cp437"
    )


def test_a_folder_in_another_format_as_masks_and_without_what_is_done(tmp_path):
    photos, results = tmp_path / "photos", tmp_path / "results"
    (photos / "inner").mkdir(parents=True)
    for name in ("a.png", "inner/b.png"):
        (photos / name).write_bytes(to_bytes(squares()))

    def cut(*options):
        result = CliRunner().invoke(main, ["cutout", str(photos), "-o", str(results), *options])
        assert result.exit_code == 0, result.output
        return result.stderr

    cut("--format", "jpg", "--canvas", "80x50", "--margin", "0.1")
    assert grabcat.read_image(results / "inner/b.jpg").shape == (50, 80, 3)
    cut("--mask")
    assert set(np.unique(grabcat.read_image(results / "a.png"))) == {0, 255}
    (results / "inner/b.png").unlink()
    assert "1 of 2 photos were done already" in cut("--skip-done")
    assert [grabcat.read_image(results / name).shape[2] for name in ("a.png", "inner/b.png")] == [
        3,
        4,
    ]


def test_doubtful_photos_are_named(tmp_path):
    def unsure(photo):
        return np.ones(photo.size.shape, bool), True

    FINDERS["colour"] = FINDERS["colour"]._replace(guess=unsure)
    for name, pixels in [("clear.png", squares()), ("unclear.png", noise(30, 30))]:
        (tmp_path / name).write_bytes(to_bytes(pixels))
    options = ["cutout", str(tmp_path), "-o", str(tmp_path / "out"), "--model", "colour"]
    first, last = CliRunner().invoke(main, options).stderr.splitlines()[-2:]
    assert "unclear.png: The subject is not clear" in first and "Check the 1 whose" in last
