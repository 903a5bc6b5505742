"""SAM 2.1's mask decoder: a few tokens, for the points and answers, converse with the picture."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from tools.graphs.layers import Layers, attend

_CELLS = 64
_HEADS = 8
_EPSILON = 1e-5
_MASKS = 4


def decode(
    layers: Layers,
    coarse: Tensor,
    medium: Tensor,
    fine: Tensor,
    points: Tensor,
    keeps: Tensor,
    previous: Tensor,
    has_previous: Tensor,
) -> tuple[Tensor, Tensor]:
    """Four (256, 256) masks of logits, and the IoU that the model expects of each.

    `points` are (n, 2) shares of the width and height; `previous` is one such mask.
    """
    prompts, layers = layers.under("prompt_encoder"), layers.under("mask_decoder")
    answers = [layers[f"{name}.weight"] for name in ("obj_score_token", "iou_token", "mask_tokens")]
    marks = _coded(prompts, points) + functional.embedding(keeps, prompts["point_embed.weight"])
    tokens = torch.cat([*answers, marks, prompts["not_a_point_embed.weight"]])
    cells = (coarse + _embedded(prompts, previous, has_previous)).flatten(0, 1)
    middles = (torch.arange(_CELLS) + 0.5) / _CELLS
    places = torch.stack(torch.meshgrid(middles, middles, indexing="xy"), dim=2).flatten(0, 1)
    tokens, cells = _converse(layers.under("transformer"), tokens, cells, _coded(prompts, places))
    filters = [
        layers.head(f"output_hypernetworks_mlps.{index}", tokens[2 + index : 3 + index])
        for index in range(_MASKS)
    ]
    masks = torch.cat(filters) @ _enlarged(layers, cells, medium, fine).T
    masks = masks.view(_MASKS, _CELLS, _CELLS, 2, 2, 2, 2).permute(0, 1, 3, 5, 2, 4, 6)
    scores = layers.head("iou_prediction_head", tokens[1:2])[0].sigmoid()
    return masks.reshape(_MASKS, 4 * _CELLS, 4 * _CELLS), scores


def _coded(prompts: Layers, points: Tensor) -> Tensor:
    angles = 2 * math.pi * (2 * points - 1) @ prompts["shared_embedding.positional_embedding"]
    return torch.cat([angles.sin(), angles.cos()], dim=1)


def _embedded(prompts: Layers, mask: Tensor, given: Tensor) -> Tensor:
    layers, values = prompts.under("mask_embed"), mask[..., None]
    for step in (1, 2):
        values = layers.norm(f"layer_norm{step}", layers.halve(f"conv{step}", values))
        values = functional.gelu(values)
    weight, bias = layers.pair("conv3")
    bias = given * bias + (1 - given) * prompts["no_mask_embed.weight"][0]
    return functional.linear((given * values).flatten(0, 1), weight.flatten(1), bias).view(
        _CELLS, _CELLS, -1
    )


def _converse(
    transformer: Layers, prompt: Tensor, cells: Tensor, places: Tensor
) -> tuple[Tensor, Tensor]:
    tokens, placed = prompt, cells + places
    for number in range(2):
        layer = transformer.under(f"layers.{number}")
        asking = tokens + prompt if number else tokens
        heard = _attention(layer.under("self_attn"), asking, asking, tokens)
        tokens = layer.norm("layer_norm1", tokens + heard if number else heard, _EPSILON)
        seen = _read(layer.under("cross_attn_token_to_image"), tokens + prompt, placed, cells)
        tokens = layer.norm("layer_norm2", tokens + seen, _EPSILON)
        thought = layer.linear("mlp.proj_out", layer.linear("mlp.proj_in", tokens).relu())
        tokens = layer.norm("layer_norm3", tokens + thought, _EPSILON)
        told = _tell(layer.under("cross_attn_image_to_token"), placed, tokens + prompt, tokens)
        cells = layer.norm("layer_norm4", told + cells, _EPSILON)
        placed = cells + places
    seen = _read(transformer.under("final_attn_token_to_image"), tokens + prompt, placed, cells)
    return transformer.norm("layer_norm_final_attn", tokens + seen, _EPSILON), cells


def _enlarged(layers: Layers, cells: Tensor, medium: Tensor, fine: Tensor) -> Tensor:
    cells = _quartered(layers, "upscale_conv1", cells).view_as(medium) + medium
    cells = functional.gelu(layers.norm("upscale_layer_norm", cells))
    return functional.gelu(_quartered(layers, "upscale_conv2", cells).view_as(fine) + fine)


def _quartered(layers: Layers, name: str, cells: Tensor) -> Tensor:
    """A transposed convolution of size and stride 2, as a linear layer that makes 4 cells."""
    weight, bias = layers.pair(name)
    return functional.linear(cells, weight.permute(2, 3, 1, 0).flatten(0, 2), bias.repeat(4))


def _attention(layers: Layers, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    named = ("q_proj", query), ("k_proj", key), ("v_proj", value)
    projected = (layers.linear(name, values)[None] for name, values in named)
    query, key, value = projected
    return layers.linear("o_proj", attend(query, key, value, _HEADS)[0])


# Attention between a few tokens and thousands of cells. Products may be grouped at will, so the
# cells' projections are applied to the tokens instead, which is far less work.


def _read(layers: Layers, tokens: Tensor, keys: Tensor, cells: Tensor) -> Tensor:
    """What each token sees in the cells. The keys' bias is left out, as softmax ignores it."""
    queries = _by_head(layers.linear("q_proj", tokens))
    probes = queries @ _head_weights(layers, "k_proj") / math.sqrt(queries.shape[2])
    pooled = (probes.flatten(0, 1) @ keys.T).softmax(dim=1) @ cells
    seen = pooled.view_as(probes) @ _head_weights(layers, "v_proj").mT
    return layers.linear("o_proj", seen.transpose(0, 1).flatten(1) + layers["v_proj.bias"])


def _tell(layers: Layers, cells: Tensor, keys: Tensor, tokens: Tensor) -> Tensor:
    """What each cell hears from the tokens."""
    keys = _by_head(layers.linear("k_proj", keys))
    keys = keys / math.sqrt(keys.shape[2])
    probes = (keys @ _head_weights(layers, "q_proj")).flatten(0, 1)
    offsets = (keys @ layers["q_proj.bias"].view(_HEADS, -1, 1)).flatten(0, 1)
    shares = torch.addmm(offsets, probes, cells.T).view(_HEADS, tokens.shape[0], -1).softmax(dim=1)
    weight, bias = layers.pair("o_proj")
    messages = _by_head(layers.linear("v_proj", tokens)) @ _by_head(weight).mT
    return torch.addmm(bias, shares.flatten(0, 1).T, messages.flatten(0, 1))


def _by_head(values: Tensor) -> Tensor:
    """From (n, channels) to (heads, n, channels of one head)."""
    return values.unflatten(1, (_HEADS, -1)).transpose(0, 1)


def _head_weights(layers: Layers, name: str) -> Tensor:
    return layers[f"{name}.weight"].unflatten(0, (_HEADS, -1))
