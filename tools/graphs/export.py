"""Tracing a function of named weights into an ONNX graph that has none of their values."""

import onnx
import torch

from tools.graphs.layers import Layers

OPSET = 20


class _Traced(torch.nn.Module):
    def __init__(self, function, names):
        super().__init__()
        self._function, self._names = function, names

    def forward(self, inputs, weights):
        return self._function(Layers(dict(zip(self._names, weights, strict=True))), *inputs)


def weightless(function, weights, inputs, outputs, varying=()):
    """`function` takes the layers and then the `inputs`, of which the `varying` have any length.

    The weights are traced as inputs, so that nothing computed from them can end up in the graph.
    They then become external data, which GrabCat supplies by name.
    """
    length = torch.export.Dim("length")
    shapes = [{0: length} if name in varying else None for name in inputs]
    model = torch.onnx.export(
        _Traced(function, list(weights)).eval(),
        (list(inputs.values()), list(weights.values())),
        input_names=[*inputs, *weights],
        output_names=outputs,
        dynamic_shapes=(shapes, [None] * len(weights)),
        opset_version=OPSET,
        verbose=False,
    ).model_proto
    graph = model.graph
    used = {name for node in graph.node for name in node.input}
    del graph.input[len(inputs) :]
    for name in sorted(used & weights.keys()):
        graph.initializer.add(
            name=name,
            dims=weights[name].shape,
            data_type=onnx.TensorProto.FLOAT,
            data_location=onnx.TensorProto.EXTERNAL,
        ).external_data.add(key="location", value="model.safetensors")
    return stripped(model)


def stripped(model):
    """Without the exporter's notes, which hold the paths of the machine that ran it."""
    graph = model.graph
    del graph.value_info[:]
    for part in (model, graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        del part.metadata_props[:]
    return model
