"""The mask decoder: a few tokens, one for each point and each answer, converse with the picture."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from grabcat.models.encoder import Embedding
from grabcat.models.layers import Layers, attend

_CELLS = 64
_HEADS = 8
_EPSILON = 1e-5
_MASKS = 4


class Decoder:
    def __init__(self, layers: Layers, waves: Tensor) -> None:
        """`waves` turn a place into its code; they stay in float32, as places need the digits."""
        self._prompts, self._layers = layers.under("prompt_encoder"), layers.under("mask_decoder")
        self._waves = waves
        names = "obj_score_token", "iou_token", "mask_tokens"
        self._answers = torch.cat([self._layers[f"{name}.weight"] for name in names])
        middles = (torch.arange(_CELLS, device=waves.device) + 0.5) / _CELLS
        self._places = self._coded(torch.cartesian_prod(middles, middles).flip(1))
        self._enlargers = [self._enlarger(f"upscale_conv{number}") for number in (1, 2)]

    def __call__(
        self, embedding: Embedding, points: Tensor, keeps: Tensor, previous: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """Four (256, 256) masks of logits, and the IoU that the model expects of each.

        `points` are (n, 2) shares of the width and height; `previous` is one such mask.
        """
        marks = self._coded(points) + self._prompts["point_embed.weight"][keeps]
        tokens = torch.cat([self._answers, marks, self._prompts["not_a_point_embed.weight"]])
        cells = (embedding.coarse + self._embedded(previous)).flatten(0, 1)
        tokens, cells = self._converse(tokens, cells)
        filters = [
            self._layers.head(f"output_hypernetworks_mlps.{index}", tokens[2 + index])
            for index in range(_MASKS)
        ]
        masks = torch.stack(filters) @ self._enlarged(cells, embedding).T
        masks = masks.view(_MASKS, _CELLS, _CELLS, 2, 2, 2, 2).permute(0, 1, 3, 5, 2, 4, 6)
        scores = self._layers.head("iou_prediction_head", tokens[1]).float().sigmoid()
        return masks.reshape(_MASKS, 4 * _CELLS, 4 * _CELLS).float(), scores

    def _coded(self, points: Tensor) -> Tensor:
        angles = 2 * math.pi * (2 * points - 1) @ self._waves
        return torch.cat([angles.sin(), angles.cos()], dim=1).to(self._answers)

    def _embedded(self, mask: Tensor | None) -> Tensor:
        if mask is None:
            return self._prompts["no_mask_embed.weight"]
        layers, values = self._prompts.under("mask_embed"), mask.to(self._answers)[..., None]
        for step in (1, 2):
            values = layers.norm(f"layer_norm{step}", layers.halve(f"conv{step}", values))
            values = functional.gelu(values)
        return layers.linear("conv3", values)

    def _converse(self, prompt: Tensor, cells: Tensor) -> tuple[Tensor, Tensor]:
        transformer, tokens = self._layers.under("transformer"), prompt
        placed = cells + self._places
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
            cells = layer.norm("layer_norm4", told.add_(cells), _EPSILON)
            placed = cells + self._places
        seen = _read(transformer.under("final_attn_token_to_image"), tokens + prompt, placed, cells)
        return transformer.norm("layer_norm_final_attn", tokens + seen, _EPSILON), cells

    def _enlarger(self, name: str) -> tuple[Tensor, Tensor]:
        """A transposed convolution of size and stride 2, as a linear layer that makes 4 cells."""
        weight, bias = self._layers.pair(name)
        return weight.permute(2, 3, 1, 0).flatten(0, 2).contiguous(), bias.repeat(4)

    def _enlarged(self, cells: Tensor, embedding: Embedding) -> Tensor:
        medium, fine = embedding.medium.flatten(0, -2), embedding.fine.flatten(0, -2)
        cells = functional.linear(cells, *self._enlargers[0]).view_as(medium).add_(medium)
        cells = functional.gelu(self._layers.norm("upscale_layer_norm", cells))
        cells = functional.linear(cells, *self._enlargers[1]).view_as(fine).add_(fine)
        return functional.gelu(cells)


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
    shares = torch.addmm(offsets, probes, cells.T).view(_HEADS, len(tokens), -1).softmax(dim=1)
    weight, bias = layers.pair("o_proj")
    messages = _by_head(layers.linear("v_proj", tokens)) @ _by_head(weight).mT
    return torch.addmm(bias, shares.flatten(0, 1).T, messages.flatten(0, 1))


def _by_head(values: Tensor) -> Tensor:
    """From (n, channels) to (heads, n, channels of one head)."""
    return values.unflatten(1, (_HEADS, -1)).transpose(0, 1)


def _head_weights(layers: Layers, name: str) -> Tensor:
    return layers[f"{name}.weight"].unflatten(0, (_HEADS, -1))
