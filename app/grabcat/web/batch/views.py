"""The page with a batch's grid."""

from fastapi import APIRouter, Response

from grabcat.web.batch.batches import BatchDep, ItemsDep
from grabcat.web.core.model_status import ModelStatusDep
from grabcat.web.core.templating import page
from grabcat.web.library.views import background_choices

pages = APIRouter(prefix="/batch/{batch_id}")


@pages.get("")
def batch_page(batch: BatchDep, items: ItemsDep, model: ModelStatusDep) -> Response:
    choices = background_choices(batch.workspace, batch.background)
    return page("batch/page.html", batch=batch, items=items, model=model, **choices)


@pages.get("/grid")
def grid(batch: BatchDep, items: ItemsDep) -> Response:
    return page("batch/grid.html", batch=batch, items=items)
