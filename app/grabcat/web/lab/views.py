"""The lab page, and the fragments under its tabs."""

from statistics import median
from typing import Annotated, get_args

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import ValidationError

from grabcat.clustering.hac import LINKAGES
from grabcat.clustering.seeding import INITS
from grabcat.imaging.animation import MOST_FRAMES
from grabcat.imaging.indexed import IndexedFormat
from grabcat.lab import plots, wording
from grabcat.lab.inputs import TITLES, LabInput
from grabcat.lab.k_scan import scan_k
from grabcat.lab.quantize import quantize_input, quantized_file
from grabcat.lab.runs import seed_spread
from grabcat.lab.setup import LAB_METHODS, LAST_STEP, MOST_DRAWN, SHOWABLE, LabState, Source
from grabcat.runtime.errors import InputError, NotFoundError, describe_errors
from grabcat.segmentation.wording import option_title
from grabcat.store.images import StoredImage, list_images
from grabcat.store.sharing import offered_images
from grabcat.web.core.templating import page, templates
from grabcat.web.lab.lessons import LessonInfo, all_lessons
from grabcat.web.lab.packets import PACKETS, STEPS
from grabcat.web.lab.work import PHOTO_PREFIX, LabDep

pages = APIRouter(prefix="/lab")

_LIMITS = LabState.model_json_schema()["properties"]
StateQuery = Annotated[LabState, Query()]

_STARTS = {"elbow": "As in the elbow plot", "own": "Your own"}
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
    context = lab_context(state, all_lessons(lab.workspace))
    return page("lab/page.html", **context, inputs=TITLES | photos)


def lab_context(state: LabState, lessons: list[LessonInfo]) -> dict[str, object]:
    config = {
        "state": state.model_dump(),
        "defaults": LabState().model_dump(),
        "lessons": [lesson.model_dump() for lesson in lessons],
        "source": list(Source.model_fields),
        "packets": {name: kind.fields for name, kind in PACKETS.items()},
        "steps": STEPS,
        "titles": {name: option_title(name) for name in (*LAB_METHODS, *INITS, *LINKAGES)}
        | _STARTS,
        "lastStep": LAST_STEP,
        "mostDrawn": MOST_DRAWN,
        "mostFrames": MOST_FRAMES,
    }
    return {
        "config": config,
        "state": state,
        "offline": False,
        "methods": LAB_METHODS,
        "inits": [*INITS, *_STARTS],
        "linkages": LINKAGES,
        "limits": _LIMITS,
        "showable": SHOWABLE,
    }


def _seeds_tab(lab_input: LabInput, state: LabState, linked: bool = True) -> str:
    spread = seed_spread(lab_input, state.k)
    return _fragment("seeds", state, spread=spread, median=median, links=state if linked else None)


def _k_tab(lab_input: LabInput, state: LabState, linked: bool = True) -> str:
    return _fragment("k", state, scan=scan_k(lab_input), links=state if linked else None)


TAB_FRAGMENTS = {"seeds": _seeds_tab, "k": _k_tab}


@pages.get("/seeds")
async def seeds_fragment(lab: LabDep, state: StateQuery) -> Response:
    return HTMLResponse(await lab.run(state, lambda lab_input: _seeds_tab(lab_input, state)))


@pages.get("/k")
async def k_fragment(lab: LabDep, state: StateQuery) -> Response:
    return HTMLResponse(await lab.run(state, lambda lab_input: _k_tab(lab_input, state)))


@pages.get("/save")
async def save_fragment(lab: LabDep, state: StateQuery) -> Response:
    def render(lab_input: LabInput) -> Response:
        picture, psnr = quantize_input(lab_input, state)
        files = {name: quantized_file(lab_input, state, name) for name in get_args(IndexedFormat)}
        lengths = {name: len(file.content) for name, file in files.items()}
        facts = {"palette": list(picture.palette), "psnr": psnr, "size": lab_input.picture.size}
        return HTMLResponse(_fragment("save", state, lengths=lengths, **facts))

    return await lab.run(state, render, full_size=True)


def _titles(images: list[StoredImage]) -> dict[str, str]:
    return {PHOTO_PREFIX + image.id: image.name for image in images}


def _fragment(name: str, state: LabState, **context: object) -> str:
    template = templates.get_template(f"lab/tabs/{name}.html")
    return template.render(state=state, words=wording, plots=plots, **context)


def _unavailable(status: int, message: str, instead: LabState) -> Response:
    return page("lab/unavailable.html", status, message=message, instead=instead)
