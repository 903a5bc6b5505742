"""Compositions: cut-outs from several photos as layers on one background."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Body, Depends, Query, Response
from pydantic import BaseModel

from grabcat.cutout.composite import backdrop
from grabcat.cutout.scene import Placement
from grabcat.imaging.photo import SCREEN_SIDE
from grabcat.imaging.write import encode, encode_for_screen
from grabcat.store import composing
from grabcat.store.backgrounds import Background
from grabcat.store.compositions import (
    Composition,
    StoredLayer,
    get_composition,
    list_compositions,
)
from grabcat.store.images import get_image
from grabcat.web.api.exports import ExportOptions
from grabcat.web.dependencies import Own
from grabcat.web.jobs import COMPOSITING_MEMORY, JobRunner, Jobs, memory_for
from grabcat.web.responses import PICTURE, picture

router = APIRouter(prefix="/compositions", tags=["compositions"])

ImageId = Annotated[str, Body(embed=True, pattern="^[0-9a-f]+$")]


def _composition(workspace: Own, composition_id: str) -> Composition:
    return get_composition(workspace, composition_id)


OwnComposition = Annotated[Composition, Depends(_composition)]


class CompositionInfo(BaseModel):
    id: str
    name: str
    revision: int
    width: int
    height: int
    background: str
    layers: list[StoredLayer]

    @classmethod
    def of(cls, composition: Composition) -> "CompositionInfo":
        width, height = composition.full_size
        own = {
            name: getattr(composition, name)
            for name in cls.model_fields.keys() - {"width", "height"}
        }
        return cls(width=width, height=height, **own)


async def _change(
    composition: Composition, jobs: JobRunner, change: Callable[[], None], memory: int = 0
) -> CompositionInfo:
    def work() -> CompositionInfo:
        change()
        return CompositionInfo.of(get_composition(composition.workspace, composition.id))

    return await jobs.edit(work, memory)


def _drawing_memory(composition: Composition) -> int:
    layers = sum(layer.width * layer.height for layer in composition.layers)
    return 12 * (composition.full_size.pixels + layers)


@router.post("")
async def create_composition(workspace: Own, jobs: Jobs, image: ImageId) -> CompositionInfo:
    """Begin from a photo's selection, background and finish."""
    source = await jobs.quick(lambda: get_image(workspace, image))
    memory = memory_for(source.photo, full_size=True) + COMPOSITING_MEMORY
    return CompositionInfo.of(await jobs.edit(lambda: composing.compose(source), memory))


@router.get("")
def get_compositions(workspace: Own) -> list[CompositionInfo]:
    return [CompositionInfo.of(composition) for composition in list_compositions(workspace)]


@router.get("/{composition_id}")
async def read_composition(composition: OwnComposition) -> CompositionInfo:
    return CompositionInfo.of(composition)


@router.delete("/{composition_id}", status_code=204)
def delete_composition(composition: OwnComposition) -> None:
    composition.delete()


@router.post("/{composition_id}/layers")
async def add_layer(composition: OwnComposition, jobs: Jobs, image: ImageId) -> CompositionInfo:
    """Put a photo's selection in front; if it has none, its guessed subject."""
    source = await jobs.quick(lambda: get_image(composition.workspace, image))
    memory = memory_for(source.photo, full_size=True)
    return await _change(
        composition, jobs, lambda: composing.add_layer(composition, source), memory
    )


@router.put("/{composition_id}/layers")
async def arrange_layers(
    composition: OwnComposition,
    jobs: Jobs,
    placements: dict[str, Placement],
    revision: int | None = None,
) -> CompositionInfo:
    """Each layer's placement by its id, from back to front."""
    return await _change(
        composition, jobs, lambda: composing.arrange(composition, placements, revision)
    )


@router.delete("/{composition_id}/layers/{layer_id}")
async def delete_layer(composition: OwnComposition, jobs: Jobs, layer_id: str) -> CompositionInfo:
    return await _change(composition, jobs, lambda: composing.remove_layer(composition, layer_id))


@router.post("/{composition_id}/layers/{layer_id}/restore")
async def restore_layer(
    composition: OwnComposition, jobs: Jobs, layer_id: str, revision: int | None = None
) -> CompositionInfo:
    """Put a recently deleted layer back, in front and under a new id."""
    return await _change(
        composition, jobs, lambda: composing.restore_layer(composition, layer_id, revision)
    )


@router.get("/{composition_id}/layers/{layer_id}", **PICTURE)
async def get_layer_picture(
    composition: OwnComposition,
    jobs: Jobs,
    layer_id: str,
    shadow: bool = False,
    match: bool = False,
) -> Response:
    """For the page: the layer at a screen's size."""
    stored = composition.find_layer(layer_id)

    def work() -> Response:
        placement = stored.placement.model_copy(update={"shadow": shadow, "match": match})
        layer = replace(composition.drawable(stored, screen=True), placement=placement)
        return picture(encode(layer.dressed(composition.backdrop(screen=True))))

    return await jobs.heavy(work, _drawing_memory(composition))


@router.put("/{composition_id}/background")
async def set_composition_background(
    composition: OwnComposition, jobs: Jobs, background: Annotated[Background, Body(embed=True)]
) -> CompositionInfo:
    def change() -> None:
        composing.set_background(composition, background)

    return await _change(composition, jobs, change, COMPOSITING_MEMORY)


@router.get("/{composition_id}/background", **PICTURE)
async def get_background_picture(composition: OwnComposition, jobs: Jobs) -> Response:
    """For the page: the empty canvas at a screen's size."""

    def work() -> Response:
        canvas = backdrop(composition.backdrop(screen=True), composition.frame.within(SCREEN_SIDE))
        return picture(encode_for_screen(canvas))

    return await jobs.heavy(work, _drawing_memory(composition))


@router.get("/{composition_id}/export", **PICTURE)
async def export_composition(
    composition: OwnComposition, jobs: Jobs, options: Annotated[ExportOptions, Query()]
) -> Response:
    def work() -> Response:
        side = min(options.side or SCREEN_SIDE, SCREEN_SIDE) if options.screen else options.side
        drawn = composition.scene(options.screen).draw(side, options.crop)
        return options.respond(drawn, f"{composition.name}.png", "composition")

    return await jobs.heavy(work, _drawing_memory(composition))
