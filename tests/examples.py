"""Running the docs' examples as a reader would, among the files that they name."""

import os
import re
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import httpx
import numpy as np
import pytest
from click.testing import CliRunner

from grabcat.cli import COMMANDS, main
from tests.data import ROOT
from tests.pictures import RED, squares, to_bytes, where, zipped
from tests.server import Server, free_port

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
LEARNED_PAGE = ROOT / "docs/learned.md"
NOT_RUN = {
    "make test": "it is what runs this",
    "docker ": "CI has no Docker",
}


def blocks(page):
    """Each fenced block's language and text."""
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def code_in(page, language):
    return "".join(text for tag, text in blocks(page) if tag == language)


def commands_in(page):
    lines = code_in(page, "sh").replace("\\\n", " ").splitlines()
    return [line for line in lines if not line.startswith(tuple(NOT_RUN))]


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data/samples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    shutil.copy("rocket.jpg", "photo.jpg")
    red = where(squares(), RED)
    pair = {"imgs/a.png": to_bytes(squares()), "gt/a.png": to_bytes(red)}
    numbered = pair | {"gt/a.png": to_bytes(np.uint8(2 - red))}
    for name, files in {"cats": pair, "masks-of-1-and-2": numbered}.items():
        Path(f"{name}.zip").write_bytes(zipped(files))
        shutil.unpack_archive(f"{name}.zip", name)
    Path("my-maps").mkdir()
    np.save("my-maps/a.npy", red)
    shutil.copy(ROOT / "examples/my_features.py", ".")


def run_python(page):
    code = code_in(page, "python")
    if "127.0.0.1:8000" in code:
        with Server("data") as server:
            exec(code.replace("8000", str(server.port)), {})
    else:
        exec(code, {})


def run_command(line):
    program, *arguments = shlex.split(line.split(" > ")[0], comments=True)
    if "mine.py" in arguments and "starter" not in arguments:  # the reader has filled it in
        shutil.copy(ROOT / "tests/checker/solution.py", "mine.py")
    if program == "make":
        serve_by_make(arguments)
    elif arguments[0] in COMMANDS:
        result = CliRunner().invoke(main, arguments)
        assert (program, result.exit_code) == ("grabcat", 0), result.output
    else:
        with Server("data", *arguments, "--host", "127.0.0.1", port=free_port()) as server:
            assert len(server.links) == (2 if "--classroom" in arguments else 1)


def serve_by_make(arguments):
    options = f"ARGS=--no-browser --port 0 --data-dir {shlex.quote(str(Path('data').resolve()))}"
    command = ["make", "--silent", "--no-print-directory", "-C", ROOT, *arguments, options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, process_group=0) as make:
        try:
            url = re.search(r"http://\S+", make.stdout.readline())[0]
            assert "GrabCat" in httpx.get(url, timeout=60).text
        finally:
            os.killpg(make.pid, signal.SIGKILL)
