"""The loaded model, which takes and returns NumPy arrays."""

from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from grabcat.models.decoder import Decoder
from grabcat.models.encoder import Embedding, Encoder
from grabcat.models.layers import Layers
from grabcat.models.weights import MODEL, ModelError
from grabcat.runtime.arrays import Floats, Mask, Pixels

_WAVES = "prompt_encoder.shared_embedding.positional_embedding"


def best_hardware() -> tuple[str, torch.dtype]:
    """A GPU if there is one; bfloat16 only where it is built in, as imitating it is slow."""
    if torch.cuda.is_available():
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return "cuda", torch.bfloat16 if native else torch.float32
    if torch.backends.mps.is_available():
        return "mps", torch.float32
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    return "cpu", torch.bfloat16 if native else torch.float32


class Network:
    def __init__(self, weights: Path, device: str, dtype: torch.dtype) -> None:
        self._device = device
        try:
            stored = load_file(weights)
            layers = Layers({name: tensor.to(device, dtype) for name, tensor in stored.items()})
            self._encoder = Encoder(layers)
            self._decoder = Decoder(layers, stored[_WAVES].to(device, torch.float32))
            # The model's larger relatives have the same names, and more blocks.
            fits = sum(name.endswith("attn.qkv.weight") for name in stored) == 12
        except (OSError, SafetensorError, KeyError):
            fits = False
        if not fits:
            raise ModelError(
                f"The weights file is damaged, or is not that of {MODEL}. Delete or replace "
                f"{weights}."
            )

    def encode(self, pixels: Pixels) -> Embedding:
        """`pixels` is (1024, 1024, 3)."""
        with torch.inference_mode():
            return self._encoder(torch.tensor(pixels, device=self._device))

    def decode(
        self, embedding: Embedding, points: Floats, keeps: Mask, previous: Floats | None
    ) -> tuple[Floats, Floats]:
        """See `Decoder`."""
        with torch.inference_mode():
            masks, scores = self._decoder(
                embedding,
                self._tensor(points),
                self._tensor(keeps).long(),
                None if previous is None else self._tensor(previous),
            )
        return masks.cpu().numpy(), scores.cpu().numpy()

    def _tensor(self, values: Floats | Mask) -> torch.Tensor:
        return torch.from_numpy(values.astype(np.float32)).to(self._device)
