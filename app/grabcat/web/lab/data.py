"""What the lab's canvases draw, and its downloads."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from grabcat.imaging.indexed import IndexedFormat
from grabcat.imaging.write import Encoded, encode_for_screen
from grabcat.lab.inputs import LabInput
from grabcat.lab.merges import merges_of
from grabcat.lab.quantize import quantize_input, quantized_file
from grabcat.lab.runs import differences, run_steps
from grabcat.lab.setup import Comparison, Setup, Source
from grabcat.runtime.errors import InputError
from grabcat.web.core.responses import BYTES, PICTURE, download, picture
from grabcat.web.core.templating import templates
from grabcat.web.lab import packets
from grabcat.web.lab.packets import packet_response
from grabcat.web.lab.work import LabDep

api = APIRouter(prefix="/lab", tags=["lab"])

SourceQuery = Annotated[Source, Query()]
SetupQuery = Annotated[Setup, Query()]


@api.get("/data", **BYTES)
async def get_lab_data(lab: LabDep, source: SourceQuery) -> Response:
    """The weighted points, and which of them each pixel belongs to."""

    def pack(lab_input: LabInput) -> bytes:
        return lab_input.derived(("packet",), lambda: packets.data_packet(lab_input.data))

    return packet_response(await lab.quick(source, pack))


@api.get("/original", **PICTURE)
async def get_lab_original(lab: LabDep, source: SourceQuery) -> Response:
    def encode(lab_input: LabInput) -> Encoded:
        photo = lab_input.picture
        return photo.derived(("lab original",), lambda: encode_for_screen(photo.preview))

    return picture(await lab.run(source, encode, full_size=True))


@api.get("/run", **BYTES)
async def get_lab_run(lab: LabDep, setup: SetupQuery) -> Response:
    """Every step of one k-means run. With method=hac, it is numbered to match that tree's cut."""
    packet = await lab.quick(
        setup, lambda lab_input: packets.run_packet(run_steps(lab_input, setup))
    )
    return packet_response(packet)


@api.get("/difference", **BYTES)
async def get_lab_difference(lab: LabDep, setup: Annotated[Comparison, Query()]) -> Response:
    """Which points two runs put in different clusters."""
    if not setup.against:
        raise InputError("against: name the other run, as in random.7.")

    def pack(lab_input: LabInput) -> bytes:
        differs = differences(lab_input, setup, setup.for_run(setup.against))
        return packets.difference_packet(lab_input.data, differs)

    return packet_response(await lab.quick(setup, pack))


@api.get("/merges", **BYTES)
async def get_lab_merges(lab: LabDep, setup: SetupQuery) -> Response:
    """The last merges of hierarchical clustering, and their dendrogram."""

    def pack(lab_input: LabInput) -> bytes:
        merges = merges_of(lab_input, setup.linkage)
        drawing = templates.get_template("lab/dendrogram.html").render(dendrogram=merges.layout)
        return packets.merges_packet(merges, drawing)

    def cached(lab_input: LabInput) -> bytes:
        return lab_input.derived(("merges packet", setup.linkage), lambda: pack(lab_input))

    return packet_response(await lab.quick(setup.model_copy(update={"method": "hac"}), cached))


@api.get("/quantized.{format_name}", **PICTURE)
async def download_quantized(
    lab: LabDep, format_name: IndexedFormat, setup: SetupQuery
) -> Response:
    """The picture at full size, indexed by the final palette of k-means or HAC."""

    def offer(lab_input: LabInput) -> Response:
        indexed = quantize_input(lab_input, setup).picture
        how = f"hac-{setup.linkage}" if setup.method == "hac" else f"seed-{setup.seed}"
        ending = f"{len(indexed.palette)}-colours-{how}.{format_name}"
        return download(quantized_file(lab_input, setup, format_name), lab_input.name, ending)

    return await lab.run(setup, offer, full_size=True)
