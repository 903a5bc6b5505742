"""What every evaluate page has: the choice of dataset, and the tabs."""

from collections.abc import Callable
from contextvars import copy_context
from functools import partial

from fastapi import Response

from grabcat.evaluation.datasets import sources
from grabcat.evaluation.datasets.pairing import PICTURE_SUFFIXES
from grabcat.store.datasets import Dataset, list_datasets
from grabcat.web.jobs import JobRunner
from grabcat.web.templating import page

_LIMITS = {
    "mostBytes": sources.MOST_ZIP_BYTES,
    "mostFiles": sources.MOST_FILES,
    "tooLarge": sources.TOO_LARGE,
    "tooMany": sources.TOO_MANY,
    "suffixes": PICTURE_SUFFIXES,
}


async def queued_page(jobs: JobRunner, draw: Callable[[], Response]) -> Response:
    """Summing a large dataset's scores is real work. The masthead needs the request's context."""
    return await jobs.heavy(partial(copy_context().run, draw), memory=0)


def dataset_page(name: str, dataset: Dataset, **context: object) -> Response:
    return page(
        f"evaluate/{name}.html",
        dataset=dataset,
        datasets=list_datasets(dataset.workspace),
        home=f"/evaluate/{dataset.id}",
        api=f"/api/datasets/{dataset.id}",
        limits=_LIMITS,
        **context,
    )
