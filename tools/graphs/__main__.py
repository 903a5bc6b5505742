"""Write the graphs of the pretrained models: `python -m tools.graphs [NAME...]`."""

import sys

import torch
from safetensors.torch import load_file

from grabcat.models.network import GRAPHS
from grabcat.models.weights import DINOV2, SAM, require_weights
from tools.graphs import dinov2, sam_decoder, sam_encoder
from tools.graphs.export import weightless


def _pixels(side):
    return {"pixels": torch.zeros(side, side, 3, dtype=torch.uint8)}


def dinov2_graph():
    weights = load_file(require_weights(DINOV2))
    return weightless(dinov2.tokens, weights, _pixels(dinov2.SIDE), ["tokens"])


def sam_encoder_graph():
    weights, outputs = load_file(require_weights(SAM)), list(sam_encoder.LEVELS)
    return weightless(sam_encoder.encode, weights, _pixels(sam_encoder.SIDE), outputs)


def sam_decoder_graph():
    inputs = {name: torch.zeros(shape) for name, shape in sam_encoder.LEVELS.items()} | {
        "points": torch.zeros(3, 2),
        "keeps": torch.zeros(3, dtype=torch.int64),
        "previous": torch.zeros(256, 256),
        "has_previous": torch.zeros(1),
    }
    weights, outputs = load_file(require_weights(SAM)), ["logits", "scores"]
    return weightless(sam_decoder.decode, weights, inputs, outputs, varying=("points", "keeps"))


MAKERS = {
    "dinov2": dinov2_graph,
    "sam_encoder": sam_encoder_graph,
    "sam_decoder": sam_decoder_graph,
}

for name in sys.argv[1:] or MAKERS:
    (GRAPHS / f"{name}.onnx").write_bytes(MAKERS[name]().SerializeToString())
