"""The background chosen for a photo, written as one short string."""

from typing import Annotated

from pydantic import Field

from grabcat.imaging.photo import Photo
from grabcat.imaging.samples import find_sample
from grabcat.store.folder import Workspace
from grabcat.store.images import StoredImage, get_image

Background = Annotated[
    str,
    Field(
        pattern=r"^(none|blur|#[0-9a-fA-F]{6}|sample:[a-z]+|image:[0-9a-f]+)$",
        description="none, blur (the photo's own), #rrggbb, sample:NAME or image:ID",
    ),
]


def find_background(workspace: Workspace, background: Background) -> Photo | str | None:
    """A picture, a colour, BLUR, or None for transparent."""
    kind, _, name = background.partition(":")
    if kind == "sample":
        return find_sample(name).photo(workspace.store.cache)
    if kind == "image":
        return get_image(workspace, name).photo
    return None if kind == "none" else background


def save_background(image: StoredImage, background: Background) -> None:
    database = image.workspace.database
    with database.transaction():
        find_background(image.workspace, background)
        database.write("UPDATE images SET background = ? WHERE id = ?", background, image.id)
