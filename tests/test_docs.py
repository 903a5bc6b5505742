"""The docs' examples run, and their tables name everything."""

import re
import shlex
import shutil

import pytest
from click.testing import CliRunner

from grabcat.cli import COMMANDS, main
from grabcat.segmentation.features.registry import FEATURES
from grabcat.segmentation.normalization import NORMALIZATIONS
from grabcat.segmentation.settings import Settings
from tests.data import ROOT
from tests.server import Server

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.S)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture
def samples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data/samples", tmp_path, dirs_exist_ok=True)
    shutil.copy(tmp_path / "rocket.jpg", tmp_path / "photo.jpg")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pages_with("python")
def test_python_examples_run(page, samples):
    code = "\n".join(blocks(page, "python"))
    if "127.0.0.1:8000" in code:
        with Server(samples / "data") as server:
            exec(code.replace("8000", str(server.port)), {})
    else:
        exec(code, {})


@pages_with("sh")
def test_command_examples_run(page, samples):
    for line in "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines():
        program, *arguments = shlex.split(line.split(" > ")[0], comments=True)
        result = CliRunner().invoke(main, arguments)
        assert (program, result.exit_code) == ("grabcat", 0), (line, result.output)


def test_every_setting_feature_and_command_is_documented():
    settings = (ROOT / "docs/settings.md").read_text(encoding="utf-8")
    assert not [
        name
        for name in [*Settings.model_fields, *FEATURES, *NORMALIZATIONS]
        if f"| `{name}` |" not in settings
    ]
    assert Settings.parse({}).as_text()["features"] in settings
    commands = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    assert not [name for name in COMMANDS if f"`grabcat {name}`" not in commands]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|/)([^)#]+)", page.read_text(encoding="utf-8"))
    assert not [target for target in targets if not (page.parent / target).exists()]
