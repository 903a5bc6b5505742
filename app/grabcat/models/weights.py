"""Finding the pretrained models' weights, downloading them once, and checking them."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from cachetools import TTLCache
from safetensors.numpy import load_file

from grabcat.runtime.arrays import Array
from grabcat.runtime.assets import USUAL_MODELS, ModelSource
from grabcat.runtime.cancel import Cancelled, check_cancelled
from grabcat.runtime.errors import InputError

HUB_FILE = "model.safetensors"
FOLDER_VARIABLE = "GRABCAT_MODEL_DIR"


class Weights(NamedTuple):
    repository: str
    revision: str
    sha256: str
    size: int
    in_folder: str  # the file's name in a model folder that the user provides


DINOV2 = Weights(
    "facebook/dinov2-small",
    "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    88_249_960,
    "dinov2-small.safetensors",
)
SAM = Weights(
    "facebook/sam2.1-hiera-tiny",
    "de431c4043854a71d8101e17995dfe596bf101a5",
    "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7",
    155_908_064,
    HUB_FILE,
)
ALL_WEIGHTS = DINOV2, SAM  # in the order in which they are first needed

# Failures are remembered, so that an offline loop over photos does not wait for the hub each time.
_recent_failures: TTLCache[tuple[Weights, ModelSource], str] = TTLCache(8, ttl=60)


class ModelError(InputError):
    """A learned model is not downloaded, or not readable."""


def find_weights(weights: Weights, source: ModelSource = USUAL_MODELS) -> Path | None:
    """The file in the folder that the user named, or else in the hub's cache. Uses no network."""
    if folder := named_folder(source):
        path = Path(folder, weights.in_folder).expanduser()
        return path if path.is_file() else None
    cached = _hub().try_to_load_from_cache(weights.repository, HUB_FILE, revision=weights.revision)
    return Path(cached) if isinstance(cached, str) else None


def named_folder(source: ModelSource) -> Path | str | None:
    return source.folder or os.environ.get(FOLDER_VARIABLE)


def require_weights(weights: Weights, source: ModelSource = USUAL_MODELS) -> Path:
    """Return the weights file, downloading it first if `source` allows that.

    Python calls and commands may download. A request to the server may not.
    """
    if path := find_weights(weights, source):
        return path
    if not source.may_download:
        raise ModelError("The learned model is not downloaded yet.")
    if problem := _recent_failures.get((weights, source)):
        raise ModelError(problem)
    try:
        return download_weights(weights, source)
    except ModelError as error:
        if not named_folder(source):
            _recent_failures[weights, source] = str(error)
        raise


def download_weights(
    weights: Weights, source: ModelSource, report: Callable[[int], None] | None = None
) -> Path:
    """Download the weights if they are missing, and check their SHA-256.

    `report` is called with the bytes received so far. Without it, a terminal shows a progress bar.
    The hub's client keeps only complete files, so a stopped download cannot be mistaken for the
    model.
    """
    if path := find_weights(weights, source):
        return path
    if folder := named_folder(source):
        raise ModelError(
            f"There is no {weights.in_folder} in {folder}. Copy the {HUB_FILE} of "
            f"{weights.repository} there, under that name."
        )
    bar = _reporting_bar(report) if report else None
    try:
        name = _hub().hf_hub_download(
            weights.repository, HUB_FILE, revision=weights.revision, token=False, tqdm_class=bar
        )
    except Cancelled:
        raise
    except Exception as error:  # the client passes on the errors of several libraries
        raise ModelError(f"The model could not be downloaded: {_cause(error)}") from error
    if not _is_genuine(weights, path := Path(name)):
        # The cache's entry may be a link, so delete its target too.
        for part in {path.resolve(), path}:
            part.unlink(missing_ok=True)
        raise ModelError("The downloaded model has the wrong checksum. Try again.")
    return path


def read_weights(weights: Weights, path: Path) -> dict[str, Array]:
    if not _is_genuine(weights, path):
        raise ModelError(
            f"The weights file is damaged, or is not that of {weights.repository}. Delete or "
            f"replace {path.resolve()}."
        )
    return load_file(path)


def _is_genuine(weights: Weights, path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == weights.sha256
    except OSError:
        return False


def may_use_hub(source: ModelSource) -> bool:
    return not (named_folder(source) or _hub().constants.HF_HUB_OFFLINE)


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}. Check the hub's cache folder, then try again."
    for link in (error, error.__cause__):
        if (response := getattr(link, "response", None)) is not None:
            return f"the hub answered with error {response.status_code}. Try again later."
    return "the connection to the hub failed. Check it, then try again."


def _hub() -> ModuleType:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import huggingface_hub.constants

    # The hub reads the variable on import, and the caller may have imported it already.
    huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY = True
    hub: ModuleType = huggingface_hub
    return hub


def _reporting_bar(report: Callable[[int], None]) -> type:
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(disable=True, initial=options.get("initial", 0))

        def update(self, count: float = 1) -> None:
            check_cancelled()
            self.n += count
            report(int(self.n))

    return Bar
