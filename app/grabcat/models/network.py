"""Running a network on ONNX Runtime: a graph that comes with GrabCat, filled with its weights."""

import os
import threading
from collections.abc import Mapping
from types import ModuleType

import numpy as np

from grabcat.imaging.pixels import has_alpha
from grabcat.models.weights import Weights, read_weights, require_weights
from grabcat.runtime.arrays import Array, Pixels
from grabcat.runtime.assets import ASSETS, ModelSource
from grabcat.runtime.cache import Cache
from grabcat.runtime.cancel import check_cancelled
from grabcat.runtime.heap import trim_heap

GRAPHS = ASSETS / "data" / "graphs"

# Not whatever the runtime lists, since that includes one which sends the work to a cloud.
_GPUS = "CUDAExecutionProvider", "DmlExecutionProvider"
_PROCESSOR = "CPUExecutionProvider"

_loaded = Cache()


class Network:
    def __init__(
        self, graph: bytes, tensors: Mapping[str, Array], gpu: bool, keeps_memory: bool
    ) -> None:
        runtime = _runtime()
        options = runtime.SessionOptions()
        options.log_severity_level = 3
        # Idle threads would otherwise spin, taking the cores from other work.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # An arena saves asking the system for memory at each call, but never gives it back.
        options.enable_cpu_mem_arena = keeps_memory
        # The runtime refuses weights that the graph does not name, and copies the others.
        names = [name for name in tensors if name.encode() in graph]
        values = [runtime.OrtValue.ortvalue_from_numpy(tensors[name]) for name in names]
        options.add_external_initializers(names, values)
        offered = [name for name in _GPUS if gpu and name in runtime.get_available_providers()]
        self._session = runtime.InferenceSession(graph, options, [*offered, _PROCESSOR])
        self._turn = threading.Lock()

    def __call__(self, **inputs: Array) -> list[Array]:
        check_cancelled()
        outputs: list[Array] = self._session.run(None, inputs)
        return outputs

    def look_at(self, pixels: Pixels) -> list[Array]:
        """One picture at a time: this uses every core, and more memory than anything kept."""
        while not self._turn.acquire(timeout=0.05):
            check_cancelled()
        try:
            return self(pixels=pixels)
        finally:
            trim_heap()
            self._turn.release()


def load(
    name: str,
    weights: Weights | None,
    source: ModelSource,
    gpu: bool = False,
    keeps_memory: bool = False,
) -> Network:
    """Once for each process. A graph without `weights` holds its own."""
    path = require_weights(weights, source) if weights else None

    def filled() -> Network:
        graph = (GRAPHS / f"{name}.onnx").read_bytes()
        network = Network(
            graph, read_weights(weights, path) if weights and path else {}, gpu, keeps_memory
        )
        trim_heap()
        return network

    return _loaded.get((name, path), filled)


def opaque(pixels: Pixels) -> Pixels:
    """On grey, so that colours hidden under transparent pixels count nowhere."""
    if not has_alpha(pixels):
        return pixels
    alpha = pixels[..., 3:] * np.float32(1 / 255)
    return np.asarray(pixels[..., :3] * alpha + 128 * (1 - alpha), np.uint8)


def _runtime() -> ModuleType:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    runtime: ModuleType = onnxruntime
    return runtime
