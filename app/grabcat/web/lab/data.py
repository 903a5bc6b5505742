"""What the lab's canvases draw, and its downloads."""

from typing import Annotated

from fastapi import APIRouter, Query, Response, UploadFile

from grabcat.imaging.animation import MEMORY, animated_gif
from grabcat.imaging.indexed import IndexedFormat
from grabcat.imaging.write import Encoded, encode_for_screen
from grabcat.lab.inputs import LabInput
from grabcat.lab.quantize import quantize_input, quantized_file
from grabcat.lab.setup import Comparison, Setup, Source
from grabcat.runtime.errors import NotFoundError
from grabcat.web.core.jobs import JobsDep
from grabcat.web.core.responses import BYTES, PICTURE, download, picture
from grabcat.web.lab.packets import PACKETS, packet_of, packet_response
from grabcat.web.lab.work import LabDep

api = APIRouter(prefix="/lab", tags=["lab"])


def original_of(lab_input: LabInput) -> Encoded:
    photo = lab_input.picture
    return photo.derived(("lab original",), lambda: encode_for_screen(photo.preview))


@api.get("/original", **PICTURE)
async def get_lab_original(lab: LabDep, source: Annotated[Source, Query()]) -> Response:
    return picture(await lab.run(source, original_of, full_size=True))


@api.get("/quantized.{format_name}", **PICTURE)
async def download_quantized(
    lab: LabDep, format_name: IndexedFormat, setup: Annotated[Setup, Query()]
) -> Response:
    """The picture at full size, indexed by the palette that the method ends with."""

    def offer(lab_input: LabInput) -> Response:
        indexed = quantize_input(lab_input, setup).picture
        how = {
            "kmeans": f"seed-{setup.seed}",
            "hac": f"hac-{setup.linkage}",
            "gaussian_mixture": f"mixture-seed-{setup.seed}",
            "mean_shift": f"bandwidth-{setup.bandwidth}",
        }
        ending = f"{len(indexed.palette)}-colours-{how[setup.method]}.{format_name}"
        return download(quantized_file(lab_input, setup, format_name), lab_input.name, ending)

    return await lab.run(setup, offer, full_size=True)


@api.get("/{packet}", **BYTES)
async def get_lab_packet(
    lab: LabDep, packet: str, setup: Annotated[Comparison, Query()]
) -> Response:
    """For the page: `data`; the steps of a method, as `run`, `merges`, `mixture` or `climb`; the
    result `beside` it; or the `difference` of two runs."""
    if packet not in PACKETS:
        raise NotFoundError("There is nothing at this address.")
    if packet == "merges":
        setup = setup.model_copy(update={"method": "hac"})
    # Only k-means is quick whatever its settings.
    run = lab.run if packet in ("mixture", "climb", "beside") else lab.quick
    return packet_response(await run(setup, lambda lab_input: packet_of(packet, lab_input, setup)))


@api.post("/animation", **PICTURE)
async def make_animation(
    jobs: JobsDep,
    frames: list[UploadFile],
    milliseconds: Annotated[int, Query(ge=20, le=5000)] = 500,
) -> Response:
    """Join pictures of one size into a GIF. Nothing is stored."""
    files = [frame.file for frame in frames]
    return picture(await jobs.run(lambda: animated_gif(files, milliseconds), MEMORY))
