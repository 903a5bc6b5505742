"""Keeping what the studio shows as a figure, with all that is needed to make it again."""

from collections import Counter
from dataclasses import replace

from PIL import Image

from grabcat.evaluation.combinations import in_effect
from grabcat.evaluation.table import caption_of
from grabcat.imaging.photo import Photo
from grabcat.imaging.samples import find_sample
from grabcat.imaging.write import Encoded, encode, encode_for_screen
from grabcat.runtime.errors import InputError
from grabcat.segmentation.pipeline import segment_photo
from grabcat.segmentation.settings import Settings
from grabcat.segmentation.views import VIEWS, render
from grabcat.store.exports import export, scene_of
from grabcat.store.figures import FigureKind, add_figure
from grabcat.store.images import StoredImage, get_image
from grabcat.store.selections import Selection


def keep_segmentation(
    image: StoredImage, kind: FigureKind, note: str, settings: Settings, view: str, segment: int
) -> str:
    result = segment_photo(image.photo, settings)
    drawn = encode_for_screen(render(result, view, segment, screen=True))
    shown = f"Segment {segment} alone" if view == "alone" else VIEWS[view].title
    caption = " ".join([f"{caption_of(settings)}. View: {shown.lower()}.", *result.notices])
    recipe = {
        "settings": [settings.model_dump()],
        "in_effect": repr(in_effect(settings, "seed")),
        "view": view,
        "segment": segment,
    }
    pictures = {"photo": _preview(image.photo), "result": drawn}
    return add_figure(image, kind, note, caption, recipe, pictures)


def keep_composite(image: StoredImage, note: str) -> str:
    selection = Selection.of(image)
    if not selection.mask().any():
        raise InputError("Nothing is selected. Take the subject's segments first.")
    if image.background == "none":
        raise InputError("Choose a background first.")
    pictures = {
        "photo": _preview(image.photo),
        "background": _backdrop(image),
        "result": encode_for_screen(export(image, "composite", screen=True)),
        "mask": encode(Image.fromarray(selection.mask())),
    }
    used, others = _steps(selection)
    how = [f"Segments from: {caption_of(settings)}." for settings in used]
    if others:
        steps = ", ".join(f"{action} ×{count}" for action, count in others.items())
        how.append(f"{'Other steps' if used else 'Selected by'}: {steps}.")
    caption = " ".join(
        [f"Placed on {_background_name(image)}, with {image.finish.edges} edges.", *how]
    )
    recipe = {
        "settings": [settings.model_dump() for settings in used],
        "finish": image.finish.model_dump(),
        "plain_background": None if ":" in image.background else image.background,
    }
    return add_figure(image, "composite", note, caption, recipe, pictures)


def _steps(selection: Selection) -> tuple[list[Settings], Counter[str]]:
    """The segmentations that the selection drew on, and its other steps, since it was cleared."""
    used: dict[Settings, None] = {}
    others: Counter[str] = Counter()
    for step in selection.history().values():
        if step["action"] == "clear":
            used, others = {}, Counter()
        elif step["action"] in ("take", "remove"):
            used[Settings.parse(step["settings"])] = None
        else:
            others[step["action"].replace("_", " ")] += 1
    return list(used), others


def _background_name(image: StoredImage) -> str:
    kind, _, name = image.background.partition(":")
    if kind == "sample":
        return f"the built-in background “{find_sample(name).title}”"
    if kind == "image":
        return get_image(image.workspace, name).name
    return f"the colour {kind}" if kind.startswith("#") else "its own background, blurred"


def _backdrop(image: StoredImage) -> Encoded:
    scene = scene_of(image, screen=True)
    return encode_for_screen(Image.fromarray(replace(scene, layers=[]).draw()))


def _preview(photo: Photo) -> Encoded:
    return encode_for_screen(Image.fromarray(photo.preview))
