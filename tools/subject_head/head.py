"""The small network that turns DINOv2's tokens into a map of the subject.

Its first half decides, patch by patch, what belongs to the subject. Its second half, a U-Net on the
photo's own colours, draws the outline eight times finer.
"""

import torch
from torch import nn
from torch.nn import functional

from tools.training import convolution, doubled

LAYERS = 3, 6, 9, 12  # of DINOv2, whose tokens are taken
CHANNELS = 384 * len(LAYERS)
PATCHES = 32  # along each side
SIDE = 8 * PATCHES

_WIDTH, _HEADS = 112, 4


class _Block(nn.Module):
    """Mixes each patch with its neighbours, and then with all the others."""

    def __init__(self):
        super().__init__()
        self.local = nn.Conv2d(_WIDTH, _WIDTH, 5, padding=2, groups=_WIDTH)
        self.asking = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 3 * _WIDTH))
        self.heard = nn.Linear(_WIDTH, _WIDTH)
        self.perceptron = nn.Sequential(
            nn.LayerNorm(_WIDTH),
            nn.Linear(_WIDTH, 2 * _WIDTH),
            nn.ReLU(),
            nn.Linear(2 * _WIDTH, _WIDTH),
        )

    def forward(self, patches):
        tokens = (patches + self.local(patches)).permute(0, 2, 3, 1)
        query, key, value = self.asking(tokens).permute(0, 3, 1, 2).chunk(3, dim=1)
        key, value = functional.avg_pool2d(key, 2), functional.avg_pool2d(value, 2)
        query, key, value = (
            part.flatten(2).unflatten(1, (_HEADS, -1)).mT.contiguous()
            for part in (query, key, value)
        )
        seen = functional.scaled_dot_product_attention(query, key, value)
        tokens = tokens + self.heard(seen.transpose(1, 2).reshape(tokens.shape))
        return (tokens + self.perceptron(tokens)).permute(0, 3, 1, 2)


class Head(nn.Module):
    def __init__(self):
        super().__init__()
        self.narrow = nn.Linear(CHANNELS, _WIDTH)
        self.overall = nn.Linear(384, _WIDTH)
        self.places = nn.Parameter(torch.zeros(1, _WIDTH, 4, 4))
        self.blocks = nn.Sequential(_Block(), _Block())
        self.norm = nn.LayerNorm(_WIDTH)
        self.by_patch = nn.Linear(_WIDTH, 1)
        self.spread = nn.Linear(_WIDTH, 4 * 32)
        self.down_half = nn.Sequential(convolution(3, 16, 2), convolution(16, 16))
        self.down_quarter = nn.Sequential(convolution(16, 32, 2), convolution(32, 32))
        self.up_quarter = nn.Sequential(convolution(64, 48), convolution(48, 32))
        self.up_half = nn.Sequential(convolution(48, 16), convolution(16, 16))
        self.by_cell = nn.Conv2d(16, 4, 3, padding=1)

    def forward(self, tokens, colours):
        """`tokens` is (n, 1 + PATCHES², CHANNELS), with the class token first, and `colours` is
        (n, 3, SIDE, SIDE) from 0 to 255. Returns logits by cell and by patch."""
        patches = self.narrow(tokens)[:, 1:] + self.overall(tokens[:, :1, -384:])
        patches = patches.unflatten(1, (PATCHES, PATCHES)).permute(0, 3, 1, 2)
        places = functional.interpolate(self.places, PATCHES, mode="bilinear")
        patches = functional.dropout2d(patches + places.to(patches), 0.1, self.training)
        patches = self.norm(self.blocks(patches).permute(0, 2, 3, 1))
        rough = self.by_patch(patches).permute(0, 3, 1, 2)

        half = self.down_half(colours / 64 - 2)
        meaning = functional.pixel_shuffle(self.spread(patches).permute(0, 3, 1, 2), 2)
        quarter = self.up_quarter(torch.cat([meaning.to(half), self.down_quarter(half)], dim=1))
        detail = self.by_cell(self.up_half(torch.cat([doubled(quarter), half], dim=1)))
        enlarged = functional.interpolate(rough.float(), SIDE, mode="bilinear")
        return enlarged + 2 * functional.pixel_shuffle(detail, 2), rough


class OnePhoto(nn.Module):
    """The head as GrabCat calls it: one photo's tokens and uint8 (SIDE, SIDE, 3) colours."""

    def __init__(self, head):
        super().__init__()
        self.head = head

    def forward(self, tokens, colours):
        return self.head(tokens[None], colours.float().permute(2, 0, 1)[None])[0][0, 0]
