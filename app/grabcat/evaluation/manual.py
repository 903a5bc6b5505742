"""Manual mode: a person, not the truth, chooses the segments that are scored."""

import json
from collections import defaultdict

from grabcat.evaluation.datasets.stored import example_of
from grabcat.evaluation.scoring import Scorer
from grabcat.runtime.errors import NotFoundError
from grabcat.segmentation.pipeline import segment_photo
from grabcat.segmentation.settings import Settings
from grabcat.segmentation.views import check_segments
from grabcat.store.datasets import Dataset, Pair
from grabcat.store.trials import Trial, save_score


def settings_by_hand(trial: Trial) -> Settings:
    if trial.kind != "manual":
        raise NotFoundError("That row's segments are not chosen by hand.")
    return Settings.parse(trial.saved_settings)


def score_by_hand(
    dataset: Dataset, trial: Trial, pair: Pair, segments: list[int]
) -> tuple[float, float]:
    """Keep the score. Returns its accuracy, and the best that any choice of segments has."""
    result = segment_photo(dataset.photo(pair), settings_by_hand(trial))
    check_segments(result, segments)
    scorer = Scorer(example_of(dataset, pair).truth())
    score = scorer.score(result, segments)
    values = score._asdict() | {"segments": json.dumps(segments)}
    save_score(dataset, pair, trial.id, values, " ".join(result.notices))
    return score.accuracy, scorer.score(result).accuracy


def chosen_segments(dataset: Dataset, trial_id: str, pair: Pair) -> list[int] | None:
    sql = "SELECT segments FROM scores WHERE trial = ? AND pair = ? AND segments IS NOT NULL"
    rows = dataset.database.rows(sql, trial_id, pair.id)
    return json.loads(rows[0]["segments"]) if rows else None


def choices_by_name(dataset: Dataset, trial_id: str) -> dict[str, list[list[int] | None]]:
    """Photos in different folders may share a name, so each name has a list, in their order."""
    choices = defaultdict(list)
    for pair in dataset.pairs():
        choices[pair.name].append(chosen_segments(dataset, trial_id, pair))
    return choices


def first_unscored(dataset: Dataset, trial: Trial) -> int:
    """Where to go on from, counting from 0; the start again once every pair is scored."""
    rows = dataset.database.rows(
        """SELECT count(*) FROM pairs WHERE dataset = ?1 AND rowid < (SELECT min(rowid) FROM pairs
            WHERE dataset = ?1 AND id NOT IN (SELECT pair FROM scores WHERE trial = ?2))""",
        *(dataset.id, trial.id),
    )
    return int(rows[0][0])
