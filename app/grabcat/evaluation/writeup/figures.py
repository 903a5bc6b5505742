"""Keeping what the studio shows as a figure, with all that is needed to make it again."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from grabcat.cutout.scene import Scene
from grabcat.evaluation.combinations import in_effect
from grabcat.evaluation.table import caption_of
from grabcat.imaging.photo import SCREEN_SIDE, Photo
from grabcat.imaging.samples import find_sample
from grabcat.imaging.write import Encoded, encode, encode_for_screen
from grabcat.runtime.errors import InputError
from grabcat.segmentation.pipeline import segment_photo
from grabcat.segmentation.settings import Settings
from grabcat.segmentation.views import VIEWS, render
from grabcat.store.compositions import Composition
from grabcat.store.exports import PREVIEW_SIDE, export, scene_of
from grabcat.store.figures import FigureKind, add_figure
from grabcat.store.folder import Workspace
from grabcat.store.images import StoredImage, get_image, list_images
from grabcat.store.selections import Selection

_BY_SEGMENTS = ("take", "remove")


def keep_segmentation(
    image: StoredImage, kind: FigureKind, note: str, settings: Settings, view: str, segment: int
) -> str:
    result = segment_photo(image.photo, settings)
    # Outlines are faint on a printed page, so the segments are shown in colour beside them.
    views = {"result": view} | ({"segments": "false"} if view == "outlines" else {})
    pictures = {"photo": _preview(image.photo)}
    for part, name in views.items():
        pictures[part] = encode_for_screen(render(result, name, segment, screen=True))
    shown = f"Segment {segment} alone" if view == "alone" else VIEWS[view].title
    shown += ", then false colour" * (len(views) - 1)
    caption = " ".join([f"{caption_of(settings)}. View: {shown.lower()}.", *result.notices])
    recipe = {
        "settings": [settings.model_dump()],
        "in_effect": repr(in_effect(settings, "seed")),
        "shown": list(pictures),
        "views": views,
        "segment": segment,
    }
    return add_figure(image, kind, note, caption, recipe, pictures)


def keep_composite(image: StoredImage, note: str) -> str:
    selection = Selection.of(image)
    if not selection.mask().any():
        raise InputError("Nothing is selected. Take the subject's segments first.")
    if image.background == "none":
        raise InputError("Choose a background first.")
    pictures = {
        "photo": _preview(image.photo),
        "background": _backdrop(scene_of(image, PREVIEW_SIDE)),
        "result": encode_for_screen(export(image, "composite", screen=True)),
        "mask": encode(selection.mask()),
    }
    used, others = _steps(selection)
    place = f"Placed on {_background_name(image.workspace, image.background)}"
    caption = f"{place}, with {image.finish.edges} edges. {_how_selected(used, others)}"
    recipe = {
        "settings": [settings.model_dump() for settings in used],
        "shown": ["photo", "background", "result"],
        "finish": image.finish.model_dump(),
        "plain_background": None if ":" in image.background else image.background,
    }
    return add_figure(image, "composite", note, caption, recipe, pictures)


def keep_composition(composition: Composition, note: str) -> str:
    """The figure shows each photo that is still in the library, and goes when any of them does."""
    workspace, layers = composition.workspace, composition.layers
    sources = list(dict.fromkeys(layer.source for layer in layers if layer.source))
    if not sources:
        raise InputError("A figure shows its inputs, so add a cut-out of a photo in your library.")
    photos, scene = [get_image(workspace, one) for one in sources], composition.scene(screen=True)
    pictures = {f"photo-{n}": _preview(image.photo) for n, image in enumerate(photos, 1)}
    pictures["background"] = _backdrop(scene)
    pictures["result"] = encode_for_screen(scene.draw(SCREEN_SIDE))
    recipe: dict[str, Any] = {"shown": list(pictures), "sources": sources, "layers": []}
    recipe["settings"] = [fields for layer in layers for fields in layer.origin.settings]
    sentences = [f"Arranged on {_background_name(workspace, composition.background)}."]
    for number, (stored, layer) in enumerate(zip(layers, scene.layers, strict=True), 1):
        pictures[f"layer-{number}"] = encode(layer.pixels)
        recipe["layers"].append({"light": layer.light, "placement": layer.placement.model_dump()})
        used = list(map(Settings.parse, stored.origin.settings))
        others = [action for action in stored.origin.actions if action not in _BY_SEGMENTS]
        sentences.append(f"Cut-out of {stored.origin.name}. {_how_selected(used, others)}")
    return add_figure(photos[0], "composite", note, " ".join(sentences), recipe, pictures)


def _how_selected(used: Sequence[Settings], others: Sequence[str]) -> str:
    sentences = [f"Segments from: {caption_of(settings)}." for settings in used]
    if others:
        tools = ", ".join(dict.fromkeys(others)).replace("_", " ")
        sentences.append(f"{'Other tools' if used else 'Selected by'}: {tools}.")
    return " ".join(sentences)


def _steps(selection: Selection) -> tuple[list[Settings], list[str]]:
    """The segmentations that the selection drew on, and its other steps, since it was cleared."""
    used: dict[Settings, None] = {}
    others: list[str] = []
    for step in selection.history().values():
        if step["action"] == "clear":
            used, others = {}, []
        elif step["action"] in _BY_SEGMENTS:
            used[Settings.parse(step["settings"])] = None
        else:
            others.append(step["action"])
    return list(used), others


def _background_name(workspace: Workspace, background: str) -> str:
    kind, _, name = background.partition(":")
    if kind == "sample":
        return f"the built-in background “{find_sample(name).title}”"
    if kind.startswith("#"):
        return f"the colour {kind}"
    names = {f"image:{image.id}": image.name for image in list_images(workspace, "background")}
    names |= {"blur": "its own background, blurred", "none": "a transparent ground"}
    return names.get(background, "the picture shown")


def _backdrop(scene: Scene) -> Encoded:
    return encode_for_screen(replace(scene, layers=[]).draw(SCREEN_SIDE))


def _preview(photo: Photo) -> Encoded:
    return encode_for_screen(photo.preview)
