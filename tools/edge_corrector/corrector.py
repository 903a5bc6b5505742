"""A small U-Net that corrects a rough matte. It works at half size and less, to be quick."""

import torch
from torch import nn
from torch.nn import functional

from tools.training import convolution, doubled

CLUES = 8


class Corrector(nn.Module):
    def __init__(self):
        super().__init__()
        self.first = nn.Conv2d(CLUES, 32, 4, 2, 1)
        self.at_half = convolution(32, 32)
        self.at_quarter = nn.Sequential(convolution(32, 32, 2), convolution(32, 32))
        self.at_eighth = nn.Sequential(
            convolution(32, 48, 2), convolution(48, 48), convolution(48, 32)
        )
        self.up_quarter = convolution(32, 32)
        self.up_half = convolution(32, 32)
        self.last = nn.Conv2d(32, 3 * 4, 3, padding=1)
        nn.init.zeros_(self.last.weight)
        nn.init.zeros_(self.last.bias)

    def forward(self, clues):
        """From (n, CLUES, h, w) to (n, 1, h, w), which may pass 0 and 1."""
        half = self.at_half(self.first(2 * clues - 1).relu())
        quarter = self.at_quarter(half)
        quarter = self.up_quarter(quarter + doubled(self.at_eighth(quarter)))
        answers = self.last(self.up_half(half + doubled(quarter))).float()
        # Detail at full size comes from the clues themselves; the network says which to believe.
        by_colour, by_mask, shift = functional.pixel_shuffle(answers, 2).split(1, dim=1)
        rough, seen, mask = torch.split(clues[:, :3].float(), 1, dim=1)
        return rough + by_colour * (seen - rough) + by_mask * (mask - rough) + shift
