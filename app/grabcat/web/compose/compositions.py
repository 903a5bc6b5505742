"""Beginning, changing and exporting compositions."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Body, Depends, Query, Response
from pydantic import BaseModel, Field

from grabcat.compose.background import BackgroundField
from grabcat.compose.canvas import CanvasText
from grabcat.compose.composite import backdrop
from grabcat.compose.scene import Placement
from grabcat.imaging.photo import SCREEN_SIDE
from grabcat.imaging.write import encode, encode_for_screen
from grabcat.store.compositions import Composition, StoredLayer, get_composition, list_compositions
from grabcat.store.images import get_image
from grabcat.store.revisions import Precondition
from grabcat.studio import composing
from grabcat.studio.exports import memory_to_export
from grabcat.web.core.dependencies import CompositionDep, LibraryDep, PreconditionDep, WorkspaceDep
from grabcat.web.core.jobs import JobsDep, Memory
from grabcat.web.core.responses import PICTURE, picture
from grabcat.web.library.images import NewName
from grabcat.web.studio.finishing import ExportOptions

api = APIRouter(prefix="/compositions", tags=["compositions"])

ImageId = Annotated[str, Body(embed=True, pattern="^[0-9a-f]+$")]


class CompositionInfo(BaseModel):
    id: str
    name: str
    revision: int
    can_undo: bool
    can_redo: bool
    width: int
    height: int
    canvas: str | None
    round: bool
    background: BackgroundField
    background_file: str | None = Field(description="Changes whenever a background picture does.")
    layers: list[StoredLayer]

    @classmethod
    def of(cls, composition: Composition) -> "CompositionInfo":
        return cls(
            id=composition.id,
            name=composition.name,
            revision=composition.position.revision,
            can_undo=composition.can_undo,
            can_redo=composition.can_redo,
            canvas=composition.arrangement.canvas,
            round=composition.arrangement.round,
            background=composition.arrangement.background,
            background_file=composition.arrangement.background_file,
            layers=composition.layers,
            **composition.full_size._asdict(),
        )


@dataclass
class _Editor:
    """What each route that changes a composition needs."""

    composition: CompositionDep
    jobs: JobsDep
    precondition: PreconditionDep

    async def apply(
        self, change: Callable[[Precondition], None], memory: Memory = 0
    ) -> CompositionInfo:
        def work() -> CompositionInfo:
            database = self.composition.workspace.database
            self.precondition.once(database, lambda: change(self.precondition), lambda _: None)
            self.composition.delete_unused()
            return CompositionInfo.of(self.composition.reloaded())

        return await self.jobs.edit(work, memory)


EditorDep = Annotated[_Editor, Depends()]


@api.post("")
async def create_composition(
    library: LibraryDep, jobs: JobsDep, precondition: PreconditionDep, image: ImageId
) -> CompositionInfo:
    """Start from a photo's selection, background and finish. `revision` is the selection's."""
    workspace = library.workspace
    source = await jobs.quick(lambda: get_image(workspace, image))

    def work() -> CompositionInfo:
        begin = partial(composing.begin_composition, library, source, precondition)
        return CompositionInfo.of(
            get_composition(workspace, precondition.once(workspace.database, begin, str))
        )

    return await jobs.edit(work, lambda: memory_to_export(library, source, "composite"))


@api.get("")
def get_compositions(workspace: WorkspaceDep) -> list[CompositionInfo]:
    return [CompositionInfo.of(composition) for composition in list_compositions(workspace)]


@api.get("/{composition_id}")
async def read_composition(composition: CompositionDep) -> CompositionInfo:
    return CompositionInfo.of(composition)


@api.delete("/{composition_id}", status_code=204)
def delete_composition(composition: CompositionDep) -> None:
    composition.delete()


@api.put("/{composition_id}/name", status_code=204)
def rename_composition(composition: CompositionDep, name: NewName) -> None:
    composition.rename(name)


@api.put("/{composition_id}/canvas")
async def set_canvas(
    editor: EditorDep,
    canvas: Annotated[
        CanvasText | None, Body(description="With null, the canvas has the background's shape.")
    ] = None,
    is_round: Annotated[bool, Body(alias="round")] = False,
) -> CompositionInfo:
    return await editor.apply(partial(composing.set_canvas, editor.composition, canvas, is_round))


@api.post("/{composition_id}/undo")
async def undo(editor: EditorDep) -> CompositionInfo:
    return await editor.apply(partial(editor.composition.move, -1))


@api.post("/{composition_id}/redo")
async def redo(editor: EditorDep) -> CompositionInfo:
    return await editor.apply(partial(editor.composition.move, 1))


@api.post("/{composition_id}/layers")
async def add_layer(library: LibraryDep, editor: EditorDep, image: ImageId) -> CompositionInfo:
    """Add a photo's selection as the front layer. With no selection, the subject is guessed."""
    source = await editor.jobs.quick(lambda: get_image(library.workspace, image))
    change = partial(composing.add_layer, library, editor.composition, source)
    return await editor.apply(change, memory_to_export(library, source, "cutout"))


@api.put("/{composition_id}/layers")
async def arrange_layers(editor: EditorDep, placements: dict[str, Placement]) -> CompositionInfo:
    """Set each layer's placement, by id. The order of the ids is back to front."""
    return await editor.apply(partial(composing.arrange, editor.composition, placements))


@api.delete("/{composition_id}/layers/{layer_id}")
async def delete_layer(editor: EditorDep, layer_id: str) -> CompositionInfo:
    return await editor.apply(partial(composing.remove_layer, editor.composition, layer_id))


@api.post("/{composition_id}/layers/{layer_id}/restore")
async def restore_layer(editor: EditorDep, layer_id: str) -> CompositionInfo:
    """Put a deleted layer back, in front."""
    return await editor.apply(partial(composing.restore_layer, editor.composition, layer_id))


@api.put("/{composition_id}/background")
async def set_composition_background(
    library: LibraryDep, editor: EditorDep, background: Annotated[BackgroundField, Body(embed=True)]
) -> CompositionInfo:
    return await editor.apply(
        partial(composing.set_background, library, editor.composition, background),
        lambda: composing.memory_to_set_background(library, editor.composition, background),
    )


@api.get("/{composition_id}/layers/{layer_id}", **PICTURE)
async def get_layer_picture(
    library: LibraryDep,
    composition: CompositionDep,
    jobs: JobsDep,
    layer_id: str,
    shadow: bool = False,
    match: bool = False,
) -> Response:
    """For the page: the layer at a screen's size."""
    stored = composition.find_layer(layer_id)

    def work() -> Response:
        placement = stored.placement.model_copy(update={"shadow": shadow, "match": match})
        layer = replace(composing.drawable_layer(library, stored, screen=True), placement=placement)
        return picture(
            encode(
                layer.with_effects(composing.drawable_background(library, composition, screen=True))
            )
        )

    return await jobs.run(work, composing.memory_to_draw(library, composition, screen=True))


@api.get("/{composition_id}/background", **PICTURE)
async def get_background_picture(
    library: LibraryDep, composition: CompositionDep, jobs: JobsDep, copy: str | None = None
) -> Response:
    """For the page: the empty canvas at screen size, or the stored background `copy`."""
    if copy:
        composition = composition.on_background(copy)

    def work() -> Response:
        background = composing.drawable_background(library, composition, screen=True)
        size = composition.full_size.within(SCREEN_SIDE)
        return picture(encode_for_screen(backdrop(background, size)))

    return await jobs.run(work, composing.memory_to_draw(library, composition, screen=True))


@api.get("/{composition_id}/export", **PICTURE)
async def export_composition(
    library: LibraryDep,
    composition: CompositionDep,
    jobs: JobsDep,
    options: Annotated[ExportOptions, Query()],
) -> Response:
    def work() -> Response:
        side = min(options.side or SCREEN_SIDE, SCREEN_SIDE) if options.screen else options.side
        drawn = composing.composed_scene(library, composition, options.screen).draw(
            side, options.crop
        )
        return options.respond(drawn, f"{composition.name}.png", "composition", composition.dpi)

    return await jobs.run(work, composing.memory_to_draw(library, composition, options.screen))
