"""Finding, in the dataset that is given, the pairs that an exported write-up was scored on."""

from collections import Counter
from functools import partial

from grabcat.imaging.pixels import Size
from grabcat.runtime.errors import GrabCatError, InputError
from grabcat.scoring.datasets.masks import USUAL
from grabcat.scoring.datasets.pair import Pair
from grabcat.scoring.datasets.sources import Files, read_file
from grabcat.scoring.datasets.survey import survey
from grabcat.writeup.plain_text import as_cell
from grabcat.writeup.reproduce.exported import ExportedPack


def scored_pairs(pack: ExportedPack, files: Files) -> list[Pair]:
    """Rebuild the pairs that the report used, including masks that were made in the studio.

    Other photos in `files` are left out, since the student may have removed them.
    """
    drawn = [
        Pair(
            one["name"],
            Size(*one["size"]),
            partial(read_file, pack.folder / one["photo"]),
            partial(read_file, pack.folder / one["mask"]),
            USUAL,
        )
        for one in pack.recipe["drawn"]
    ]
    if not files:
        return drawn
    found = survey(files)
    found.meaning.update(pack.recipe["dataset"]["meaning"])
    replacements = {pair.name: pair for pair in drawn}
    pairs = [replacements.get(pair.name, pair) for pair in found.pairs]

    baselines = [(line["Image"], line["One segment"]) for line in pack.table("images.csv")]
    if "photos" in pack.recipe:
        wanted = Counter(as_cell(name) for name, *_ in pack.recipe["photos"])
    else:  # a pack from GrabCat 0.1 lists its photos only in images.csv
        wanted = Counter(name for name, _ in baselines)
    pairs = [pair for pair in pairs if as_cell(pair.name) in wanted]
    if lacking := sorted(wanted - Counter(as_cell(pair.name) for pair in pairs)):
        raise _wrong_dataset(pack, f"It lacks {len(lacking)} of the photos, such as {lacking[0]}.")
    _check_contents(pack, pairs, baselines)
    return pairs


def _check_contents(
    pack: ExportedPack, pairs: list[Pair], baselines: list[tuple[str, str]]
) -> None:
    """Check sizes and masks. A mask's one-segment accuracy serves as its fingerprint."""
    sizes = {(name, Size(*size)) for name, *size in pack.recipe.get("photos", [])}
    recorded, scored = set(baselines), {name for name, _ in baselines}
    for pair in pairs:
        if sizes and (pair.name, pair.size) not in sizes:
            raise _wrong_dataset(pack, f"Its {pair.name} has another size.")
        name = as_cell(pair.name)
        if name in scored and (name, _baseline(pair)) not in recorded:
            raise _wrong_dataset(pack, f"Its mask for {pair.name} is another one.")


def _baseline(pair: Pair) -> str:
    try:
        truth = pair.truth()
    except GrabCatError:
        return ""
    back, fore = int((truth == 0).sum()), int((truth == 255).sum())
    return f"{max(back, fore) / max(back + fore, 1):.6f}"


def _wrong_dataset(pack: ExportedPack, reason: str) -> InputError:
    name = pack.recipe["dataset"]["name"]
    return InputError(f"This is not the dataset that the table was scored on, “{name}”. {reason}")
