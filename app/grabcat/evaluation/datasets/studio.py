"""Between a dataset and the studio: opening a photo there, and keeping a selection as truth."""

import io
import threading

from grabcat.evaluation.datasets.masks import USUAL
from grabcat.evaluation.datasets.sources import read_file
from grabcat.imaging.write import encode
from grabcat.runtime.errors import InputError
from grabcat.store.datasets import Dataset, NewPair, Pair, begin_dataset, get_dataset, list_datasets
from grabcat.store.files import delete_files, file_path
from grabcat.store.folder import Workspace
from grabcat.store.images import StoredImage, add_image
from grabcat.store.selections import Selection

DRAWN_NAME = "My ground truth"

_drawing = threading.Lock()  # two tabs must not each start the drawn dataset, or add one photo


def library_copy(dataset: Dataset, pair: Pair) -> str:
    """The id of the pair's photo in the library."""
    workspace = dataset.workspace
    sql = "SELECT image FROM pair_images JOIN images ON id = image WHERE pair = ? AND workspace = ?"
    if rows := dataset.database.rows(sql, pair.id, workspace.id):
        return str(rows[0]["image"])
    image = add_image(workspace, io.BytesIO(read_file(file_path(workspace, pair.id))), pair.name)
    _link(image, pair.id)
    return image.id


def save_as_truth(image: StoredImage) -> Dataset:
    """A dataset's photo gets the selection in place of its mask; any other joins the drawn set."""
    selected = Selection.of(image).mask()
    if not selected.any():
        raise InputError("Nothing is selected. Select the subject first.")
    mask, workspace = encode(selected).content, image.workspace
    sql = "SELECT dataset, pair FROM pair_images JOIN pairs ON id = pair WHERE image = ?"
    with _drawing:
        if rows := workspace.database.rows(sql, image.id):
            dataset = get_dataset(workspace, rows[0]["dataset"])
            replace_mask(dataset, dataset.pair(rows[0]["pair"]), mask)
        else:
            dataset, photo = _drawn_dataset(workspace), read_file(file_path(workspace, image.id))
            _link(image, *dataset.add_pairs([NewPair(image.name, image.size, photo, mask)]))
    return get_dataset(workspace, dataset.id)


def replace_mask(dataset: Dataset, pair: Pair, mask: bytes | None) -> None:
    """The first mask is kept, and None returns to it. The pair's scores no longer hold."""
    drawn = dataset.add_file(mask) if mask else None
    with dataset.database.transaction():
        dataset.database.write("UPDATE pairs SET drawn = ? WHERE id = ?", drawn, pair.id)
        if drawn != pair.drawn:
            dataset.database.write("DELETE FROM scores WHERE pair = ?", pair.id)
    if pair.drawn:
        delete_files(dataset.workspace, [pair.drawn])


def _link(image: StoredImage, pair_id: str) -> None:
    image.workspace.database.write("INSERT INTO pair_images VALUES (?, ?)", image.id, pair_id)


def _drawn_dataset(workspace: Workspace) -> Dataset:
    for dataset in list_datasets(workspace):
        if dataset.origin == "drawn":
            return dataset
    meaning = {value: USUAL[value] for value in ("0", "255")}
    dataset = begin_dataset(workspace, "drawn", DRAWN_NAME, meaning)
    dataset.finish({}, 0)
    return dataset
