"""DINOv2-small (Oquab et al., 2023), a vision transformer, as far as the head needs it."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

from tools.graphs.layers import Layers, attend, standardised
from tools.subject_head.head import LAYERS, PATCHES

SIDE = 14 * PATCHES

_HEADS = 6


def tokens(layers: Layers, pixels: Tensor) -> Tensor:
    """From uint8 (SIDE, SIDE, 3) to the chosen layers' tokens, side by side and normalised."""
    values, taken = _embedded(layers.under("embeddings"), pixels), []
    for number in range(max(LAYERS)):
        # The first block has a few very large values, which bytes would serve badly.
        linear = Layers.linear_in_bytes if number else Layers.linear
        values = _block(layers.under(f"encoder.layer.{number}"), values, linear)
        if number + 1 in LAYERS:
            taken.append(functional.layer_norm(values, values.shape[-1:]))
    return torch.cat(taken, dim=1)


def _embedded(layers: Layers, pixels: Tensor) -> Tensor:
    blocks = standardised(pixels).view(3, PATCHES, 14, PATCHES, 14).permute(1, 3, 0, 2, 4)
    patches = layers.linear("patch_embeddings.projection", blocks.reshape(PATCHES**2, -1))
    places = layers["position_embeddings"][0]
    grid = places[1:].T.reshape(1, -1, 37, 37)
    grid = functional.interpolate(grid, PATCHES, mode="bicubic")[0].flatten(1).T
    return torch.cat([layers["cls_token"][0] + places[:1], patches + grid])


def _block(layers: Layers, values: Tensor, linear: Callable[..., Tensor]) -> Tensor:
    normed = layers.norm("norm1", values)
    query, key, value = (
        linear(layers, f"attention.attention.{name}", normed)[None]
        for name in ("query", "key", "value")
    )
    seen = linear(layers, "attention.output.dense", attend(query, key, value, _HEADS)[0])
    values = values + seen * layers["layer_scale1.lambda1"]
    hidden = functional.gelu(linear(layers, "mlp.fc1", layers.norm("norm2", values)))
    return values + linear(layers, "mlp.fc2", hidden) * layers["layer_scale2.lambda1"]
