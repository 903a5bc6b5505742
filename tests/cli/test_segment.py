import socket
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import grabcat
from grabcat.cli import main
from tests.data import ROOT
from tests.pictures import noise


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(noise(30, 40)).save("in.png")
    return lambda line, *more: CliRunner().invoke(main, [*line.split(), *more])


def test_gives_the_same_labels_as_python(run):
    result = run(
        "segment in.png --preset course -k 4 --features rgb,xy:0.5 --seed 3 --view labels -o o.png"
    )
    assert result.exit_code == 0
    expected = grabcat.segment(noise(30, 40), "course", k=4, features=["rgb", "xy:0.5"], seed=3)
    assert np.array_equal(Image.open("o.png"), expected.labels)


def test_takes_a_plugin(run):
    plugin = str(ROOT / "examples" / "my_features.py")
    assert (
        run("segment in.png --features warmth --neighbors -o out.jpg --plugin", plugin).exit_code
        == 0
    )
    assert Image.open("out.jpg").size == (40, 30)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("segment in.png -o in.png", "would be overwritten"),
        ("segment in.png -o out.txt", "must end in"),
        ("segment in.png -o nowhere/out.png", "no folder"),
        ("segment in.png -k 999 -o out.png", "k must be at most 256"),
        ("--port 0 --data-dir in.png/data", "Cannot keep data"),
    ],
)
def test_a_mistake_gets_one_line(run, line, cause):
    result = run(line)
    assert result.exit_code == 1
    [message] = [line for line in result.output.splitlines() if not line.startswith("Compiling")]
    assert cause in message


def test_a_busy_port_gets_one_line(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run(f"serve --data-dir data --port {taken.getsockname()[1]}")
    assert "is in use" in result.output and result.output.count("\n") == 1


def test_a_write_that_fails_leaves_the_old_output_whole(tmp_path):
    output = tmp_path / "out.png"
    output.write_bytes(b"the old picture")
    limited = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
    code = f"from grabcat.cli import main; {limited}; main()"
    arguments = ["segment", str(ROOT / "data/samples/cat.png"), "-o", str(output)]
    assert CliRunner().invoke(main, [*arguments[:-1], str(tmp_path / "warm.png")]).exit_code == 0
    failed = subprocess.run(
        [sys.executable, "-B", "-c", code, *arguments], capture_output=True, text=True
    )
    assert failed.returncode == 1 and "Cannot write" in failed.stderr
    assert output.read_bytes() == b"the old picture"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.png", "warm.png"]
