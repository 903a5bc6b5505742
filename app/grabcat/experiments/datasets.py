"""Adding datasets to a workspace, and passing their photos to and from the studio."""

import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from grabcat.experiments.manual import score_by_hand
from grabcat.imaging.write import encode
from grabcat.runtime.errors import GrabCatError, InputError, TooLargeError
from grabcat.scoring.datasets.generated import GENERATED_NAME, generated_files
from grabcat.scoring.datasets.masks import USUAL, Meaning
from grabcat.scoring.datasets.pair import Pair
from grabcat.scoring.datasets.sources import Files
from grabcat.scoring.datasets.survey import Progress, noting_failure, survey
from grabcat.store.datasets import (
    Dataset,
    DatasetOrigin,
    begin_dataset,
    find_dataset_copy,
    get_dataset,
    link_image,
    linked_image,
    linked_pair,
    list_datasets,
)
from grabcat.store.files import read_stored
from grabcat.store.folder import Workspace
from grabcat.store.images import StoredImage, list_images
from grabcat.store.revisions import UNCONDITIONAL, Precondition, find_or_make
from grabcat.store.scores import chosen_segments
from grabcat.store.sharing import sharer
from grabcat.store.trials import Trial, activate, list_trials
from grabcat.studio.library import Library
from grabcat.studio.selecting import Selection

DRAWN_NAME = "My ground truth"
MOST_BACKGROUNDS = 24

# These locks stop two tabs from both creating the generated or drawn dataset, or from both adding
# the same photo to it.
_generating, _drawing = threading.Lock(), threading.Lock()


def import_dataset(
    library: Library,
    name: str,
    files: Files,
    origin: DatasetOrigin = "imported",
    progress: Progress = lambda _: None,
    precondition: Precondition = UNCONDITIONAL,
) -> Dataset:
    """Store every usable pair, and add the dataset's backgrounds to the library.

    If the import fails, the partly built dataset is deleted.
    """
    found = survey(files, lambda share: progress(share / 2))

    def pairs() -> Iterator[Pair]:
        for number, pair in enumerate(found.pairs, 1):
            progress((1 + number / len(found.pairs)) / 2)
            yield pair

    with _building(library.workspace, origin, name, found.meaning, found.doubt) as dataset:
        dataset.add_pairs(pairs())
        offered: list[str] = []
        for path in found.backgrounds:
            with noting_failure(found.left_out, path):
                if len(offered) == MOST_BACKGROUNDS:
                    raise TooLargeError(f"Only the first {MOST_BACKGROUNDS} backgrounds are taken.")
                offered.append(_offer_background(library, PurePosixPath(path).name, files[path]()))
        dataset.finish(found.left_out, offered, precondition)
    return get_dataset(library.workspace, dataset.id)


def copy_shared_dataset(library: Library, dataset_id: str) -> Dataset:
    """Copy a shared dataset into the visitor's workspace, or return the copy made earlier."""
    visitor = library.workspace
    original = get_dataset(sharer(visitor, dataset_id), dataset_id)

    def make() -> Dataset:
        pairs = original.pairs()
        with _building(
            visitor, "imported", original.name, original.meaning, original.doubt
        ) as copy:
            ids = copy.add_pairs(
                replace(one, mask=partial(original.first_mask, one)) for one in pairs
            )
            for pair, pair_id in zip(pairs, ids, strict=True):
                if pair.drawn:
                    copy.replace_mask(copy.pair(pair_id), pair.mask())
            backgrounds = [
                _offer_background(library, image.name, read_stored(visitor.store, image.id))
                for image in original.background_images()
            ]
            copy.finish({}, backgrounds, copy_of=dataset_id)
        return copy

    return find_or_make(lambda: find_dataset_copy(visitor, dataset_id), make)


def all_datasets(library: Library) -> list[Dataset]:
    """The workspace's datasets; the generated one is made when first asked for."""
    with _generating:
        if all(dataset.origin != "generated" for dataset in list_datasets(library.workspace)):
            import_dataset(library, GENERATED_NAME, generated_files(), "generated")
    return list_datasets(library.workspace)


def confirm_meaning(dataset: Dataset, meaning: Meaning, precondition: Precondition) -> None:
    if meaning.keys() != dataset.meaning.keys():
        raise InputError(f"Give a role for each of these values: {', '.join(dataset.meaning)}.")
    if "foreground" not in meaning.values():
        raise InputError("At least one value must be the foreground.")
    dataset.save_meaning({value: meaning[value] for value in dataset.meaning}, precondition)


def library_copy(library: Library, dataset: Dataset, pair: Pair) -> str:
    """Return the id of the pair's photo in the library. It is copied there on first use."""
    if image_id := linked_image(dataset, pair):
        return image_id
    image = library.copy(pair.id, pair.name, pair.photo)
    link_image(image, pair.id)
    return image.id


def save_as_truth(library: Library, image: StoredImage, precondition: Precondition) -> Dataset:
    """Save the photo's selection as its true mask.

    If the photo comes from a dataset, this replaces its mask there. Any other photo is added to the
    drawn dataset.
    """
    selected = Selection.of(library, image).check(precondition).mask
    if not selected.any():
        raise InputError("Nothing is selected. Select the subject first.")
    mask, workspace = encode(selected).content, library.workspace
    with _drawing:
        if linked := linked_pair(image):
            dataset, pair = linked
            replace_truth(library, dataset, pair, mask)
        else:
            dataset = _drawn_dataset(workspace)
            photo, finished = partial(read_stored, workspace.store, image.id), _finished(dataset)
            [pair_id] = dataset.add_pairs(
                [Pair(image.name, image.size, photo, lambda: mask, USUAL)]
            )
            link_image(image, pair_id)
            activate(dataset, finished)
    return get_dataset(workspace, dataset.id)


def replace_truth(library: Library, dataset: Dataset, pair: Pair, mask: bytes | None) -> None:
    """Replace the pair's mask, or restore the original one if `mask` is None.

    Manual choices are scored again now. Finished trials are activated, so the next sweep scores the
    pair again.
    """
    finished = _finished(dataset)
    by_hand = [one for one in list_trials(dataset) if one.kind == "manual" and not one.outdated]
    choices = [(trial, chosen_segments(dataset, trial.id, pair)) for trial in by_hand]
    dataset.replace_mask(pair, mask)
    activate(dataset, finished)
    for trial, segments in choices:
        if segments is not None:
            with suppress(GrabCatError):  # the table then shows the photo as skipped
                score_by_hand(library, dataset, trial, dataset.pair(pair.id), segments)


def _finished(dataset: Dataset) -> list[Trial]:
    """The automatic trials that the current code has scored on every photo."""
    current = (one for one in list_trials(dataset) if not (one.outdated or one.problem))
    return [one for one in current if one.kind != "manual" and one.done == dataset.count]


@contextmanager
def _building(
    workspace: Workspace, origin: DatasetOrigin, name: str, meaning: Meaning, doubt: str = ""
) -> Iterator[Dataset]:
    dataset = begin_dataset(workspace, origin, name, meaning, doubt)
    try:
        yield dataset
    except BaseException:
        dataset.delete()
        raise


def _drawn_dataset(workspace: Workspace) -> Dataset:
    for dataset in list_datasets(workspace):
        if dataset.origin == "drawn":
            return dataset
    meaning = {value: USUAL[value] for value in ("0", "255")}
    with _building(workspace, "drawn", DRAWN_NAME, meaning) as dataset:
        dataset.finish({}, [])
    return dataset


def _offer_background(library: Library, name: str, content: bytes) -> str:
    """Add a background to the library, unless it is there already, and return its id."""
    for image in list_images(library.workspace, "background"):
        if image.name == name and read_stored(library.workspace.store, image.id) == content:
            return image.id
    return library.add(io.BytesIO(content), name, "background").id
