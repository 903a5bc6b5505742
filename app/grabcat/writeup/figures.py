"""Keeping what the studio shows as a figure, with all that is needed to make it again."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from grabcat.compose.background import Background
from grabcat.compose.scene import Scene
from grabcat.experiments.datasets import library_copy
from grabcat.experiments.label_maps import segmentation_in
from grabcat.imaging.photo import SCREEN_SIDE, Photo
from grabcat.imaging.write import Encoded, encode, encode_for_screen
from grabcat.runtime.errors import InputError
from grabcat.samples.catalogue import find_sample
from grabcat.scoring.datasets.pair import Pair
from grabcat.segmentation.pipeline import segment_photo
from grabcat.segmentation.provenance import ALGORITHM_VERSION, Provenance
from grabcat.segmentation.settings import Settings
from grabcat.segmentation.views import VIEWS, render
from grabcat.segmentation.wording import caption_of
from grabcat.selection.history import BY_SEGMENTS, plugin_digests
from grabcat.store.compositions import COMPOSITION_STEPS, Composition
from grabcat.store.datasets import Dataset
from grabcat.store.figures import Figure, FigureKind, SavedText, add_figure
from grabcat.store.folder import Workspace
from grabcat.store.images import StoredImage, get_image, list_images
from grabcat.store.label_maps import label_map
from grabcat.store.plugins import keep_plugins
from grabcat.store.revisions import Precondition
from grabcat.store.trials import Trial
from grabcat.studio.composing import composed_scene, memory_to_draw
from grabcat.studio.exports import PREVIEW_SIDE, export, scene_of
from grabcat.studio.library import Library
from grabcat.studio.selecting import Selection

_TOOLS = {
    "guess": "GrabCat’s automatic subject finder",
    "guess_colour": "the automatic subject finder that clusters colours",
    "guess_learned": "the automatic subject finder, a neural network",
    "click": "smart clicks",
    "forget": "smart clicks",
    "box": "a box",
    "brush": "the brush",
    "refine": "the Refine brush",
    "invert": "inverting",
    "fill_holes": "filling holes",
    "drop_specks": "dropping specks",
    "grow": "growing the outline",
    "shrink": "shrinking the outline",
}


def keep_segmentation(
    library: Library,
    image: StoredImage,
    kind: FigureKind,
    note: SavedText,
    settings: Settings,
    view: str,
    segment: int,
    precondition: Precondition,
) -> str:
    result = segment_photo(library.photo(image), settings)
    # Outlines are faint on a printed page, so the segments are shown in colour beside them.
    views = {"result": view} | ({"segments": "false"} if view == "outlines" else {})
    pictures = {"photo": _preview(library.photo(image))}
    for part, name in views.items():
        pictures[part] = encode_for_screen(render(result, name, segment, screen=True))
    shown = f"Segment {segment} alone" if view == "alone" else VIEWS[view].title
    if "segments" in views:
        shown += ", then false colour"
    caption = " ".join([f"{caption_of(settings)}. View: {shown.lower()}.", *result.notices])
    recipe = {
        "settings": [settings.model_dump()],
        "provenance": keep_plugins(library.workspace.database, settings.plugins).model_dump(),
        "shown": list(pictures),
        "views": views,
        "segment": segment,
    }
    return add_figure(image, kind, note, caption, recipe, pictures, precondition)


def keep_label_map(
    library: Library,
    dataset: Dataset,
    trial: Trial,
    pair: Pair,
    kind: FigureKind,
    precondition: Precondition,
) -> str:
    if not trial.imported or kind == "composite":
        raise InputError("Only an imported label map is kept in this way, as a segmentation.")
    image = get_image(library.workspace, library_copy(library, dataset, pair))
    result = segmentation_in(library, dataset, trial, pair)
    views = {"result": "mean", "segments": "false"}
    pictures = {"photo": _preview(result.photo)}
    pictures |= {
        part: encode_for_screen(render(result, view, screen=True)) for part, view in views.items()
    }
    recipe = {
        "settings": [],
        "provenance": _provenance([]),
        "shown": list(pictures),
        "views": views,
        "segment": 0,
        "label_maps": trial.id,
    }
    pictures["labels"] = Encoded(label_map(dataset, trial.id, pair), "image/png")
    caption = f"{result.k} segments, from the label maps “{trial.imported.name}”."
    return add_figure(image, kind, SavedText(citations=[]), caption, recipe, pictures, precondition)


def keep_composite(
    library: Library, image: StoredImage, note: SavedText, precondition: Precondition
) -> str:
    selection = Selection.of(library, image).check(precondition)
    if not selection.mask.any():
        raise InputError("Nothing is selected. Take the subject's segments first.")
    if image.background.kind == "none":
        raise InputError("Choose a background first.")
    pictures = {
        "photo": _preview(library.photo(image)),
        "background": _backdrop(scene_of(library, image, PREVIEW_SIDE)),
        "result": encode_for_screen(export(library, image, "composite", screen=True)),
        "mask": encode(selection.mask),
    }
    if (brushed := selection.history.brushed(selection.mask)) is not None:
        pictures["brushed"] = encode(brushed)
    if (refined := selection.history.refined(selection.mask)) is not None:
        pictures["refined"] = encode(refined)
    steps, others = selection.history.sources(selection.mask, selection)
    used = [Settings.parse(step["settings"]) for step in steps]
    place = f"Placed on {_background_name(image.workspace, image.background)}"
    caption = f"{place}, with {image.finish.edges} edges. {_how_selected(used, others)}"
    recipe = {
        "settings": [settings.model_dump() for settings in used],
        "provenance": _provenance(plugin_digests(steps)),
        "shown": ["photo", "background", "result"],
        "finish": image.finish.model_dump(),
        "brushed": brushed is not None,
        "refined": refined is not None,
        "plain_background": image.background.plain,
    }
    return add_figure(image, "composite", note, caption, recipe, pictures, precondition)


def keep_composition(
    library: Library, composition: Composition, note: SavedText, precondition: Precondition
) -> str:
    """Keep a composition as a figure.

    It shows each source photo that is still in the library, and is deleted when any of those photos
    is.
    """
    precondition.check(composition.position.revision, COMPOSITION_STEPS.thing)
    workspace, layers = composition.workspace, composition.layers
    sources = list(dict.fromkeys(layer.source for layer in layers if layer.source))
    if not sources:
        raise InputError("A figure shows its inputs, so add a cut-out of a photo in your library.")
    photos, scene = (
        [get_image(workspace, one) for one in sources],
        composed_scene(library, composition, screen=True),
    )
    pictures = {f"photo-{n}": _preview(library.photo(image)) for n, image in enumerate(photos, 1)}
    pictures["background"] = _backdrop(scene)
    pictures["result"] = encode_for_screen(scene.draw(SCREEN_SIDE))
    recipe: dict[str, Any] = {"shown": list(pictures), "sources": sources, "layers": []}
    recipe["round"] = scene.round
    recipe["settings"] = [fields for layer in layers for fields in layer.origin.settings]
    recipe["provenance"] = _provenance(one for layer in layers for one in layer.origin.plugins)
    sentences = [f"Arranged on {_background_name(workspace, composition.arrangement.background)}."]
    for number, (stored, layer) in enumerate(zip(layers, scene.layers, strict=True), 1):
        pictures[f"layer-{number}"] = encode(layer.pixels)
        recipe["layers"].append({"light": layer.light, "placement": layer.placement.model_dump()})
        used = list(map(Settings.parse, stored.origin.settings))
        others = [action for action in stored.origin.actions if action not in BY_SEGMENTS]
        sentences.append(f"Cut-out of {stored.origin.name}. {_how_selected(used, others)}")
    return add_figure(
        photos[0], "composite", note, " ".join(sentences), recipe, pictures, precondition
    )


def memory_to_keep(library: Library, composition: Composition) -> int:
    sources = (get_image(library.workspace, one.source) for one in composition.layers if one.source)
    decoding = max((library.photo(image).memory() for image in sources), default=0)
    return decoding + memory_to_draw(library, composition, screen=True)


def is_outdated(figure: Figure) -> bool:
    """Whether the current code may give different segments from those that the figure shows."""
    with suppress(InputError):  # without its plugin there is nothing to compare with
        if figure.kind != "composite" and figure.recipe["settings"]:
            settings = Settings.parse(figure.recipe["settings"][0])
            return figure.provenance != Provenance.now(settings.plugins)
    return False


def _provenance(digests: Iterable[str]) -> dict[str, Any]:
    return Provenance(algorithm=ALGORITHM_VERSION, plugins=tuple(sorted(set(digests)))).model_dump()


def _how_selected(used: Sequence[Settings], others: Sequence[str]) -> str:
    sentences = [f"Segments from: {caption_of(settings)}." for settings in used]
    if others:
        tools = ", ".join(dict.fromkeys(_TOOLS.get(action, _TOOLS["guess"]) for action in others))
        sentences.append(f"{'Also shaped by' if used else 'Selected by'} {tools}.")
    return " ".join(sentences)


def _background_name(workspace: Workspace, background: Background) -> str:
    if background.kind == "sample":
        return f"the built-in background “{find_sample(background.value).title}”"
    if background.kind == "image":
        names = {image.id: image.name for image in list_images(workspace, "background")}
        return names.get(background.value, "the picture shown")
    plain = {"blur": "its own background, blurred", "none": "a transparent ground"}
    return plain.get(background.kind, f"the colour {background.value}")


def _backdrop(scene: Scene) -> Encoded:
    return encode_for_screen(replace(scene, layers=[], round=False).draw(SCREEN_SIDE))


def _preview(photo: Photo) -> Encoded:
    return encode_for_screen(photo.preview)
