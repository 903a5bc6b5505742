"""The pictures that come with GrabCat."""

from fastapi import APIRouter, Response

from grabcat.imaging.samples import find_sample
from grabcat.imaging.write import encode_thumbnail
from grabcat.web.dependencies import Shared
from grabcat.web.jobs import Jobs
from grabcat.web.responses import PICTURE, picture

router = APIRouter(prefix="/samples", tags=["images"])


@router.get("/{name}/thumbnail", **PICTURE)
async def get_sample_thumbnail(name: str, services: Shared, jobs: Jobs) -> Response:
    sample = find_sample(name)
    photo = sample.photo(services.store.cache)
    thumbnail = await jobs.quick(
        lambda: photo.derived(("thumbnail",), lambda: encode_thumbnail(sample.small()))
    )
    response = picture(thumbnail)
    response.headers["Cache-Control"] = "private, max-age=3600"
    return response
