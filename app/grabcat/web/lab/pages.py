"""The lab page, and the fragments under its tabs."""

from statistics import median
from typing import Annotated, get_args
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from pydantic import ValidationError

from grabcat.clustering.hac import LINKAGES
from grabcat.clustering.seeding import INITS
from grabcat.imaging.indexed import IndexedFormat
from grabcat.lab import wording
from grabcat.lab.inputs import TITLES, Subject
from grabcat.lab.k_scan import scan_k
from grabcat.lab.quantize import quantize_subject, quantized_file
from grabcat.lab.runs import SEEDS, seed_spread
from grabcat.lab.setup import LAST_STEP, MOST_DRAWN, MOST_K, LabState
from grabcat.runtime.errors import InputError, NotFoundError
from grabcat.runtime.validation import describe_errors
from grabcat.store.images import StoredImage, list_images
from grabcat.store.sharing import offered_images
from grabcat.web.lab.work import PHOTO_PREFIX, Lab
from grabcat.web.templating import page

router = APIRouter(prefix="/lab")

StateQuery = Annotated[LabState, Query()]

_NOT_YOURS = (
    "This link shows a photo that is not in your library. It is someone else's, or it has been "
    "deleted; a link never carries a photo."
)


@router.get("")
def lab_page(request: Request, lab: Lab) -> Response:
    try:
        state = LabState.model_validate(dict(request.query_params))
        lab.subject(state)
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


@router.get("/seeds")
async def seeds_fragment(lab: Lab, state: StateQuery) -> Response:
    spread = await lab.heavy(state, lambda subject: seed_spread(subject, state.k))
    return _fragment("seeds", state, spread=spread, seeds=SEEDS, median=median)


@router.get("/k")
async def k_fragment(lab: Lab, state: StateQuery) -> Response:
    return _fragment("k", state, scan=await lab.heavy(state, scan_k))


@router.get("/save")
async def save_fragment(lab: Lab, state: StateQuery) -> Response:
    def render(subject: Subject) -> Response:
        picture, psnr = quantize_subject(subject, state)
        files = {name: quantized_file(subject, state, name) for name in get_args(IndexedFormat)}
        lengths = {name: len(file.content) for name, file in files.items()}
        query = urlencode(state.model_dump(exclude_defaults=True))
        facts = {"palette": list(picture.palette), "psnr": psnr, "size": subject.picture.size}
        return _fragment("save", state, lengths=lengths, query=query, **facts)

    return await lab.heavy(state, render, full_size=True)


def _titles(images: list[StoredImage]) -> dict[str, str]:
    return {PHOTO_PREFIX + image.id: image.name for image in images}


def _fragment(name: str, state: LabState, **context: object) -> Response:
    return page(f"lab/tabs/{name}.html", state=state, words=wording, last_step=LAST_STEP, **context)


def _unavailable(status: int, message: str, instead: LabState) -> Response:
    return page("lab/unavailable.html", status, message=message, instead=instead)
