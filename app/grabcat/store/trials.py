"""The ways a dataset is scored, and each pair's score under each."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from grabcat.runtime.errors import NotFoundError, TooLargeError
from grabcat.store.database import new_id
from grabcat.store.datasets import Dataset, Pair

Kind = Literal["auto", "manual", "clicks"]

MOST_TRIALS = 1000
_COLUMNS = ("accuracy", "iou", "boundary", "baseline", "seconds", "clicks", "segments")
_SCORED = "SELECT 1 FROM scores WHERE trial = trials.id AND pair = pairs.id"


class Trial(NamedTuple):
    id: str
    kind: Kind
    saved_settings: dict[str, Any]
    active: bool
    done: int  # pairs scored or failed


def list_trials(dataset: Dataset) -> list[Trial]:
    rows = dataset.database.rows(
        """SELECT id, kind, settings, active, (SELECT count(*) FROM scores WHERE trial = id)
        FROM trials WHERE dataset = ? ORDER BY rowid""",
        dataset.id,
    )
    return [Trial(row[0], row[1], json.loads(row[2]), bool(row[3]), row[4]) for row in rows]


def find_trial(dataset: Dataset, trial_id: str) -> Trial:
    for trial in list_trials(dataset):
        if trial.id == trial_id:
            return trial
    raise NotFoundError("That row is no longer in the table.")


def add_trials(dataset: Dataset, kind: Kind, settings: Sequence[dict[str, Any]]) -> list[str]:
    """Those already there keep their scores. All but manual ones become active."""
    sql = """INSERT INTO trials VALUES (?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET active = excluded.active"""
    find = "SELECT id FROM trials WHERE dataset = ? AND kind = ? AND settings = ?"
    database, ids = dataset.database, []
    with database.transaction():
        for text in map(json.dumps, settings):
            database.write(sql, new_id(), dataset.id, kind, text, kind != "manual")
            ids.append(database.rows(find, dataset.id, kind, text)[0]["id"])
        if len(list_trials(dataset)) > MOST_TRIALS:
            raise TooLargeError(
                f"A dataset's table holds {MOST_TRIALS:,} combinations. Remove some rows first."
            )
    return ids


def set_active(dataset: Dataset, active: bool) -> None:
    sql = "UPDATE trials SET active = ? WHERE dataset = ? AND kind != 'manual'"
    dataset.database.write(sql, active, dataset.id)


def retire_finished(dataset: Dataset) -> None:
    dataset.database.write(
        f"""UPDATE trials SET active = 0 WHERE dataset = ? AND active AND NOT EXISTS
        (SELECT 1 FROM pairs WHERE pairs.dataset = trials.dataset AND NOT EXISTS ({_SCORED}))""",
        dataset.id,
    )


def remove_trials(dataset: Dataset, trial_ids: Sequence[str]) -> None:
    sql = "DELETE FROM trials WHERE dataset = ? AND id IN (SELECT value FROM json_each(?))"
    dataset.database.write(sql, dataset.id, json.dumps(trial_ids))


def unscored(dataset: Dataset) -> Iterator[tuple[Pair, list[str]]]:
    """Each pair that active trials lack, with their ids. Asks afresh for each, holding no list."""
    sql = f"""SELECT pairs.rowid AS place, pairs.*, (SELECT json_group_array(id) FROM trials
            WHERE trials.dataset = pairs.dataset AND active AND NOT EXISTS ({_SCORED})) AS lacking
        FROM pairs WHERE dataset = ? AND pairs.rowid > ? ORDER BY pairs.rowid LIMIT 1"""
    place = 0
    while rows := dataset.database.rows(sql, dataset.id, place):
        place = rows[0]["place"]
        if lacking := json.loads(rows[0]["lacking"]):
            yield Pair.of(rows[0]), lacking


def save_score(
    dataset: Dataset, pair: Pair, trial_id: str, values: dict[str, Any] | None, remark: str = ""
) -> None:
    """`values` is None for a failure. Nothing is saved if the truth changed, or the trial went."""
    dataset.database.write(
        """INSERT OR REPLACE INTO scores SELECT trials.id, pairs.id, ?, ?, ?, ?, ?, ?, ?, ?, ?
        FROM trials, pairs, datasets WHERE trials.id = ? AND pairs.id = ? AND drawn IS ?
            AND datasets.id = ? AND meaning = ?""",
        *(values is None, remark, *map((values or {}).get, _COLUMNS)),
        *(trial_id, pair.id, pair.drawn, dataset.id, json.dumps(dataset.meaning)),
    )


def forget_failures(dataset: Dataset) -> None:
    sql = "DELETE FROM scores WHERE failed AND trial IN (SELECT id FROM trials WHERE dataset = ?)"
    dataset.database.write(sql, dataset.id)
