"""The network's layers, as functions of weights that are looked up by name.

Pictures are (h, w, channels) throughout, which lets most convolutions be matrix products.
"""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

_QUERIES_AT_ONCE = 512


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

    def norm(self, name: str, values: Tensor, epsilon: float = 1e-6) -> Tensor:
        return functional.layer_norm(values, values.shape[-1:], *self.pair(name), epsilon)

    def halve(self, name: str, picture: Tensor) -> Tensor:
        """A convolution of size and stride 2."""
        blocks = picture.unfold(0, 2, 2).unfold(1, 2, 2)
        return self.linear(name, blocks.flatten(2))

    def head(self, name: str, values: Tensor) -> Tensor:
        """A perceptron of three layers."""
        for layer in ("proj_in", "layers.0"):
            values = self.linear(f"{name}.{layer}", values).relu()
        return self.linear(f"{name}.proj_out", values)


def attend(query: Tensor, key: Tensor, value: Tensor, heads: int) -> Tensor:
    """Each is (batch, tokens, channels)."""
    query, key, value = (
        part.unflatten(2, (heads, -1)).transpose(1, 2) for part in (query, key, value)
    )
    if query.is_cpu and query.dtype == torch.bfloat16 and query.shape[2] > _QUERIES_AT_ONCE:
        # PyTorch's fused attention gains nothing from bfloat16 there, but plain products do.
        each_head = zip(*(part.flatten(0, 1) for part in (query, key, value)), strict=True)
        seen = torch.stack([_attend_in_steps(*head) for head in each_head]).view(query.shape)
    else:
        seen = functional.scaled_dot_product_attention(query, key, value)
    return seen.transpose(1, 2).flatten(2)


def _attend_in_steps(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    key, value = key * key.shape[1] ** -0.5, value.contiguous()
    steps = query.split(_QUERIES_AT_ONCE)
    return torch.cat([(step @ key.T).softmax(dim=1) @ value for step in steps])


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
