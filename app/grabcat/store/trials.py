"""Trials. A trial is one way of scoring a dataset, such as one set of settings with one seed."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from grabcat.runtime.errors import InputError, NotFoundError, TooLargeError
from grabcat.scoring.datasets.pair import Pair
from grabcat.scoring.table import Imported
from grabcat.segmentation.provenance import Plugin, Provenance
from grabcat.segmentation.settings import Canonical, Settings, canonical
from grabcat.store.database import new_id
from grabcat.store.datasets import Dataset
from grabcat.store.files import delete_files
from grabcat.store.folder import Store, Workspace
from grabcat.store.plugins import keep_plugins

TrialKind = Literal["auto", "manual", "clicks", "imported"]

MOST_TRIALS = 1000
_SCORED = "SELECT 1 FROM scores WHERE trial = trials.id AND pair = pairs.id"


@dataclass(frozen=True)
class Trial:
    id: str
    kind: TrialKind
    saved_settings: dict[str, Any]  # empty for smart clicks; an Imported for label maps
    provenance: Provenance  # the code version that made all its scores
    active: bool
    done: int  # pairs scored or failed

    @cached_property
    def _parsed(self) -> tuple[Settings | None, str]:
        try:
            has_none = self.kind in ("clicks", "imported")
            return None if has_none else Settings.parse(self.saved_settings), ""
        except InputError as error:
            return None, f"{error} Start GrabCat with the plugin that adds it."

    @property
    def settings(self) -> Settings | None:
        """None for smart clicks and label maps, or if there is a `problem`."""
        return self._parsed[0]

    @property
    def problem(self) -> str:
        return self._parsed[1]

    @property
    def imported(self) -> Imported | None:
        return Imported(**self.saved_settings) if self.kind == "imported" else None

    @property
    def plugins(self) -> list[Plugin]:
        return self.settings.plugins if self.settings else []

    @property
    def outdated(self) -> bool:
        return not (self.problem or self.imported) and self.provenance != Provenance.now(
            self.plugins
        )

    def canonical(self, *ignored: str) -> Canonical:
        has_settings = self.kind in ("auto", "manual")
        return canonical(self.saved_settings, *ignored) if has_settings else frozenset()


def list_trials(dataset: Dataset) -> list[Trial]:
    rows = dataset.database.rows(
        """SELECT id, kind, settings, provenance, active,
            (SELECT count(*) FROM scores WHERE trial = id)
        FROM trials WHERE dataset = ? ORDER BY rowid""",
        dataset.id,
    )
    return [
        Trial(
            key,
            kind,
            json.loads(settings),
            Provenance.model_validate_json(made_by),
            bool(active),
            done,
        )
        for key, kind, settings, made_by, active, done in rows
    ]


def find_trial(dataset: Dataset, trial_id: str) -> Trial:
    for trial in list_trials(dataset):
        if trial.id == trial_id:
            return trial
    raise NotFoundError("That row is no longer in the table.")


def add_trials(dataset: Dataset, kind: TrialKind, sweep: Sequence[Settings | None]) -> list[str]:
    """Add a trial for each of the settings, or reuse an existing one, and return their ids.

    An outdated manual trial is not reused, because a sweep cannot redo the user's choices.
    """
    database, ids = dataset.database, []
    with database.transaction():
        trials = list_trials(dataset)
        alike = (
            one for one in trials if one.kind == kind and not (kind == "manual" and one.outdated)
        )
        known = {trial.canonical(): trial.id for trial in alike}
        for settings in sweep:
            if (same := settings.canonical() if settings else frozenset()) not in known:
                known[same] = new_id()
                provenance = keep_plugins(database, settings.plugins if settings else [])
                database.write(
                    "INSERT INTO trials VALUES (?, ?, ?, ?, 0, ?)",
                    *(
                        known[same],
                        dataset.id,
                        kind,
                        settings.model_dump_json() if settings else "{}",
                    ),
                    provenance.model_dump_json(),
                )
            ids.append(known[same])
        check_trial_count(dataset)
    return ids


def check_trial_count(dataset: Dataset) -> None:
    if (
        dataset.database.value("SELECT count(*) FROM trials WHERE dataset = ?", dataset.id)
        > MOST_TRIALS
    ):
        raise TooLargeError(
            f"A dataset's table holds {MOST_TRIALS:,} combinations. Remove some rows first."
        )


def activate(dataset: Dataset, trials: Iterable[Trial]) -> None:
    """Mark the trials for the sweep to score.

    An outdated trial loses its scores first, so that it never mixes two code versions.
    """
    database = dataset.database
    with database.transaction():
        for trial in trials:
            if trial.outdated:
                provenance = keep_plugins(database, trial.plugins).model_dump_json()
                database.write(
                    "UPDATE trials SET provenance = ? WHERE id = ?", provenance, trial.id
                )
                database.write("DELETE FROM scores WHERE trial = ?", trial.id)
            database.write("UPDATE trials SET active = 1 WHERE id = ?", trial.id)


def deactivate(dataset: Dataset) -> None:
    """Stop the dataset's sweep. This must work on a full disk, since deleting starts with it."""
    sql = "UPDATE trials SET active = 0 WHERE dataset = ? AND active"
    dataset.workspace.store.even_if_full(lambda: dataset.database.write(sql, dataset.id))


def sweeping_workspaces(store: Store) -> list[Workspace]:
    sql = (
        "SELECT DISTINCT workspace FROM trials JOIN datasets ON datasets.id = dataset WHERE active"
    )
    return [Workspace(store, workspace_id) for (workspace_id,) in store.database.rows(sql)]


def retire_finished(dataset: Dataset) -> None:
    dataset.database.write(
        f"""UPDATE trials SET active = 0 WHERE dataset = ? AND active AND NOT EXISTS
        (SELECT 1 FROM pairs WHERE pairs.dataset = trials.dataset AND NOT EXISTS ({_SCORED}))""",
        dataset.id,
    )


def remove_trials(dataset: Dataset, trial_ids: Sequence[str]) -> None:
    chosen = "FROM trials WHERE dataset = ? AND id IN (SELECT value FROM json_each(?))"
    values = dataset.id, json.dumps(trial_ids)
    delete_files(
        dataset.workspace,
        f"SELECT id FROM label_maps WHERE trial IN (SELECT id {chosen})",
        *values,
        then=lambda: dataset.database.write(f"DELETE {chosen}", *values),
    )


def unscored(dataset: Dataset) -> Iterator[tuple[Pair, list[str]]]:
    """Yield each pair that lacks scores, with the ids of the active trials that need it.

    The database is queried for each pair, so the answer is always current.
    """
    sql = f"""SELECT pairs.rowid AS place, pairs.*, (SELECT json_group_array(id) FROM trials
            WHERE trials.dataset = pairs.dataset AND active AND NOT EXISTS ({_SCORED})) AS lacking
        FROM pairs WHERE dataset = ? AND pairs.rowid > ? ORDER BY pairs.rowid LIMIT 1"""
    place = 0
    while rows := dataset.database.rows(sql, dataset.id, place):
        place = rows[0]["place"]
        if lacking := json.loads(rows[0]["lacking"]):
            yield dataset.pair_of(rows[0]), lacking
