import cv2
import numpy as np
import pytest
from click.testing import CliRunner

import grabcat
from grabcat.cli import main
from grabcat.imaging.photo import Photo
from grabcat.scoring.datasets.sources import open_files
from grabcat.scoring.datasets.survey import survey
from grabcat.selection.guessing import guess_subject
from tests.data import ROOT, real
from tests.pictures import noise

pytestmark = pytest.mark.usefixtures("weights_files")

COFFEE = ROOT / "data/samples/coffee.png"


def test_quality_on_the_courses_cats():
    ious = []
    with open_files(real("cats")) as files:
        for pair in survey(files).pairs:
            mask, truth = guess_subject(Photo.of(pair.pixels())).mask, pair.truth() == 255
            ious.append((mask & truth).sum() / (mask | truth).sum())
    assert np.mean(ious) > 0.94


def test_python_and_the_command_agree(tmp_path):
    result = CliRunner().invoke(main, ["cutout", str(COFFEE), "-o", str(tmp_path / "out.png")])
    assert result.exit_code == 0 and "colour" not in result.stderr
    assert np.array_equal(grabcat.read_image(tmp_path / "out.png"), grabcat.cut_out(COFFEE))


def test_a_picture_with_no_subject_is_in_doubt():
    clouds = cv2.resize(noise(12, 16), (640, 480), interpolation=cv2.INTER_CUBIC)
    table = grabcat.read_image(COFFEE)[250:, 470:].copy()
    for pixels in (clouds, table, np.full((50, 50, 3), 128, np.uint8)):
        assert guess_subject(Photo.of(pixels)).doubtful


@pytest.mark.parametrize("shape", [(1, 1, 3), (2, 900, 3), (900, 3, 4), (60, 60, 4)])
def test_odd_shapes_and_transparency(shape):
    pixels = noise(*shape)
    cutout = grabcat.cut_out(pixels)
    assert cutout.shape == (*shape[:2], 4)
    assert shape[2] == 3 or (cutout[..., 3] <= pixels[..., 3]).all()


def test_the_subject_map_is_a_feature():
    labels = grabcat.segment(COFFEE, features=["subject_map"], k=2).labels
    agreement = np.mean(labels == (grabcat.cut_out(COFFEE)[..., 3] > 127))
    assert max(agreement, 1 - agreement) > 0.93
