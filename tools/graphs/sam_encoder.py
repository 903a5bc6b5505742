"""SAM 2.1's image encoder: Hiera, which attends within windows, and its feature pyramid."""

import torch
from torch import Tensor
from torch.nn import functional

from tools.graphs.layers import Layers, attend, from_windows, standardised, to_windows

SIDE = 1024
# The finer levels are in the order in which the decoder's enlarging makes their cells.
LEVELS = {"coarse": (64, 64, 256), "medium": (128**2, 64), "fine": (256**2, 32)}

_HEAD_CHANNELS = 96
# Each stage's blocks, by the side of their windows; 0 attends to the whole picture.
_STAGES = ((8,), (8, 4), (4, 14, 0, 14, 0, 14, 0), (14, 7))


def encode(layers: Layers, pixels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """From uint8 (SIDE, SIDE, 3) to the LEVELS."""
    backbone = layers.under("vision_encoder.backbone")
    values, stages, number = _patches(backbone, pixels), [], 0
    for stage, windows in enumerate(_STAGES):
        for index, window in enumerate(windows):
            block = backbone.under(f"blocks.{number}")
            values = _block(block, values, window, pools=stage > 0 and index == 0)
            number += 1
        stages.append(values)
    return _pyramid(layers, *stages)


def _patches(layers: Layers, pixels: Tensor) -> Tensor:
    places = functional.interpolate(layers["pos_embed"], SIDE // 4, mode="bicubic")
    places = places + layers["pos_embed_window"].tile(SIDE // 32, SIDE // 32)
    patches = functional.conv2d(standardised(pixels), *layers.pair("patch_embed.projection"), 4, 3)
    return patches[0].permute(1, 2, 0) + places[0].permute(1, 2, 0)


def _pyramid(
    layers: Layers, fine: Tensor, medium: Tensor, coarse: Tensor, top: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    neck = layers.under("vision_encoder.neck.convs")
    above = neck.linear("0", top)[:, None, :, None].expand(32, 2, 32, 2, -1).reshape(64, 64, -1)
    coarse = neck.linear("1", coarse) + above + layers["no_memory_embedding"]
    medium = _narrowed(layers, "conv_s1", neck.pair("2"), medium).view(64, 2, 64, 2, -1)
    fine = _narrowed(layers, "conv_s0", neck.pair("3"), fine).view(64, 2, 2, 64, 2, 2, -1)
    return (
        coarse,
        medium.transpose(1, 2).flatten(0, -2),
        fine.permute(0, 3, 1, 4, 2, 5, 6).flatten(0, -2),
    )


def _narrowed(layers: Layers, name: str, widening: tuple[Tensor, Tensor], level: Tensor) -> Tensor:
    """The neck widens a level and the decoder narrows it; both are linear, so one step does."""
    weight, bias = layers.pair(f"mask_decoder.{name}")
    weight = weight.flatten(1)
    return functional.linear(level, weight @ widening[0].flatten(1), bias + weight @ widening[1])


def _block(layers: Layers, values: Tensor, window: int, pools: bool) -> Tensor:
    """A block that `pools` halves the picture's side and doubles its channels."""
    normed = layers.norm("layer_norm1", values)
    seen = _attention(layers, to_windows(normed, window or len(values)), pools)
    if pools:
        values = _pool(layers.linear("proj", normed)[None])[0]
    return _perceptron(layers, values + from_windows(seen, len(values)))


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
