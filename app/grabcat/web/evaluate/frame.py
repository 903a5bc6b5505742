"""What every evaluate page has: the choice of dataset, and the tabs."""

from fastapi import Response

from grabcat.evaluation.datasets import sources
from grabcat.imaging.read import image_suffixes
from grabcat.store.datasets import Dataset, list_datasets
from grabcat.web.templating import page

_LIMITS = {
    "mostBytes": sources.MOST_ZIP_BYTES,
    "mostFiles": sources.MOST_FILES,
    "tooLarge": sources.TOO_LARGE,
    "tooMany": sources.TOO_MANY,
}


def dataset_page(name: str, dataset: Dataset, **context: object) -> Response:
    return page(
        f"evaluate/{name}.html",
        dataset=dataset,
        datasets=list_datasets(dataset.workspace),
        home=f"/evaluate/{dataset.id}",
        api=f"/api/datasets/{dataset.id}",
        limits=_LIMITS | {"suffixes": sorted(image_suffixes())},
        **context,
    )
