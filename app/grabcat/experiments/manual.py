"""Manual mode: the user chooses the foreground segments, instead of the true mask."""

import json
from collections import defaultdict

from grabcat.runtime.errors import GrabCatError, InputError, NotFoundError
from grabcat.scoring.datasets.pair import Pair
from grabcat.scoring.scorer import Scorer, check_scorable
from grabcat.segmentation.pipeline import segment_photo
from grabcat.segmentation.settings import PRESETS, Settings
from grabcat.segmentation.views import check_segments
from grabcat.store.datasets import Dataset
from grabcat.store.scores import chosen_segments, save_score
from grabcat.store.trials import Trial, add_trials, find_trial
from grabcat.studio.library import Library


def settings_by_hand(trial: Trial) -> Settings:
    if trial.kind != "manual":
        raise NotFoundError("That row's segments are not chosen by hand.")
    if trial.outdated:
        raise InputError(
            "This row is outdated: its plugin or GrabCat may now find other segments. Its scores "
            "stay. To choose again, start a new row under By hand."
        )
    return Settings.parse(trial.saved_settings)


def begin_by_hand(dataset: Dataset, source: str) -> str:
    """Start a manual trial and return its id.

    `source` is a preset's name, or the id of a trial whose settings are used.
    """
    dataset.check_ready()
    if source not in PRESETS and find_trial(dataset, source).imported:
        raise InputError("Segments cannot be chosen by hand from label maps. Choose another row.")
    fields = {"preset": source} if source in PRESETS else find_trial(dataset, source).saved_settings
    return add_trials(dataset, "manual", [Settings.parse(fields)])[0]


def check_by_hand(library: Library, dataset: Dataset, trial: Trial, pair: Pair) -> str:
    """Return why the pair cannot be scored, or "" if it can.

    A pair that cannot be scored is saved as failed, so that the row can still finish.
    """
    try:
        check_scorable(pair.truth())
        _ = library.photo(pair).pixels
    except GrabCatError as error:
        save_score(dataset, pair, trial.id, None, str(error))
        return str(error)
    return ""


def score_by_hand(
    library: Library, dataset: Dataset, trial: Trial, pair: Pair, segments: list[int]
) -> tuple[float, float]:
    """Score and save the choice. Return its accuracy and the best possible accuracy."""
    result = segment_photo(library.photo(pair), settings_by_hand(trial))
    check_segments(result, segments)
    scorer = Scorer(pair.truth())
    score = scorer.score(result, segments)
    values = score._asdict() | {"segments": json.dumps(segments)}
    save_score(dataset, pair, trial.id, values, " ".join(result.notices))
    return score.accuracy, scorer.score(result).accuracy


def choices_by_name(dataset: Dataset, trial_id: str) -> dict[str, list[list[int] | None]]:
    """The segments chosen for each photo, by name.

    Photos in different folders may share a name, so each name has a list of choices in the
    dataset's order.
    """
    choices = defaultdict(list)
    for pair in dataset.pairs():
        choices[pair.name].append(chosen_segments(dataset, trial_id, pair))
    return choices
