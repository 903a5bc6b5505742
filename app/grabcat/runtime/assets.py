"""Where the templates, static files, samples and model weights are."""

from pathlib import Path
from typing import NamedTuple

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries them inside the package; a checkout keeps them at its top.
ASSETS = _PACKAGE / "_assets" if (_PACKAGE / "_assets").is_dir() else _PACKAGE.parent.parent


def notes_folder() -> Path:
    """For what GrabCat remembers about this computer. It is in the same place on every system, so
    that an exported script can find it without any library."""
    return Path.home() / ".cache" / "grabcat"


class ModelSource(NamedTuple):
    folder: Path | None = None  # without one, the hub's cache
    may_download: bool = True  # a server downloads only when its owner asks


USUAL_MODELS = ModelSource()
