"""Finding the model's weights, and downloading them once."""

import os
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from grabcat.runtime.assets import USUAL_MODELS, ModelSource
from grabcat.runtime.cancel import Cancelled, check_cancelled
from grabcat.runtime.errors import InputError

MODEL = "facebook/sam2.1-hiera-tiny"
REVISION = "de431c4043854a71d8101e17995dfe596bf101a5"
FILE = "model.safetensors"
FILE_BYTES = 155_908_064
FOLDER_VARIABLE = "GRABCAT_MODEL_DIR"


class ModelError(InputError):
    """The learned model is not installed, not downloaded or not readable."""


@cache
def is_installed() -> bool:
    return all(find_spec(name) for name in ("torch", "safetensors", "huggingface_hub"))


def check_installed() -> None:
    if not is_installed():
        raise ModelError(
            "The learned model needs the extra grabcat[learned]. Install that, or start GrabCat "
            "with `make run-learned`."
        )


def find_weights(source: ModelSource = USUAL_MODELS) -> Path | None:
    """The file in the folder that the user named, or else in the hub's cache. Uses no network."""
    if folder := _named_folder(source):
        path = Path(folder, FILE).expanduser()
        return path if path.is_file() else None
    cached = _hub().try_to_load_from_cache(MODEL, FILE, revision=REVISION)
    return Path(cached) if isinstance(cached, str) else None


def _named_folder(source: ModelSource) -> Path | str | None:
    return source.folder or os.environ.get(FOLDER_VARIABLE)


def require_weights(source: ModelSource = USUAL_MODELS) -> Path:
    """Using the model from Python or a command is asking for it; a request to a server is not."""
    check_installed()
    if path := find_weights(source):
        return path
    if not source.may_download:
        raise ModelError("The learned model is not downloaded yet. The studio has a button for it.")
    return download_weights(source)


def download_weights(source: ModelSource, report: Callable[[int], None] | None = None) -> Path:
    """`report` gets the bytes so far; without it a terminal shows a bar. The hub's client keeps
    only whole files, so a download that stops leaves nothing to be mistaken for the model."""
    check_installed()
    if path := find_weights(source):
        return path
    if folder := _named_folder(source):
        raise ModelError(f"There is no {FILE} in {folder}. Copy it there from {MODEL}.")
    bar = _reporting_bar(report) if report else None
    try:
        return Path(
            _hub().hf_hub_download(MODEL, FILE, revision=REVISION, token=False, tqdm_class=bar)
        )
    except Cancelled:
        raise
    except Exception as error:  # the client passes on the errors of several libraries
        raise ModelError(f"The model could not be downloaded: {_cause(error)}") from error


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

    # The variable is read on import, which the caller's program may have done already.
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
