"""Datasets in the store: importing them, and reading their pairs back."""

import io
import threading
from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath

from grabcat.evaluation.datasets.generated import GENERATED_NAME, generated_files
from grabcat.evaluation.datasets.masks import USUAL
from grabcat.evaluation.datasets.sources import Files, read_file
from grabcat.evaluation.datasets.survey import Example, Progress, noting_failure, survey
from grabcat.runtime.errors import TooLargeError
from grabcat.store.datasets import (
    Dataset,
    NewPair,
    Origin,
    Pair,
    begin_dataset,
    get_dataset,
    list_datasets,
)
from grabcat.store.files import file_path
from grabcat.store.folder import Workspace
from grabcat.store.images import add_image, list_images

MOST_BACKGROUNDS = 24

_generating = threading.Lock()


def import_dataset(
    workspace: Workspace,
    name: str,
    files: Files,
    origin: Origin = "imported",
    progress: Progress = lambda _: None,
) -> Dataset:
    """Keep every usable pair, or nothing if the import fails. Backgrounds join the library."""
    found = survey(files, lambda share: progress(share / 2))

    def pairs() -> Iterator[NewPair]:
        for number, example in enumerate(found.examples, 1):
            progress((1 + number / len(found.examples)) / 2)
            yield NewPair(example.name, example.size, example.photo(), example.mask())

    dataset = begin_dataset(workspace, origin, name, found.meaning, found.doubt)
    try:
        dataset.add_pairs(pairs())
        offered = 0
        for path in found.backgrounds:
            with noting_failure(found.left_out, path):
                if offered == MOST_BACKGROUNDS:
                    raise TooLargeError(f"Only the first {MOST_BACKGROUNDS} backgrounds are taken.")
                _offer_background(workspace, PurePosixPath(path).name, files[path]())
                offered += 1
        dataset.finish(found.left_out, offered)
    except BaseException:
        dataset.delete()
        raise
    return get_dataset(workspace, dataset.id)


def all_datasets(workspace: Workspace) -> list[Dataset]:
    """The workspace's datasets; the generated one is made when first asked for."""
    with _generating:
        if all(dataset.origin != "generated" for dataset in list_datasets(workspace)):
            import_dataset(workspace, GENERATED_NAME, generated_files(), "generated")
    return list_datasets(workspace)


def example_of(dataset: Dataset, pair: Pair) -> Example:
    photo, mask = (
        partial(read_file, file_path(dataset.workspace, file_id))
        for file_id in (pair.id, pair.drawn or pair.mask)
    )
    return Example(pair.name, pair.size, photo, mask, USUAL if pair.drawn else dataset.meaning)


def _offer_background(workspace: Workspace, name: str, content: bytes) -> None:
    namesakes = (one for one in list_images(workspace, "background") if one.name == name)
    if all(read_file(file_path(workspace, one.id)) != content for one in namesakes):
        add_image(workspace, io.BytesIO(content), name, "background")
