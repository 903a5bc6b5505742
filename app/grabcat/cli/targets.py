"""Which photos a command is given, and where the result of each goes."""

from collections.abc import Sequence
from pathlib import Path

from grabcat.cli.output import STANDARD, make_folder
from grabcat.imaging.folders import files_under, unique_names
from grabcat.imaging.read import image_suffixes
from grabcat.imaging.write import SUFFIXES
from grabcat.runtime.errors import InputError


def targets_for(images: Sequence[Path], output: str, suffix: str) -> dict[Path, Path]:
    """Map each photo to its output file. Sub-folders are repeated inside the output folder."""
    target = Path(output)
    names: dict[Path, Path] = {}
    for given in images:
        names |= _photos_in(given, skipped=target.resolve())
    if not names:
        raise InputError(f"There are no photos in {images[0]}.")
    several = len(names) > 1 or images[0].is_dir()
    if not (several or target.is_dir() or output.endswith(("/", "\\"))):
        return dict.fromkeys(names, target)
    if target == STANDARD or (target.suffix.lower() in SUFFIXES and not target.is_dir()):
        raise InputError(f"For several photos the output must be a folder, not {target}.")
    for folder in {name.parent for name in names.values()}:
        make_folder(target / folder)
    unique = unique_names(names.values(), suffix)
    return {source: target / name for source, name in zip(names, unique, strict=True)}


def _photos_in(path: Path, skipped: Path) -> dict[Path, Path]:
    """Map each photo under `path` to its name relative to `path`."""
    if path == STANDARD or not path.is_dir():
        return {path: Path("photo" if path == STANDARD else path.name)}
    photos = (
        file for file in files_under(path, skipped) if file.suffix.lower() in image_suffixes()
    )
    return {photo: photo.relative_to(path) for photo in photos}
