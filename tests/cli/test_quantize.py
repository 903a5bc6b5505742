import os
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from grabcat.cli import main
from tests.pictures import noise, squares


@pytest.fixture
def quantize(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(pixels, options):
        Image.fromarray(pixels).save("in.png")
        return CliRunner().invoke(main, ["quantize", "in.png", *options.split()])

    return run


@pytest.mark.parametrize("name", ["out.png", "out.gif"])
@pytest.mark.parametrize("k", [1, 5, 256])
def test_each_pixel_gets_the_nearest_colour_of_the_printed_palette(quantize, name, k):
    pixels = noise(9, 700)
    result = quantize(pixels, f"-k {k} -o {name}")
    palette = np.array([list(bytes.fromhex(line[1:])) for line in result.stdout.split()])
    saved = Image.open(name)
    assert (saved.mode, len(palette)) == ("P", k)
    assert saved.getpalette()[: 3 * k] == palette.ravel().tolist()
    errors = ((pixels[:, :, None] - palette) ** 2).sum(axis=3)
    assert np.array_equal(saved, errors.argmin(axis=2))
    assert f"PSNR {10 * np.log10(3 * 255**2 / errors.min(axis=2).mean()):.1f} dB" in result.stderr


def test_a_large_picture_with_few_colours_loses_nothing(quantize):
    pixels = squares().repeat(11, axis=0).repeat(11, axis=1)
    result = quantize(pixels, "-k 16 -o out.png")
    assert np.array_equal(Image.open("out.png").convert("RGB"), pixels)
    assert "Only 3 different colours" in result.stderr
    assert "nothing is lost" in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [("-o out.jpg", ".png, .gif"), ("-o in.png", "overwritten"), ("-k 257 -o o.gif", "1<=x<=256")],
)
def test_refuses_bad_options(quantize, options, message):
    result = quantize(squares(), options)
    assert result.exit_code != 0
    assert message in result.stderr


def test_only_a_run_that_compiles_says_so(tmp_path):
    Image.fromarray(squares()).save(tmp_path / "a.png")
    command = [sys.executable, "-m", "grabcat", "quantize", "a.png", "-o", "a.gif"]
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "kernels")}
    runs = [subprocess.run(command, cwd=tmp_path, env=env, capture_output=True) for _ in range(2)]
    assert [(run.returncode, run.stderr.count(b"Compiling")) for run in runs] == [(0, 1), (0, 0)]


@pytest.mark.parametrize(
    ("suffix", "k", "most_error"), [("png", 3, 9), ("gif", 3, 127), ("png", 256, 127)]
)
def test_transparency_stays_and_hidden_colours_count_nowhere(tmp_path, suffix, k, most_error):
    alpha = np.uint8(np.clip((np.indices((60, 90))[0] - 5) * 30, 0, 255))
    colours = np.where(
        alpha[..., None] > 0, squares() if k == 3 else noise(60, 90), noise(60, 90, seed=1)
    )
    Image.fromarray(np.dstack([colours, alpha])).save(source := tmp_path / "in.png")
    output = tmp_path / f"out.{suffix}"
    assert (
        CliRunner()
        .invoke(main, ["quantize", str(source), "-k", str(k), "-o", str(output)])
        .exit_code
        == 0
    )
    result = np.asarray(Image.open(output).convert("RGBA"))
    assert np.abs(result[..., 3].astype(int) - alpha).max() <= most_error
    assert not result[alpha == 0].any() and (result[alpha == 255, 3] == 255).all()
    shown = result[..., 3] > 0
    assert k > 3 or np.array_equal(result[shown, :3], squares()[shown])
