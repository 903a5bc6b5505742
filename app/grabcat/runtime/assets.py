"""Where the templates, static files, samples and model weights are."""

from pathlib import Path
from typing import NamedTuple

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel has these files inside the package. A Git checkout has them in its top folder.
ASSETS = _PACKAGE / "_assets" if (_PACKAGE / "_assets").is_dir() else _PACKAGE.parent.parent


def notes_folder() -> Path:
    """Return the folder for what GrabCat has measured about this computer.

    The path is the same on every system, so an exported script can find it without any library.
    """
    return Path.home() / ".cache" / "grabcat"


class ModelSource(NamedTuple):
    folder: Path | None = None  # None means the Hugging Face Hub's cache
    may_download: bool = True  # a server downloads only when its owner asks


USUAL_MODELS = ModelSource()
