"""What the lab's canvases draw, and its downloads."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from grabcat.imaging.indexed import IndexedFormat
from grabcat.imaging.pixels import on_white
from grabcat.imaging.write import Encoded, encode_for_screen
from grabcat.lab.inputs import Subject
from grabcat.lab.merges import merges_of
from grabcat.lab.quantize import quantize_subject, quantized_file
from grabcat.lab.runs import differences, run_steps
from grabcat.lab.setup import Comparison, Setup, Source
from grabcat.runtime.errors import InputError
from grabcat.web.lab import packets
from grabcat.web.lab.packets import packet_response
from grabcat.web.lab.work import Lab
from grabcat.web.responses import BYTES, PICTURE, download, picture
from grabcat.web.templating import templates

router = APIRouter(prefix="/lab", tags=["lab"])

SourceQuery = Annotated[Source, Query()]
SetupQuery = Annotated[Setup, Query()]


@router.get("/data", **BYTES)
async def get_lab_data(lab: Lab, source: SourceQuery) -> Response:
    """The weighted points, and which of them each pixel belongs to."""

    def pack(subject: Subject) -> bytes:
        return subject.derived(("packet",), lambda: packets.data_packet(subject.data))

    return packet_response(await lab.quick(source, pack))


@router.get("/original", **PICTURE)
async def get_lab_original(lab: Lab, source: SourceQuery) -> Response:
    def encode(subject: Subject) -> Encoded:
        photo = subject.picture
        return photo.derived(("lab original",), lambda: encode_for_screen(on_white(photo.preview)))

    return picture(await lab.heavy(source, encode, full_size=True))


@router.get("/run", **BYTES)
async def get_lab_run(lab: Lab, setup: SetupQuery) -> Response:
    """Every step of one k-means run. With method=hac, it is numbered to match that tree's cut."""
    packet = await lab.quick(setup, lambda subject: packets.run_packet(run_steps(subject, setup)))
    return packet_response(packet)


@router.get("/difference", **BYTES)
async def get_lab_difference(lab: Lab, setup: Annotated[Comparison, Query()]) -> Response:
    """Which points two runs put in different clusters."""
    if not setup.against:
        raise InputError("against: name the other run, as in random.7.")

    def pack(subject: Subject) -> bytes:
        differs = differences(subject, setup, setup.for_run(setup.against))
        return packets.difference_packet(subject.data, differs)

    return packet_response(await lab.quick(setup, pack))


@router.get("/merges", **BYTES)
async def get_lab_merges(lab: Lab, setup: SetupQuery) -> Response:
    """The last merges of hierarchical clustering, and their dendrogram."""

    def pack(subject: Subject) -> bytes:
        merges = merges_of(subject, setup.linkage)
        drawing = templates.get_template("lab/dendrogram.html").render(dendrogram=merges.layout)
        return packets.merges_packet(merges, drawing)

    def cached(subject: Subject) -> bytes:
        return subject.derived(("merges packet", setup.linkage), lambda: pack(subject))

    return packet_response(await lab.quick(setup.model_copy(update={"method": "hac"}), cached))


@router.get("/quantized.{format_name}", **PICTURE)
async def download_quantized(lab: Lab, format_name: IndexedFormat, setup: SetupQuery) -> Response:
    """The picture at full size, indexed by the run's final palette."""

    def offer(subject: Subject) -> Response:
        indexed = quantize_subject(subject, setup).picture
        ending = f"{len(indexed.palette)}-colours.{format_name}"
        return download(quantized_file(subject, setup, format_name), subject.name, ending)

    return await lab.heavy(setup, offer, full_size=True)
