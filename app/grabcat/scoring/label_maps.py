"""Matching label maps that were made elsewhere to a dataset's photos, and scoring them."""

import io
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from grabcat.imaging.folders import is_clutter
from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import Size
from grabcat.imaging.read import open_image
from grabcat.imaging.write import encode
from grabcat.runtime.cancel import check_cancelled
from grabcat.runtime.errors import GrabCatError, ImageError, InputError
from grabcat.scoring.datasets.label_files import SUFFIXES, read_labels
from grabcat.scoring.datasets.pair import Pair
from grabcat.scoring.datasets.pairing import names_of_mask, plain_name
from grabcat.scoring.datasets.sources import Files, Read
from grabcat.scoring.datasets.survey import noting_failure
from grabcat.scoring.scorer import Scorer
from grabcat.scoring.table import Imported, Outcome
from grabcat.segmentation.regions import region_means
from grabcat.segmentation.result import Segmentation
from grabcat.segmentation.settings import BASE_PRESET, Settings

NO_MAP = "No usable label map has this photo's name."
BYTES_PER_PIXEL = 30  # while a map of float64 is read and renumbered

_BY_NEAREST_NEIGHBOUR = Settings.parse({"preset": BASE_PRESET})


class MapSet(NamedTuple):
    """One row's maps, each as a grey PNG."""

    imported: Imported
    maps: dict[Pair, bytes]

    def of(self, pair: Pair) -> bytes:
        if pair not in self.maps:
            raise InputError(NO_MAP)
        return self.maps[pair]


def read_map_sets(
    name: str, files: Files, pairs: Sequence[Pair]
) -> tuple[list[MapSet], dict[str, str]]:
    """Read the maps, and also return the files that were left out, with reasons.

    If a photo has maps in several folders, each folder becomes its own set.
    """
    left_out: dict[str, str] = {}
    matches = _matches(files, pairs, left_out)
    repeated = max(Counter(matches.values()).values(), default=0) > 1
    folders: dict[str, list[str]] = defaultdict(list)
    for path in matches:
        folders[path.rpartition("/")[0] if repeated else ""].append(path)

    sets = []
    for folder, paths in folders.items():
        maps, counts = {}, []
        for path in paths:
            check_cancelled()
            with noting_failure(left_out, path):
                if (pair := matches[path]) in maps:
                    raise ImageError(f"{pair.name} has another map in this folder.")
                labels = read_labels(files[path](), PurePosixPath(path).suffix.lower(), pair.size)
                maps[pair] = encode(labels).content
                counts.append(int(labels.max()) + 1)
        if maps:
            sets.append(MapSet(Imported(folder or name, min(counts), max(counts)), maps))
    if not sets:
        reasons = [f"{path}: {reason}" for path, reason in left_out.items()]
        advice = (
            "No usable label map was found. Save one .png, .npy or .mat file for each photo, "
            f"named like it, such as {PurePosixPath(pairs[0].name).stem}.png."
        )
        raise InputError(" ".join([advice, *reasons[:3]]))
    return sets, left_out


def as_segmentation(photo: Photo, stored_map: bytes) -> Segmentation:
    labels = np.asarray(open_image(io.BytesIO(stored_map)), np.int32)
    pixels = photo.resized(Size.of(labels))[..., :3]
    means, areas = region_means(pixels, labels, int(labels.max()) + 1)
    return Segmentation(
        settings=_BY_NEAREST_NEIGHBOUR,
        colors=means.round().astype(np.uint8),
        shares=areas / areas.sum(),
        notices=[],
        seconds={},
        tree=None,
        # Use a separate cache, because these settings did not produce these segments.
        photo=Photo.of(photo.pixels),
        grid_pixels=pixels,
        grid_labels=labels,
        point_labels=labels.ravel(),
    )


def score_map(pair: Pair, read_map: Read) -> Outcome:
    try:
        result = as_segmentation(Photo.of(pair.pixels()), read_map())
        return Outcome(Scorer(pair.truth()).score(result))
    except GrabCatError as error:
        return Outcome(None, str(error))


def _matches(files: Files, pairs: Sequence[Pair], left_out: dict[str, str]) -> dict[str, Pair]:
    named: dict[str, list[Pair]] = defaultdict(list)
    for pair in pairs:
        named[plain_name(pair.name)].append(pair)
    matches = {}
    for path in sorted(files):
        if not path.lower().endswith(SUFFIXES) or any(map(is_clutter, path.split("/"))):
            continue
        found = next((named[name] for name in names_of_mask(path) if name in named), [])
        if len(found) == 1:
            matches[path] = found[0]
        else:
            left_out[path] = f"{'Several photos have' if found else 'No photo has'} this name."
    return matches
