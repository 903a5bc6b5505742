"""Importing label maps as rows, and finding the segments behind any row's score."""

from grabcat.imaging.photo import FULL_SIZE_BYTES
from grabcat.scoring.datasets.pair import Pair
from grabcat.scoring.datasets.sources import Files
from grabcat.scoring.label_maps import BYTES_PER_PIXEL, as_segmentation, read_map_sets
from grabcat.segmentation.pipeline import memory_to_segment, segment_photo
from grabcat.segmentation.result import Segmentation
from grabcat.segmentation.settings import Settings
from grabcat.store.datasets import Dataset
from grabcat.store.label_maps import add_label_maps, label_map
from grabcat.store.revisions import Precondition
from grabcat.store.trials import Trial
from grabcat.studio.library import Library


def import_label_maps(
    dataset: Dataset, name: str, files: Files, precondition: Precondition
) -> dict[str, str]:
    """Store the maps as new rows. Return the files that were left out, with reasons."""
    dataset.check_ready()
    sets, left_out = read_map_sets(name, files, dataset.pairs())
    precondition.once(dataset.database, lambda: add_label_maps(dataset, sets, precondition), str)
    return left_out


def memory_to_import(dataset: Dataset) -> int:
    return BYTES_PER_PIXEL * max(pair.size.pixels for pair in dataset.pairs())


def segmentation_in(library: Library, dataset: Dataset, trial: Trial, pair: Pair) -> Segmentation:
    if trial.imported:
        return as_segmentation(library.photo(pair), label_map(dataset, trial.id, pair))
    return segment_photo(library.photo(pair), Settings.parse(trial.saved_settings))


def memory_to_show(library: Library, trial: Trial, pair: Pair) -> int:
    photo = library.photo(pair)
    if trial.settings:
        return memory_to_segment(photo, trial.settings, FULL_SIZE_BYTES)
    return photo.memory(BYTES_PER_PIXEL)
