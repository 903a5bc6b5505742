"""Train the subject finder's head: `python -m tools.subject_head.train DATA WORK`.

DATA has `subjects/train`. WORK gets DINOv2's tokens (10 GB) and the trained weights.
"""

import sys
import time
from pathlib import Path

import torch
from torch.nn import functional

from tools.subject_head import examples, tokens
from tools.subject_head.head import CHANNELS, PATCHES, SIDE, Head, OnePhoto
from tools.training import SEED, descend, save_graph

EPOCHS = 5
BATCH = 8
RATE = 2e-3


def batch_of(chosen):
    bytes_, scales, colours, shares = (torch.stack(part) for part in zip(*chosen, strict=True))
    values = bytes_.bfloat16().mul_(scales[:, None].bfloat16())
    return values, colours.permute(0, 3, 1, 2).bfloat16(), shares[:, None].float()


def loss_of(logits, shares):
    """Cross entropy, heavier near the outline, plus a soft IoU (Wei, Wang and Huang, 2020)."""
    chances = logits.sigmoid()
    around = functional.interpolate(
        functional.avg_pool2d(shares, 8), shares.shape[2:], mode="bilinear"
    )
    weights = 1 + 4 * (around - shares).abs()
    entropy = functional.binary_cross_entropy_with_logits(logits, shares, weights)
    both = (chances * shares).mean(dim=(1, 2, 3))
    either = (chances + shares).mean(dim=(1, 2, 3)) - both
    return entropy + (1 - (both + 1e-3) / (either + 1e-3)).mean()


@torch.no_grad()
def mean_iou(head, prepared):
    head.eval()
    ious = []
    for example in prepared:
        values, colours, shares = batch_of([example])
        guess, truth = head(values.float(), colours.float())[0] > 0, shares > 0.5
        ious.append(((guess & truth).sum() + 1) / ((guess | truth).sum() + 1))
    return float(torch.stack(ious).mean())


def train(training, validation):
    torch.manual_seed(SEED)
    head = Head().to(memory_format=torch.channels_last)
    learn = descend(head, RATE, EPOCHS * (len(training) // BATCH), weight_decay=0.1)
    for epoch in range(EPOCHS):
        start = time.perf_counter()
        head.train()
        for numbers in torch.randperm(len(training)).unfold(0, BATCH, BATCH):
            values, colours, shares = batch_of([training[number] for number in numbers])
            # Each example loses some of its channels, so that none is relied on.
            values.mul_((torch.rand(BATCH, 1, values.shape[2]) > 0.1).bfloat16() / 0.9)
            with torch.autocast("cpu", torch.bfloat16):
                fine, rough = head(values, colours)
            by_patch = functional.avg_pool2d(shares, 8)
            loss = loss_of(fine.float(), shares)
            loss += 0.5 * functional.binary_cross_entropy_with_logits(rough.float(), by_patch)
            learn(loss)
        ious = ", ".join(f"{mean_iou(head, prepared):.4f}" for prepared in validation)
        print(f"Epoch {epoch + 1}: IoU {ious}, {time.perf_counter() - start:.0f} s", flush=True)
    return head


def main(data, work):
    work.mkdir(exist_ok=True)
    photos, held_back = examples.split(data / "subjects/train")
    training, validation = [], []
    for number, way in enumerate(examples.WAYS):
        training += tokens.prepared(photos, way, number, work / f"training{number}.pt")
    for number, way in enumerate(examples.WAYS[:3]):
        path = work / f"validation{number}.pt"
        validation.append(tokens.prepared(held_back, way, 100 + number, path))
    head = train(training, validation)
    torch.save(head.state_dict(), work / "head.pt")
    export(head)


def export(head):
    inputs = {
        "tokens": torch.zeros(1 + PATCHES**2, CHANNELS),
        "colours": torch.zeros(SIDE, SIDE, 3, dtype=torch.uint8),
    }
    save_graph("subject_head", OnePhoto(head), inputs)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
