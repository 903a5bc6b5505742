"""Segments that a program outside GrabCat made, kept as a row of a dataset's table."""

import io
import json
from collections.abc import Sequence

from grabcat.runtime.errors import NotFoundError
from grabcat.scoring.datasets.pair import Pair
from grabcat.scoring.label_maps import NO_MAP, MapSet
from grabcat.segmentation.provenance import Provenance
from grabcat.store.database import new_id, storable_name
from grabcat.store.datasets import Dataset
from grabcat.store.files import adding_files, read_stored
from grabcat.store.revisions import Precondition
from grabcat.store.trials import check_trial_count


def add_label_maps(dataset: Dataset, sets: Sequence[MapSet], precondition: Precondition) -> str:
    """Each set becomes an active trial, for a sweep to score. Returns the dataset's id."""
    database = dataset.database
    contents = [io.BytesIO(content) for one in sets for content in one.maps.values()]
    with adding_files(dataset.workspace, contents) as file_ids:
        unused = iter(file_ids)
        for imported, maps in sets:
            trial_id = new_id()
            described = json.dumps(imported._replace(name=storable_name(imported.name))._asdict())
            sql = "INSERT INTO trials VALUES (?, ?, 'imported', ?, 1, ?)"
            database.write(sql, trial_id, dataset.id, described, Provenance.now().model_dump_json())
            for pair, file_id in zip(maps, unused, strict=False):
                dataset.own_file(file_id)
                database.write(
                    "INSERT INTO label_maps VALUES (?, ?, ?)", file_id, trial_id, pair.id
                )
        check_trial_count(dataset)
        precondition.record(database, dataset.id)
    return dataset.id


def label_map(dataset: Dataset, trial_id: str, pair: Pair) -> bytes:
    sql = "SELECT id FROM label_maps WHERE trial = ? AND pair = ?"
    if file_id := dataset.database.value(sql, trial_id, pair.id):
        return read_stored(dataset.workspace.store, file_id)
    raise NotFoundError(NO_MAP)
