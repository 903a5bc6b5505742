"""Which photos a command is given, and where the result of each goes."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from grabcat.cli.output import make_folder
from grabcat.imaging.read import image_suffixes
from grabcat.imaging.write import SUFFIXES
from grabcat.runtime.errors import InputError


def targets_for(images: Sequence[Path], output: str) -> dict[Path, Path]:
    sources = list(dict.fromkeys(path for given in images for path in _photos_in(given)))
    target = Path(output)
    if not sources:
        raise InputError(f"There are no photos in {images[0]}.")
    several = len(sources) > 1 or images[0].is_dir()
    if not (several or target.is_dir() or output.endswith(("/", "\\"))):
        return {sources[0]: target}
    if target.suffix.lower() in SUFFIXES and not target.is_dir():
        raise InputError(f"For several photos the output must be a folder, not {target}.")
    make_folder(target)
    # cat.jpg and cat.png must not both become cat.png.
    taken: Counter[str] = Counter()
    targets = {}
    for source in sources:
        name = source.stem
        while taken[name.casefold()]:
            taken[source.stem.casefold()] += 1
            name = f"{source.stem}-{taken[source.stem.casefold()]}"
        taken[name.casefold()] += 1
        targets[source] = target / f"{name}.png"
    return targets


def _photos_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    suffixes = image_suffixes()
    named = (file for file in path.iterdir() if file.suffix.lower() in suffixes)
    return sorted(file for file in named if file.is_file() and not file.name.startswith("."))
