import subprocess
import sys

import pytest
from click.testing import CliRunner

import grabcat
from grabcat.cli import main
from grabcat.models import weights
from tests.data import ROOT
from tests.pictures import squares
from tests.web.api import upload


@pytest.fixture(autouse=True)
def without_the_extra(monkeypatch):
    monkeypatch.setattr(weights, "is_installed", lambda: False)


def test_ordinary_work_imports_no_pytorch():
    code = """import sys, numpy, grabcat, grabcat.web.app
image = numpy.zeros((9, 9, 3), "uint8")
grabcat.segment(image), grabcat.Selector(image).mask([(1, 1, True)])
assert not {"torch", "transformers", "huggingface_hub"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_python_and_commands_say_how_to_get_it(tmp_path):
    with pytest.raises(grabcat.GrabCatError, match=r"grabcat\[learned\]"):
        grabcat.Selector(squares(), model="learned")
    with pytest.raises(grabcat.GrabCatError, match=r"grabcat\[learned\]"):
        grabcat.segment(squares(), preset="learned")
    files = [str(ROOT / "data/samples/cat.png"), "-o", str(tmp_path / "out.png")]
    for command, option in [("cutout", "--model"), ("segment", "--preset")]:
        result = CliRunner().invoke(main, [command, option, "learned", *files])
        assert result.exit_code == 1 and "grabcat[learned]" in result.output


def test_an_unknown_model_is_named():
    with pytest.raises(grabcat.GrabCatError, match="No model is called 'sam'"):
        grabcat.Selector(squares(), model="sam")


@pytest.mark.anyio
async def test_the_page_and_the_api_say_how_to_get_it(client):
    url = await upload(client, squares(), "squares.png")
    for mode in ("cutout", "segment"):
        page = await client.get(f"/studio/{url.split('/')[-1]}?mode={mode}")
        assert page.text.count("grabcat[learned]") == 1
    assert (await client.get("/api/model")).json()["state"] == "not installed"
    click = {"action": "click", "points": [[1, 1]]}
    refused = await client.post(f"{url}/selection", json=click | {"model": "learned"})
    assert refused.status_code == 422 and "grabcat[learned]" in refused.text
    assert (await client.post(f"{url}/selection", json=click)).json()["revision"] == 1
