"""Which dataset a write-up is about, and how its figures and rows are numbered now."""

from grabcat.experiments.results import Results
from grabcat.store.datasets import Dataset, list_datasets
from grabcat.store.figures import Figure, list_answers, list_figures, save_citations
from grabcat.store.folder import Workspace
from grabcat.store.preferences import preference
from grabcat.store.trials import list_trials
from grabcat.writeup.citations import Numbering, with_loose_ends_tied


def writeup_dataset(workspace: Workspace, of_photo: Dataset | None = None) -> Dataset | None:
    """Choose the dataset that the write-up is about.

    Datasets with scores come first. Among them, prefer the one with the current photo, then the one
    last written about, then the one with most rows.
    """
    remembered = preference(workspace, "writeup_dataset")

    def claim(dataset: Dataset) -> tuple[bool, bool, bool, int]:
        rows = sum(trial.done > 0 for trial in list_trials(dataset))
        holds_photo = of_photo is not None and dataset.id == of_photo.id
        # Saving a true mask adds any photo to the drawn dataset, so that tells nothing about the
        # report.
        return rows > 0, holds_photo and dataset.origin != "drawn", dataset.id == remembered, rows

    return max(list_datasets(workspace), key=claim, default=None)


def numbering_of(workspace: Workspace) -> Numbering:
    dataset = writeup_dataset(workspace)
    return numbering_in(list_figures(workspace), Results(dataset) if dataset else None)


def numbering_in(figures: list[Figure], results: Results | None) -> Numbering:
    return Numbering(
        dataset=results.dataset.id if results else "",
        figure=[figure.id for figure in figures],
        row=[row.first.id for row in results.rows] if results else [],
    )


def tie_loose_citations(workspace: Workspace, numbering: Numbering) -> None:
    notes = {figure.id: figure.note for figure in list_figures(workspace)}
    for key, saved in (notes | list_answers(workspace)).items():
        if (tied := with_loose_ends_tied(saved, numbering)) != saved:
            save_citations(workspace, key, tied)
