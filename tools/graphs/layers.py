"""The network's layers, as functions of weights that are looked up by name.

Pictures are (h, w, channels) throughout, which lets most convolutions be matrix products.
"""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


@dataclass(frozen=True)
class Layers:
    """The weights whose names begin with `prefix`."""

    tensors: dict[str, Tensor]
    prefix: str = ""

    def __getitem__(self, name: str) -> Tensor:
        return self.tensors[self.prefix + name]

    def under(self, name: str) -> "Layers":
        return Layers(self.tensors, f"{self.prefix}{name}.")

    def pair(self, name: str) -> tuple[Tensor, Tensor]:
        return self[f"{name}.weight"], self[f"{name}.bias"]

    def linear(self, name: str, values: Tensor) -> Tensor:
        """Also a convolution of size 1."""
        weight, bias = self.pair(name)
        return functional.linear(values, weight.flatten(1), bias)

    def linear_in_bytes(self, name: str, values: Tensor) -> Tensor:
        """The runtime rounds the weights once, on loading. They get 7 bits, since with 8 the sums
        overflow on x86 processors that lack VNNI."""
        weight, bias = self.pair(name)
        scales = weight.abs().amax(dim=1) / 63
        rounded = (weight / scales[:, None]).round().to(torch.int8).T
        return torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            [values, rounded, scales, None, bias],
            dtype=values.dtype,
            shape=(*values.shape[:-1], len(weight)),
            version=1,
        )

    def norm(self, name: str, values: Tensor, epsilon: float = 1e-6) -> Tensor:
        return functional.layer_norm(values, values.shape[-1:], *self.pair(name), epsilon)

    def halve(self, name: str, picture: Tensor) -> Tensor:
        """A convolution of size and stride 2."""
        blocks = picture.unflatten(1, (-1, 2)).unflatten(0, (-1, 2)).permute(0, 2, 4, 1, 3)
        return self.linear(name, blocks.flatten(2))

    def head(self, name: str, values: Tensor) -> Tensor:
        """A perceptron of three layers."""
        for layer in ("proj_in", "layers.0"):
            values = self.linear(f"{name}.{layer}", values).relu()
        return self.linear(f"{name}.proj_out", values)


def attend(query: Tensor, key: Tensor, value: Tensor, heads: int) -> Tensor:
    """Each is (batch, tokens, channels). The runtime's own operator never holds all the scores."""
    return torch.onnx.ops.symbolic(
        "com.microsoft::MultiHeadAttention",
        [query, key, value],
        {"num_heads": heads},
        dtype=query.dtype,
        shape=query.shape,
        version=1,
    )


def standardised(pixels: Tensor) -> Tensor:
    """From uint8 (h, w, 3) to (1, 3, h, w), as both models were trained to see pictures."""
    mean, deviation = torch.tensor([_MEAN, _DEVIATION]) * 255
    return ((pixels.float() - mean) / deviation).permute(2, 0, 1)[None]


def to_windows(picture: Tensor, side: int) -> Tensor:
    """From (h, w, c) to (windows, side, side, c), padded with zeros."""
    if spare := -len(picture) % side:
        picture = functional.pad(picture, (0, 0, 0, spare, 0, spare))
    return picture.unflatten(1, (-1, side)).unflatten(0, (-1, side)).transpose(1, 2).flatten(0, 1)


def from_windows(windows: Tensor, side: int) -> Tensor:
    """The (side, side, c) picture that `to_windows` cut up."""
    across = round(len(windows) ** 0.5)
    rows = windows.unflatten(0, (across, across)).transpose(1, 2)
    return rows.flatten(2, 3).flatten(0, 1)[:side, :side]
