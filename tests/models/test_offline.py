"""With no weights and no network, everything works by colour and says so."""

import os
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner

import grabcat
from grabcat.cli import main
from tests.data import ROOT
from tests.pictures import squares
from tests.web.api import upload

pytestmark = pytest.mark.skipif(
    "GRABCAT_TEST_LEARNED" in os.environ, reason="`make test` runs these, with no weights"
)

COFFEE = ROOT / "data/samples/coffee.png"


def test_segmenting_and_colour_clicks_load_no_network():
    code = """import sys, numpy, grabcat, grabcat.web.app
image = numpy.zeros((9, 9, 3), "uint8")
selector = grabcat.Selector(image)
grabcat.segment(image), selector.mask([(1, 1, True)]), selector.guess()
assert not {"torch", "onnxruntime", "huggingface_hub"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_python_and_the_command_agree_and_say_so(tmp_path):
    with pytest.warns(UserWarning, match="could not be downloaded.*Colour alone"):
        cutout = grabcat.cut_out(COFFEE)
    assert np.array_equal(cutout, grabcat.cut_out(COFFEE, model="colour"))
    files = [str(COFFEE), "-o", str(tmp_path / "out.png")]
    result = CliRunner().invoke(main, ["cutout", *files])
    assert result.exit_code == 0 and result.stderr.count("by colour alone") == 1
    assert np.array_equal(grabcat.read_image(tmp_path / "out.png"), cutout)
    assert not CliRunner().invoke(main, ["cutout", "--model", "colour", *files]).stderr


def test_what_asks_for_the_model_by_name_fails(tmp_path):
    with pytest.raises(grabcat.GrabCatError, match="could not be downloaded"):
        grabcat.Selector(squares(), model="learned")
    with pytest.raises(grabcat.GrabCatError, match="could not be downloaded"):
        grabcat.segment(squares(), features=["subject_map"])
    files = [str(COFFEE), "-o", str(tmp_path / "out.png")]
    for options in (["cutout", "--keep", "1,1", "--model"], ["segment", "--preset"]):
        result = CliRunner().invoke(main, [*options, "learned", *files])
        assert result.exit_code == 1 and "could not be downloaded" in result.output


def test_an_unknown_model_is_named():
    for use in (grabcat.Selector, grabcat.cut_out):
        with pytest.raises(grabcat.GrabCatError, match="No model is called 'sam'"):
            use(squares(), model="sam")


@pytest.mark.anyio
async def test_the_api_goes_by_colour(client):
    url = await upload(client, grabcat.read_image(COFFEE), "coffee.png")
    assert (await client.get("/api/model")).json()["state"] == "not downloaded"
    guessed = (await client.post(f"{url}/selection", json={"action": "guess"})).json()
    assert guessed["guess"] == {"by": "colour", "doubtful": False} and guessed["pixels"]
    click = {"action": "click", "points": [[1, 1]]}
    refused = await client.post(f"{url}/selection", json=click | {"model": "learned"})
    assert refused.status_code == 422 and "not downloaded" in refused.text
    clicked = (await client.post(f"{url}/selection", json=click)).json()
    assert clicked["guess"] is None and clicked["pixels"] > guessed["pixels"]
