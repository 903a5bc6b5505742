import numpy as np
import pytest

import grabcat
from grabcat.imaging.pixels import Size
from grabcat.imaging.resize import resize_bicubic
from grabcat.models import weights
from tests.data import ROOT

pytestmark = pytest.mark.usefixtures("weights_file")


def test_it_computes_what_transformers_does(weights_file):
    import torch
    from transformers import Sam2Model

    from grabcat.models.network import Network, best_hardware

    pixels = resize_bicubic(grabcat.read_image(ROOT / "data/samples/cat.png"), Size(1024, 1024))
    standard = (pixels[..., :3] / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    points, keeps = np.array([[0.5, 0.4], [0.95, 0.1]]), np.array([True, False])
    peer = Sam2Model.from_pretrained(weights.MODEL, revision=weights.REVISION, dtype=torch.float32)
    embeddings = peer.get_image_embeddings(torch.tensor(standard).permute(2, 0, 1)[None].float())
    exact, usual = (
        Network(weights_file, "cpu", torch.float32),
        Network(weights_file, *best_hardware()),
    )
    exact_embedding, usual_embedding = exact.encode(pixels), usual.encode(pixels)
    previous = None
    for _ in range(2):
        with torch.no_grad():
            expected = peer(
                image_embeddings=embeddings,
                input_points=torch.tensor(points * 1024 - 0.5).float()[None, None],
                input_labels=torch.tensor(keeps).long()[None, None],
                input_masks=None if previous is None else torch.tensor(previous)[None, None],
            )
        masks, scores = exact.decode(exact_embedding, points, keeps, previous)
        np.testing.assert_allclose(masks[1:], expected.pred_masks[0, 0], atol=0.01)
        np.testing.assert_allclose(scores[1:], expected.iou_scores[0, 0], atol=0.001)
        quick, _ = usual.decode(usual_embedding, points, keeps, previous)
        assert np.mean((quick > 0) == (masks > 0)) > 0.98
        previous = masks[1]


def test_a_named_folder_is_used_and_its_faults_are_named(weights_file, tmp_path, monkeypatch):
    image = np.zeros((8, 8, 3), np.uint8)
    monkeypatch.setenv(weights.FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(grabcat.GrabCatError, match=r"There is no model\.safetensors in"):
        grabcat.Selector(image, model="learned")
    (tmp_path / weights.FILE).write_bytes(weights_file.read_bytes()[:100_000])
    with pytest.raises(grabcat.GrabCatError, match="damaged"):
        grabcat.Selector(image, model="learned")
    (tmp_path / weights.FILE).unlink()
    (tmp_path / weights.FILE).symlink_to(weights_file)
    assert grabcat.Selector(image, model="learned").mask([(3, 3, True)])[3, 3]
