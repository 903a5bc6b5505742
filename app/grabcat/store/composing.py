"""Making and changing compositions."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import PurePosixPath

from grabcat.cutout.dressing import blurred_without, light_of
from grabcat.cutout.finish import BLUR
from grabcat.cutout.operations import ChangeAll
from grabcat.cutout.scene import Layer, Placement, box_round, fitted, in_a_corner
from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import Size
from grabcat.imaging.resize import cover
from grabcat.imaging.write import encode
from grabcat.runtime.arrays import Pixels
from grabcat.runtime.errors import ConflictError, InputError, NotFoundError, TooLargeError
from grabcat.store.backgrounds import Background, find_background
from grabcat.store.compositions import Composition, Origin, StoredLayer, get_composition
from grabcat.store.database import new_id
from grabcat.store.exports import PREVIEW_SIDE, cutout_of, scene_of
from grabcat.store.files import adding_file, delete_files, file_path
from grabcat.store.images import StoredImage, get_image, list_images
from grabcat.store.selections import Selection

MOST_LAYERS = 12


def compose(image: StoredImage) -> Composition:
    """Begin a composition that looks like the photo's composite."""
    scene = scene_of(image)
    if not scene.layers:
        raise InputError("Nothing is selected yet. Select the subject first.")
    workspace, composition_id = image.workspace, new_id()
    workspace.database.write(
        "INSERT INTO compositions (id, workspace, name, width, height, background) "
        "VALUES (?, ?, ?, ?, ?, 'none')",
        *(composition_id, workspace.id, PurePosixPath(image.name).stem, *scene.frame),
    )
    composition = get_composition(workspace, composition_id)
    try:
        _insert_layer(composition, image, scene.layers[0])
        source = image.id if image.background == BLUR else image.background.partition("image:")[2]
        _replace_background(composition, image.background, scene.background, scene.frame, source)
    except BaseException:
        get_composition(workspace, composition_id).delete()
        raise
    return get_composition(workspace, composition_id)


def add_layer(composition: Composition, image: StoredImage) -> None:
    """Put the photo's selection in front; if it has none, its guessed subject."""
    _check_room_for_layer(composition)
    if not (selection := Selection.of(image)).mask().any():
        selection.apply(ChangeAll(action="guess"))
    cutout = cutout_of(image)
    box = box_round(cutout[..., 3])
    if not cutout[box].size:
        raise InputError(f"Too little of {image.name} is selected to cut out.")
    placement = fitted(box, image.size, composition.frame)
    if count := len(composition.layers):
        placement = in_a_corner(placement, on_the_right=count % 2 == 1)
    _insert_layer(composition, image, Layer(cutout[box], light_of(image.photo.preview), placement))


def arrange(
    composition: Composition, placements: Mapping[str, Placement], revision: int | None
) -> None:
    """Set each layer's placement, and their order from back to front."""
    with _changing(composition, revision):
        if set(placements) != {layer.id for layer in composition.layers}:
            raise InputError("Give each of the composition's layers exactly once.")
        for position, (layer_id, placement) in enumerate(placements.items()):
            sql = "UPDATE layers SET position = ?, placement = ? WHERE id = ?"
            composition.workspace.database.write(
                sql, position, placement.model_dump_json(), layer_id
            )


def remove_layer(composition: Composition, layer_id: str) -> None:
    """The layer leaves the disk at once, and lingers only in the cache, for `restore_layer`."""
    workspace, layer = composition.workspace, composition.find_layer(layer_id)
    workspace.store.cache.get(
        (composition.cache_owner, layer.id),
        lambda: (layer, file_path(workspace, layer.id).read_bytes()),
    )
    delete_files(workspace, [layer.id])
    with _changing(composition):
        pass


def restore_layer(composition: Composition, layer_id: str, revision: int | None) -> None:
    """Put a deleted layer back, in front and under a new id."""

    def forgotten() -> tuple[StoredLayer, bytes]:
        raise NotFoundError("That layer can no longer be brought back. Add its photo again.")

    if any(layer.id == layer_id for layer in composition.layers):
        return
    workspace = composition.workspace
    layer, png = workspace.store.cache.get((composition.cache_owner, layer_id), forgotten)
    _check_room_for_layer(composition)
    if layer.source not in {image.id for image in list_images(workspace, "photo")}:
        layer = layer.model_copy(update={"source": None})
    _store_layer(composition, layer, io.BytesIO(png), revision)


def set_background(composition: Composition, choice: Background) -> None:
    """A picture gives the canvas its shape; a colour or none leaves the shape as it is."""
    chosen = find_background(composition.workspace, choice)
    if isinstance(chosen, Photo):
        source = choice.partition("image:")[2]
        _replace_background(composition, choice, chosen.pixels, chosen.size, source)
    elif chosen == BLUR:
        sources = [layer.source for layer in composition.layers if layer.source]
        if not sources:
            raise InputError("The photo to blur is no longer in your library.")
        image = get_image(composition.workspace, sources[0])
        blurred = blurred_without(image.photo.preview, cutout_of(image, PREVIEW_SIDE))
        _replace_background(composition, choice, blurred, image.size, image.id)
    else:
        _replace_background(composition, choice, chosen, composition.frame, "")


def _replace_background(
    composition: Composition, choice: str, background: Pixels | str | None, frame: Size, source: str
) -> None:
    def update(file_id: str | None) -> None:
        with _changing(composition):
            composition.workspace.database.write(
                """UPDATE compositions SET background = ?, background_file = ?,
                background_source = ?, width = ?, height = ? WHERE id = ?""",
                *(choice, file_id, source or None, *frame, composition.id),
            )

    if isinstance(background, str | None):
        update(None)
    else:
        shown = cover(background, frame.within(max(background.shape)))
        with adding_file(composition.workspace, _as_png(shown)) as file_id:
            update(file_id)
        composition.remember(file_id, shown)
    if composition.background_file:
        delete_files(composition.workspace, [composition.background_file])


def _check_room_for_layer(composition: Composition) -> None:
    if len(composition.layers) >= MOST_LAYERS:
        raise TooLargeError(f"A composition holds {MOST_LAYERS} layers. Delete one first.")


def _insert_layer(composition: Composition, image: StoredImage, layer: Layer) -> None:
    steps = Selection.of(image).history().values()
    used = {str(step["settings"]): step["settings"] for step in steps if "settings" in step}
    origin = Origin(
        name=image.name,
        light=layer.light,
        edges=image.finish.edges,
        actions=list(dict.fromkeys(step["action"] for step in steps)),
        settings=list(used.values()),
    )
    width, height = Size.of(layer.pixels)
    stored = StoredLayer(
        id="", source=image.id, width=width, height=height, origin=origin, placement=layer.placement
    )
    composition.remember(_store_layer(composition, stored, _as_png(layer.pixels)), layer.pixels)


def _store_layer(
    composition: Composition, layer: StoredLayer, png: io.BytesIO, revision: int | None = None
) -> str:
    """Put `layer` in front, and return its id, which is that of its new file."""
    with adding_file(composition.workspace, png) as file_id, _changing(composition, revision):
        composition.workspace.database.write(
            """INSERT INTO layers
            SELECT ?1, ?2, coalesce(max(position) + 1, 0), ?3, ?4, ?5, ?6, ?7
            FROM layers WHERE composition = ?2""",
            *(file_id, composition.id, layer.source, layer.width, layer.height),
            *(layer.origin.model_dump_json(), layer.placement.model_dump_json()),
        )
    return file_id


@contextmanager
def _changing(composition: Composition, revision: int | None = None) -> Iterator[None]:
    database = composition.workspace.database
    with database.transaction():
        sql = """UPDATE compositions SET revision = revision + 1
            WHERE id = ? AND revision = coalesce(?, revision)"""
        if not database.write(sql, composition.id, revision):
            raise ConflictError("The composition was changed in another tab. Check it and retry.")
        yield


def _as_png(pixels: Pixels) -> io.BytesIO:
    return io.BytesIO(encode(pixels).content)
