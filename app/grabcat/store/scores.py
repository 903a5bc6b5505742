"""Each pair's score under each trial. The database does the sums, however many pairs there are."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from grabcat.scoring.clicker import GOOD_IOU
from grabcat.scoring.datasets.pair import Pair
from grabcat.scoring.scorer import Score
from grabcat.scoring.table import ImageResult, Row, Tally
from grabcat.store.datasets import Dataset
from grabcat.store.trials import Trial

_COLUMNS = ("accuracy", "iou", "boundary", "baseline", "seconds", "clicks", "segments")
_MOST_FAILURES = 200
_OF_TRIALS = "trial IN (SELECT value FROM json_each(?))"


class ClickResult(NamedTuple):
    mean: float  # NoC@90
    images: int
    unreached: int  # images on which IoU stayed below 0.90
    outdated: bool


def save_score(
    dataset: Dataset, pair: Pair, trial_id: str, values: dict[str, Any] | None, remark: str = ""
) -> None:
    """Save a score, or a failure if `values` is None.

    Nothing is saved if the mask or its meaning changed, or the trial was removed, while the pair
    was being scored.
    """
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


def tally_of(dataset: Dataset, trial: Trial) -> Tally:
    sums = ", ".join(f"total({name})" for name in Score._fields)
    sql = f"""SELECT count(accuracy), total(failed), max(iif(failed, '', remark)),
        total(NOT failed AND remark != ''), {sums} FROM scores WHERE trial = ?"""
    [(images, failed, notice, noticed, *totals)] = dataset.database.rows(sql, trial.id)
    counts = images, int(failed), totals, notice or "", int(noticed)
    return Tally(
        trial.settings, trial.kind == "manual", trial.id, *counts, trial.outdated, trial.imported
    )


def list_failures(dataset: Dataset) -> list[tuple[str, str]]:
    """List each failed image's name with the reason."""
    sql = f"""SELECT name, remark FROM scores JOIN pairs ON id = pair WHERE failed AND dataset = ?
        GROUP BY pair, remark ORDER BY name LIMIT {_MOST_FAILURES}"""
    return [(name, reason) for name, reason in dataset.database.rows(sql, dataset.id)]


def click_result(dataset: Dataset, trial: Trial) -> ClickResult | None:
    sql = "SELECT avg(clicks), count(clicks), total(iou < ?) FROM scores WHERE trial = ?"
    [(mean, images, unreached)] = dataset.database.rows(sql, GOOD_IOU, trial.id)
    return ClickResult(mean, images, int(unreached), trial.outdated) if images else None


def hardest_images(
    dataset: Dataset, rows: Sequence[Row], most: int, start: int = 0
) -> list[ImageResult]:
    """The images sorted by mean gain, lowest first. Only each row's first seed counts."""
    numbers = {row.first.id: row.number for row in rows}
    database, trial_ids = dataset.database, json.dumps(list(numbers))

    def by_row(pair_id: str) -> dict[int, float]:
        sql = f"SELECT trial, accuracy FROM scores WHERE pair = ? AND NOT failed AND {_OF_TRIALS}"
        return {numbers[trial]: value for trial, value in database.rows(sql, pair_id, trial_ids)}

    sql = f"""SELECT pairs.*, avg(accuracy) AS mean, max(baseline) AS baseline
        FROM scores JOIN pairs ON id = pair WHERE NOT failed AND {_OF_TRIALS}
        GROUP BY pair
        ORDER BY (mean - max(baseline)) / (1 - max(baseline)), name LIMIT ? OFFSET ?"""
    return [
        ImageResult(dataset.pair_of(one), one["mean"], one["baseline"], by_row(one["id"]))
        for one in database.rows(sql, trial_ids, most, start)
    ]


def chosen_segments(dataset: Dataset, trial_id: str, pair: Pair) -> list[int] | None:
    sql = "SELECT segments FROM scores WHERE trial = ? AND pair = ? AND segments IS NOT NULL"
    rows = dataset.database.rows(sql, trial_id, pair.id)
    return json.loads(rows[0]["segments"]) if rows else None


def first_unscored(dataset: Dataset, trial: Trial) -> int:
    """The index of the first pair without a score, or 0 if every pair has one."""
    rows = dataset.database.rows(
        """SELECT count(*) FROM pairs WHERE dataset = ?1 AND rowid < (SELECT min(rowid) FROM pairs
            WHERE dataset = ?1 AND id NOT IN (SELECT pair FROM scores WHERE trial = ?2))""",
        *(dataset.id, trial.id),
    )
    return int(rows[0][0])
