"""Making, changing and drawing compositions."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

import numpy as np

from grabcat.compose.background import Background
from grabcat.compose.canvas import ROUND_THE_SUBJECT, exactly
from grabcat.compose.effects import blurred_without, light_of
from grabcat.compose.placing import fitted, in_a_corner
from grabcat.compose.scene import Layer, Placement, Scene, box_round
from grabcat.imaging.photo import FULL_SIZE_BYTES, SCREEN_SIDE, Photo
from grabcat.imaging.pixels import Size, as_rgba
from grabcat.imaging.read import read_own_file
from grabcat.imaging.resize import cover, resize_smoothly
from grabcat.imaging.write import encode
from grabcat.runtime.arrays import Pixels
from grabcat.runtime.errors import ConflictError, InputError, NotFoundError, TooLargeError
from grabcat.selection.history import plugin_digests
from grabcat.selection.operations import GuessSubject
from grabcat.store.compositions import (
    Arrangement,
    BackgroundCopy,
    Composition,
    LayerOrigin,
    StoredLayer,
    insert_background,
    insert_composition,
    insert_layer,
)
from grabcat.store.files import adding_files, read_stored
from grabcat.store.images import StoredImage, get_image
from grabcat.store.revisions import UNCONDITIONAL, Precondition
from grabcat.studio.exports import CANVAS_BYTES, PREVIEW_SIDE, cutout_of, memory_to_export, scene_of
from grabcat.studio.library import Library
from grabcat.studio.selecting import Selection, change_selection

MOST_LAYERS = 12


def begin_composition(library: Library, image: StoredImage, precondition: Precondition) -> str:
    """Create a composition that looks like the photo's composite, and return its id.

    The revision in `precondition` is that of the photo's selection.
    """
    origin = _origin(library, image, precondition)
    scene, workspace = scene_of(library, image), library.workspace
    if not scene.layers:
        raise InputError("Nothing is selected yet. Select the subject first.")
    layer, choice = scene.layers[0], image.background
    pictures = [layer.pixels]
    canvas, frame = image.finish.canvas, scene.canvas.frame
    if canvas == ROUND_THE_SUBJECT:
        canvas = exactly(frame)
    if not isinstance(scene.background, str | None):
        # If a canvas is chosen, keep the whole picture, because the user may later choose a canvas
        # that shows other parts of it.
        frame = Size.of(scene.background) if canvas else frame
        pictures.append(_covering(scene.background, frame))
    elif canvas:
        frame = image.size
    with _adding_pictures(library, pictures) as (layer_id, *behind):
        first = Arrangement(
            frame=frame,
            canvas=canvas,
            round=scene.round,
            background=choice,
            background_file=behind[0] if behind else None,
            layers={layer_id: layer.placement},
        )
        made = insert_composition(workspace, PurePosixPath(image.name).stem, first, precondition)
        insert_layer(image, made, layer_id, Size.of(layer.pixels), origin)
        for file_id in behind:
            insert_background(
                workspace,
                made,
                BackgroundCopy(file_id, choice, _source(choice, image), frame),
            )
    return made


def add_layer(
    library: Library, composition: Composition, image: StoredImage, precondition: Precondition
) -> None:
    """Add the photo's selection as the front layer. With no selection, guess the subject."""
    _check_room_for_layer(composition)
    if not Selection.of(library, image).mask.any():
        change_selection(library, image, GuessSubject(action="guess"), UNCONDITIONAL)
    origin, (cutout, subject) = _origin(library, image), cutout_of(library, image)
    box = box_round(cutout[..., 3])
    if not cutout[box].size:
        raise InputError(f"Too little of {image.name} is selected to cut out.")

    def change(now: Composition) -> Arrangement:
        placement = fitted(box, image.size, subject, now.arrangement.surface.frame)
        if count := len(now.layers):
            placement = in_a_corner(placement, on_the_right=count % 2 == 1)
        return _with_layer(now, layer_id, placement)

    with _adding_pictures(library, [cutout[box]]) as (layer_id,):
        insert_layer(image, composition.id, layer_id, Size.of(cutout[box]), origin)
        composition.push(precondition, change)


def arrange(
    composition: Composition, placements: dict[str, Placement], precondition: Precondition
) -> None:
    """Set each layer's placement, and their order from back to front."""

    def change(now: Composition) -> Arrangement:
        if placements.keys() != now.arrangement.layers.keys():
            raise InputError("Give each of the composition's layers exactly once.")
        return now.arrangement.changed(layers=placements)

    composition.push(precondition, change)


def set_canvas(
    composition: Composition, canvas: str | None, is_round: bool, precondition: Precondition
) -> None:
    composition.push(
        precondition, lambda now: now.arrangement.changed(canvas=canvas, round=is_round)
    )


def remove_layer(composition: Composition, layer_id: str, precondition: Precondition) -> None:
    def change(now: Composition) -> Arrangement:
        layers = dict(now.arrangement.layers)
        del layers[now.find_layer(layer_id).id]
        return now.arrangement.changed(layers=layers)

    composition.workspace.store.even_if_full(lambda: composition.push(precondition, change))


def restore_layer(composition: Composition, layer_id: str, precondition: Precondition) -> None:
    """Put a deleted layer back, in front."""

    def change(now: Composition) -> Arrangement:
        if layer_id in now.arrangement.layers:
            return now.arrangement
        if not (placement := now.last_placement(layer_id)):
            raise NotFoundError("That layer can no longer be brought back. Add its photo again.")
        return _with_layer(now, layer_id, placement)

    composition.push(precondition, change)


def set_background(
    library: Library, composition: Composition, choice: Background, precondition: Precondition
) -> None:
    """Change the background.

    If no canvas is chosen, the canvas takes the shape of a background picture. A plain colour does
    not change the shape.
    """

    def show(copy: BackgroundCopy | None) -> None:
        def change(now: Composition) -> Arrangement:
            if copy and copy.id not in (one.id for one in now.backgrounds):
                raise ConflictError("The composition was changed in another tab. Try again.")
            frame = copy.frame if copy else now.arrangement.frame
            return now.arrangement.changed(
                frame=frame, background=choice, background_file=copy and copy.id
            )

        composition.push(precondition, change)

    if copy := _reusable_copy(library, composition, choice):
        return show(copy)
    chosen, blurred = library.background(choice), None
    if isinstance(chosen, Photo):
        pixels, frame = chosen.pixels, chosen.size
    elif choice.kind == "blur":
        blurred = _photo_to_blur(composition)
        cutout = cutout_of(library, blurred, PREVIEW_SIDE).pixels
        pixels, frame = blurred_without(library.photo(blurred).preview, cutout), blurred.size
    else:
        return show(None)
    with _adding_pictures(library, [_covering(pixels, frame)]) as (file_id,):
        copy = BackgroundCopy(file_id, choice, _source(choice, blurred), frame)
        insert_background(library.workspace, composition.id, copy)
        return show(copy)


def memory_to_set_background(library: Library, composition: Composition, choice: Background) -> int:
    if _reusable_copy(library, composition, choice):
        return 0
    if choice.kind == "blur":
        return memory_to_export(library, _photo_to_blur(composition), "cutout", screen=True)
    chosen = library.background(choice)
    return chosen.memory(FULL_SIZE_BYTES) if isinstance(chosen, Photo) else 0


def composed_scene(library: Library, composition: Composition, screen: bool) -> Scene:
    layers = [drawable_layer(library, layer, screen) for layer in composition.layers]
    arrangement, background = (
        composition.arrangement,
        drawable_background(library, composition, screen),
    )
    return Scene(arrangement.surface, background, layers, arrangement.round)


def drawable_layer(library: Library, layer: StoredLayer, screen: bool) -> Layer:
    pixels = as_rgba(copied_pixels(library, layer.id, screen))
    return Layer(pixels, layer.origin.light, layer.placement)


def drawable_background(
    library: Library, composition: Composition, screen: bool
) -> Pixels | str | None:
    arrangement = composition.arrangement
    if arrangement.background_file:
        return copied_pixels(library, arrangement.background_file, screen)
    return arrangement.background.plain


def copied_pixels(library: Library, file_id: str, screen: bool) -> Pixels:
    def read() -> Pixels:
        return read_own_file(io.BytesIO(read_stored(library.workspace.store, file_id)))

    def shrink() -> Pixels:
        pixels = copied_pixels(library, file_id, screen=False)
        return resize_smoothly(pixels, Size.of(pixels).within(SCREEN_SIDE))

    return library.cache.get((file_id, screen), shrink if screen else read)


def memory_to_draw(library: Library, composition: Composition, screen: bool) -> int:
    """Estimate the bytes for the canvas and for the pictures that must be read from disk."""
    sizes = {layer.id: layer.width * layer.height for layer in composition.layers}
    if file_id := composition.arrangement.background_file:
        sizes[file_id] = composition.arrangement.frame.pixels
    unread = [size for key, size in sizes.items() if not (screen and (key, True) in library.cache)]
    canvas = composition.full_size.within(SCREEN_SIDE) if screen else composition.full_size
    return CANVAS_BYTES * (canvas.pixels + sum(unread))


def _reusable_copy(
    library: Library, composition: Composition, choice: Background
) -> BackgroundCopy | None:
    """Find a stored copy of this background that can be used again.

    A blur depends on its photo's current selection, so it is never reused.
    """
    for copy in reversed(composition.backgrounds):
        if copy.background == choice and choice.kind != "blur":
            chosen = None if copy.is_only_copy else library.background(choice)
            if not isinstance(chosen, Photo) or chosen.size == copy.frame:
                return copy
    return None


def _photo_to_blur(composition: Composition) -> StoredImage:
    for layer in composition.layers:
        if layer.source:
            return get_image(composition.workspace, layer.source)
    raise InputError("The photo to blur is no longer in your library.")


def _source(choice: Background, blurred: StoredImage | None) -> str | None:
    """The picture in the library that a background is made from."""
    if choice.kind == "blur" and blurred:
        return blurred.id
    return choice.value if choice.kind == "image" else None


def _origin(
    library: Library, image: StoredImage, precondition: Precondition = UNCONDITIONAL
) -> LayerOrigin:
    selection = Selection.of(library, image).check(precondition)
    steps, tools = selection.history.sources(selection.mask, selection)
    return LayerOrigin(
        name=image.name,
        light=light_of(library.photo(image).pixels),
        edges=image.finish.edges,
        actions=tools,
        settings=[step["settings"] for step in steps],
        plugins=plugin_digests(steps),
        dpi=library.dpi(image),
    )


def _check_room_for_layer(composition: Composition) -> None:
    if len(composition.layers) >= MOST_LAYERS:
        raise TooLargeError(f"A composition holds {MOST_LAYERS} layers. Delete one first.")


def _with_layer(composition: Composition, layer_id: str, placement: Placement) -> Arrangement:
    _check_room_for_layer(composition)
    return composition.arrangement.changed(
        layers=composition.arrangement.layers | {layer_id: placement}
    )


def _covering(pixels: Pixels, frame: Size) -> Pixels:
    return cover(pixels, frame.within(max(pixels.shape)))


@contextmanager
def _adding_pictures(library: Library, pictures: list[Pixels]) -> Iterator[list[str]]:
    files = [io.BytesIO(encode(pixels).content) for pixels in pictures]
    with adding_files(library.workspace, files) as file_ids:
        yield file_ids
    for file_id, pixels in zip(file_ids, pictures, strict=True):
        library.cache.put((file_id, False), np.ascontiguousarray(pixels))
