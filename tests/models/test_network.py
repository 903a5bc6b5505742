import numpy as np
import pytest

import grabcat
from grabcat.imaging.pixels import Size
from grabcat.imaging.resize import resize_bicubic
from grabcat.models import weights
from grabcat.models.network import load
from grabcat.models.sam import Encoding
from grabcat.models.weights import DINOV2, SAM
from grabcat.runtime.assets import USUAL_MODELS
from tests.data import ROOT
from tests.pictures import noise

pytestmark = pytest.mark.usefixtures("weights_files")


def cat(side):
    """As GrabCat's graphs take it, and as transformers' models do."""
    import torch

    pixels = resize_bicubic(grabcat.read_image(ROOT / "data/samples/cat.png"), Size(side, side))
    standard = (pixels / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    return pixels, torch.tensor(standard).permute(2, 0, 1)[None].float()


def test_all_four_of_sams_masks_are_those_of_transformers():
    import torch
    from transformers import Sam2Model

    pixels, standard = cat(1024)
    peer = Sam2Model.from_pretrained(SAM.repository, revision=SAM.revision, dtype=torch.float32)
    # Otherwise it swaps the first mask for another whenever that is unstable.
    peer.mask_decoder.dynamic_multimask_via_stability = False
    embeddings, encoding = peer.get_image_embeddings(standard), Encoding.of(pixels, USUAL_MODELS)
    points, keeps = np.array([[0.5, 0.4], [0.95, 0.1], [0.2, 0.8]]), np.array([True, False, True])
    previous = None
    for count in (1, 2, 3):
        logits, scores = encoding.propose(points[:count], keeps[:count], previous)
        for several, chosen in [(False, np.s_[:1]), (True, np.s_[1:])]:
            with torch.no_grad():
                expected = peer(
                    image_embeddings=embeddings,
                    input_points=torch.tensor(points[:count] * 1024 - 0.5).float()[None, None],
                    input_labels=torch.tensor(keeps[:count]).long()[None, None],
                    input_masks=None if previous is None else torch.tensor(previous)[None, None],
                    multimask_output=several,
                )
            np.testing.assert_allclose(logits[chosen], expected.pred_masks[0, 0], atol=0.01)
            np.testing.assert_allclose(scores[chosen], expected.iou_scores[0, 0], atol=0.001)
        previous = logits[1]


def test_dinov2s_tokens_are_close_to_those_of_transformers():
    import torch
    from transformers import Dinov2Model

    pixels, standard = cat(448)
    peer = Dinov2Model.from_pretrained(DINOV2.repository, revision=DINOV2.revision)
    with torch.no_grad():
        states = peer(standard, output_hidden_states=True).hidden_states
    [tokens] = load("dinov2", DINOV2, USUAL_MODELS).look_at(pixels)
    for ours, state in zip(torch.tensor(tokens).chunk(4, dim=1), states[3::3], strict=True):
        centred = state[0] - state[0].mean(dim=1, keepdim=True)
        assert torch.cosine_similarity(ours, centred).mean() > 0.98  # ours multiplies in bytes


def test_a_named_folder_is_used_and_its_faults_are_named(weights_files, tmp_path, monkeypatch):
    image = noise(40, 40)
    monkeypatch.setenv(weights.FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(grabcat.GrabCatError, match=r"There is no model\.safetensors in"):
        grabcat.Selector(image, model="learned")
    (tmp_path / SAM.in_folder).symlink_to(weights_files[DINOV2])
    with pytest.raises(grabcat.GrabCatError, match="damaged, or is not that of facebook/sam"):
        grabcat.Selector(image, model="learned")

    # A folder that was filled for 0.1.0 has only this one.
    (tmp_path / SAM.in_folder).unlink()
    (tmp_path / SAM.in_folder).symlink_to(weights_files[SAM])
    selector = grabcat.Selector(image, model="learned")
    assert selector.mask([(3, 3, True)])[3, 3]
    with pytest.warns(UserWarning, match=r"There is no dinov2-small\.safetensors in"):
        assert selector.guess().shape == (40, 40)
