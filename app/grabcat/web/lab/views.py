"""The lab page, and the fragments under its tabs."""

from statistics import median
from typing import Annotated, get_args

from fastapi import APIRouter, Query, Request, Response
from pydantic import ValidationError

from grabcat.clustering.hac import LINKAGES
from grabcat.clustering.seeding import INITS
from grabcat.imaging.indexed import IndexedFormat
from grabcat.lab import plots, wording
from grabcat.lab.inputs import TITLES, LabInput
from grabcat.lab.k_scan import scan_k
from grabcat.lab.quantize import quantize_input, quantized_file
from grabcat.lab.runs import seed_spread
from grabcat.lab.setup import LAST_STEP, MOST_DRAWN, MOST_K, LabState
from grabcat.runtime.errors import InputError, NotFoundError, describe_errors
from grabcat.store.images import StoredImage, list_images
from grabcat.store.sharing import offered_images
from grabcat.web.core.templating import page
from grabcat.web.lab.work import PHOTO_PREFIX, LabDep

pages = APIRouter(prefix="/lab")

StateQuery = Annotated[LabState, Query()]

_NOT_YOURS = (
    "This link shows a photo that is not in your library. It is someone else's, or it has been "
    "deleted; a link never carries a photo."
)


@pages.get("")
def lab_page(request: Request, lab: LabDep) -> Response:
    try:
        state = LabState.model_validate(dict(request.query_params))
        lab.lab_input(state)
    except ValidationError as error:
        return _unavailable(422, describe_errors(error.errors()), LabState())
    except InputError as error:
        return _unavailable(422, str(error), LabState())
    except NotFoundError as error:
        message = _NOT_YOURS if state.input.startswith(PHOTO_PREFIX) else str(error)
        return _unavailable(404, message, state.model_copy(update={"input": "scene"}))
    photos = {
        "Your photos": _titles(list_images(lab.workspace, "photo")),
        "From your teacher": _titles(offered_images(lab.workspace)),
    }
    return page(
        "lab/page.html",
        state=state,
        defaults=LabState(),
        inputs=TITLES | photos,
        inits=INITS,
        linkages=LINKAGES,
        most_k=MOST_K,
        most_drawn=MOST_DRAWN,
        last_step=LAST_STEP,
    )


@pages.get("/seeds")
async def seeds_fragment(lab: LabDep, state: StateQuery) -> Response:
    spread = await lab.run(state, lambda lab_input: seed_spread(lab_input, state.k))
    return _fragment("seeds", state, spread=spread, median=median)


@pages.get("/k")
async def k_fragment(lab: LabDep, state: StateQuery) -> Response:
    return _fragment("k", state, scan=await lab.run(state, scan_k))


@pages.get("/save")
async def save_fragment(lab: LabDep, state: StateQuery) -> Response:
    def render(lab_input: LabInput) -> Response:
        picture, psnr = quantize_input(lab_input, state)
        files = {name: quantized_file(lab_input, state, name) for name in get_args(IndexedFormat)}
        lengths = {name: len(file.content) for name, file in files.items()}
        facts = {"palette": list(picture.palette), "psnr": psnr, "size": lab_input.picture.size}
        return _fragment("save", state, lengths=lengths, **facts)

    return await lab.run(state, render, full_size=True)


def _titles(images: list[StoredImage]) -> dict[str, str]:
    return {PHOTO_PREFIX + image.id: image.name for image in images}


def _fragment(name: str, state: LabState, **context: object) -> Response:
    return page(f"lab/tabs/{name}.html", state=state, words=wording, plots=plots, **context)


def _unavailable(status: int, message: str, instead: LabState) -> Response:
    return page("lab/unavailable.html", status, message=message, instead=instead)
