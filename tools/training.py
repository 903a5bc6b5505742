"""What the training of GrabCat's own two networks shares."""

import torch
from torch import nn
from torch.nn import functional

from grabcat.models.network import GRAPHS
from tools.graphs.export import OPSET, stripped

SEED = 0


def convolution(given, made, stride=1):
    layer = nn.Conv2d(given, made, 3, stride, 1, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(made), nn.ReLU(inplace=True))


def doubled(planes):
    return functional.interpolate(planes, scale_factor=2.0)


def descend(network, rate, steps, weight_decay):
    """A function that takes each step's loss: AdamW on a one-cycle schedule (Smith, 2018)."""
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=weight_decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, steps, pct_start=0.08)
    losses = []

    def learn(loss):
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if len(losses) % 500 == 0:
            print(f"Step {len(losses)} of {steps}: loss {sum(losses[-500:]) / 500:.4f}", flush=True)

    return learn


def save_graph(name, network, inputs, varying=None):
    """With its weights, where GrabCat looks for it."""
    program = torch.onnx.export(
        network.eval().to(memory_format=torch.contiguous_format),
        tuple(inputs.values()),
        input_names=list(inputs),
        dynamic_shapes=varying,
        opset_version=OPSET,
        verbose=False,
    )
    (GRAPHS / f"{name}.onnx").write_bytes(stripped(program.model_proto).SerializeToString())
