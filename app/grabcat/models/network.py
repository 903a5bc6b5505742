"""Running a network with ONNX Runtime. Graphs come with GrabCat; large weights are downloaded."""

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
from grabcat.runtime.cancel import check_cancelled, holding
from grabcat.runtime.heap import trim_heap

GRAPHS = ASSETS / "data" / "graphs"

# Only these providers are allowed. The runtime also lists one that sends the work to a cloud.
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
        # A memory arena makes repeated calls faster, but never returns its memory to the system.
        options.enable_cpu_mem_arena = keeps_memory
        # The runtime refuses weights that the graph does not name, so those are left out.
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
        """Run on a picture. Calls take turns, because each uses every core and a lot of memory."""
        with holding(self._turn):
            try:
                return self(pixels=pixels)
            finally:
                trim_heap()


def load(
    name: str,
    weights: Weights | None,
    source: ModelSource,
    gpu: bool = False,
    keeps_memory: bool = False,
) -> Network:
    """Load a network, once in each process. Without `weights`, the graph file holds them."""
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
    """Blend the picture onto grey, so the network never sees colours under transparent pixels."""
    if not has_alpha(pixels):
        return pixels
    alpha = pixels[..., 3:] * np.float32(1 / 255)
    return np.asarray(pixels[..., :3] * alpha + 128 * (1 - alpha), np.uint8)


def _runtime() -> ModuleType:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # the runtime reads this when it is imported
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    runtime: ModuleType = onnxruntime
    return runtime
