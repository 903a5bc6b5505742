"""The image encoder: Hiera, a transformer that attends within windows, and its feature pyramid."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from grabcat.models.layers import Layers, attend, from_windows, to_windows
from grabcat.runtime.cancel import check_cancelled

SIDE = 1024

_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
_HEAD_CHANNELS = 96
# Each stage's blocks, by the side of their windows; 0 attends to the whole picture.
_STAGES = ((8,), (8, 4), (4, 14, 0, 14, 0, 14, 0), (14, 7))
_TOKENS_AT_ONCE = 2048


class Embedding(NamedTuple):
    coarse: Tensor  # (64, 64, 256)
    # The finer levels are in the order in which the decoder's enlarging makes their cells.
    medium: Tensor  # (64, 64, 2, 2, 64)
    fine: Tensor  # (64, 64, 2, 2, 2, 2, 32)


class Encoder:
    def __init__(self, layers: Layers) -> None:
        self._layers, self._backbone = layers, layers.under("vision_encoder.backbone")
        overall, window = self._backbone["pos_embed"], self._backbone["pos_embed_window"]
        places = functional.interpolate(overall.float(), SIDE // 4, mode="bicubic")
        places += window.tile(SIDE // 32, SIDE // 32)
        self._places = places[0].permute(1, 2, 0).contiguous().to(window)

    def __call__(self, pixels: Tensor) -> Embedding:
        """`pixels` is uint8 (SIDE, SIDE, 3)."""
        values, levels, number = self._patches(pixels), [], 0
        for stage, windows in enumerate(_STAGES):
            for index, window in enumerate(windows):
                check_cancelled()
                block = self._backbone.under(f"blocks.{number}")
                values = _block(block, values, window, pools=stage > 0 and index == 0)
                number += 1
            levels.append(values)
        return self._pyramid(*levels)

    def _patches(self, pixels: Tensor) -> Tensor:
        mean, deviation = torch.tensor([_MEAN, _DEVIATION], device=pixels.device) * 255
        standard = ((pixels - mean) / deviation).to(self._places)[None].permute(0, 3, 1, 2)
        patches = functional.conv2d(standard, *self._backbone.pair("patch_embed.projection"), 4, 3)
        return patches[0].permute(1, 2, 0) + self._places

    def _pyramid(self, fine: Tensor, medium: Tensor, coarse: Tensor, top: Tensor) -> Embedding:
        neck = self._layers.under("vision_encoder.neck.convs")
        above = neck.linear("0", top).repeat_interleave(2, 0).repeat_interleave(2, 1)
        coarse = neck.linear("1", coarse) + above + self._layers["no_memory_embedding"]
        medium = self._narrowed("conv_s1", neck.pair("2"), medium).view(64, 2, 64, 2, -1)
        fine = self._narrowed("conv_s0", neck.pair("3"), fine).view(64, 2, 2, 64, 2, 2, -1)
        return Embedding(
            coarse,
            medium.transpose(1, 2).contiguous(),
            fine.permute(0, 3, 1, 4, 2, 5, 6).contiguous(),
        )

    def _narrowed(self, name: str, widening: tuple[Tensor, Tensor], level: Tensor) -> Tensor:
        """The neck widens a level and the decoder narrows it; both are linear, so one step does."""
        weight, bias = (part.float() for part in self._layers.pair(f"mask_decoder.{name}"))
        joint = weight.flatten(1) @ widening[0].flatten(1).float()
        bias = bias + weight.flatten(1) @ widening[1].float()
        return functional.linear(level, joint.to(level), bias.to(level))


def _block(layers: Layers, values: Tensor, window: int, pools: bool) -> Tensor:
    """A block that `pools` halves the picture's side and doubles its channels."""
    side = len(values)
    window = window or side
    if side % window or window == side:
        normed = layers.norm("layer_norm1", values)
        seen = _attention(layers, to_windows(normed, window), pools)
        if pools:
            values = _pool(layers.linear("proj", normed)[None])[0]
        return _perceptron(layers, values + from_windows(seen, len(values)))

    def whole_block(windows: Tensor) -> Tensor:
        normed = layers.norm("layer_norm1", windows)
        kept = _pool(layers.linear("proj", normed)) if pools else windows
        return _perceptron(layers, kept + _attention(layers, normed, pools))

    # The large early pictures go a few windows at a time, which stay in the processor's cache.
    windows = to_windows(values, window)
    batches = windows.split(_TOKENS_AT_ONCE // window**2) if values.is_cpu else [windows]
    return from_windows(torch.cat([whole_block(batch) for batch in batches]), side)


def _attention(layers: Layers, windows: Tensor, pools: bool) -> Tensor:
    query, key, value = layers.linear("attn.qkv", windows).chunk(3, dim=3)
    if pools:
        query = _pool(query)
    heads = query.shape[3] // _HEAD_CHANNELS
    seen = attend(query.flatten(1, 2), key.flatten(1, 2), value.flatten(1, 2), heads)
    return layers.linear("attn.proj", seen).view(query.shape)


def _perceptron(layers: Layers, values: Tensor) -> Tensor:
    hidden = layers.linear("mlp.proj_in", layers.norm("layer_norm2", values))
    return layers.linear("mlp.proj_out", functional.gelu(hidden)).add_(values)


def _pool(windows: Tensor) -> Tensor:
    rows = torch.maximum(windows[:, ::2], windows[:, 1::2])
    return torch.maximum(rows[:, :, ::2], rows[:, :, 1::2])
