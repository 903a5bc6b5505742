"""Train the edge corrector: `python -m tools.edge_corrector.train DATA WORK`.

DATA has `subjects/train` and `matting`. WORK gets the scenes (4 GB) and the trained weights.
"""

import sys
from pathlib import Path

import numpy as np
import torch

from tools.edge_corrector.corrector import CLUES, Corrector
from tools.edge_corrector.scenes import SIDE, Scenes
from tools.training import SEED, descend, save_graph

# How many scenes, and the share of each kind. Crisp things teach it to leave clutter and shadows
# alone; with too few soft ones it would harden every edge.
MIXES = [
    (4000, {"photographed": 0.2, "transplanted": 0.2, "crisp": 0.36, "hairy": 0.19, "drawn": 0.05}),
    (1600, {"photographed": 0.5, "transplanted": 0.2, "defocused": 0.3}),
]
STEPS = 10_000
BATCH, CROP = 12, 112
RATE = 3e-3


def batch_of(scenes, random):
    """Squares near an edge, turned every way."""
    crops = []
    while len(crops) < BATCH:
        top, left = random.integers(SIDE - CROP, size=2)
        crop = scenes[random.integers(len(scenes))][:, top : top + CROP, left : left + CROP]
        if 10 < crop[0, ::4, ::4].mean() < 245 or random.random() < 0.15:
            crops.append(np.rot90(crop[:, :: random.choice([-1, 1])], random.integers(4), (1, 2)))
    planes = torch.from_numpy(np.stack(crops)).contiguous(memory_format=torch.channels_last) / 255
    return planes[:, 1:], planes[:, :1]


def loss_of(answer, alpha):
    """The absolute error, and that of the slopes, which keeps hairs from being smoothed away."""
    # To overshoot a pure pixel is no error, since the answer is clipped.
    error = answer - alpha
    error = torch.where(alpha == 0, error.relu(), torch.where(alpha == 1, -(-error).relu(), error))
    slopes = error.diff(dim=2).abs().mean() + error.diff(dim=3).abs().mean()
    return error.abs().mean() + 0.5 * error.square().mean() + 0.25 * slopes


def main(data, work):
    work.mkdir(exist_ok=True)
    scenes, random = [], np.random.default_rng(SEED)
    for number, (count, shares) in enumerate(MIXES):
        if not (path := work / f"scenes{number}.npy").exists():
            maker = Scenes(data, SEED + number)
            np.save(path, [maker.example(shares) for _ in range(count)])
        scenes.extend(np.load(path, mmap_mode="r"))
    torch.manual_seed(SEED)
    corrector = Corrector().to(memory_format=torch.channels_last)
    learn = descend(corrector, RATE, STEPS, weight_decay=0.02)
    for _ in range(STEPS):
        clues, alpha = batch_of(scenes, random)
        with torch.autocast("cpu", torch.bfloat16):
            answer = corrector(clues)
        learn(loss_of(answer, alpha))
    torch.save(corrector.state_dict(), work / "corrector.pt")
    export(corrector)


def export(corrector):
    sides = {axis: 8 * torch.export.Dim(f"eighths_{axis}") for axis in (2, 3)}
    save_graph("edge_corrector", corrector, {"clues": torch.zeros(1, CLUES, 64, 96)}, [sides])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
