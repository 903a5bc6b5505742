"""A workspace's stored pictures, as photos that can be worked on."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import IO

from grabcat.compose.background import Background
from grabcat.imaging.headers import Dpi, dpi_of
from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import Size
from grabcat.imaging.read import decode, open_image
from grabcat.imaging.write import encode, encode_thumbnail
from grabcat.runtime.arrays import Pixels
from grabcat.runtime.assets import ModelSource
from grabcat.runtime.cache import Cache
from grabcat.samples.catalogue import Sample, find_sample
from grabcat.scoring.datasets.pair import Pair
from grabcat.store.compositions import made_from
from grabcat.store.files import open_file, read_stored
from grabcat.store.folder import Workspace
from grabcat.store.images import (
    ImageRole,
    NewImage,
    StoredImage,
    find_image_copy,
    get_image,
    insert_image,
)
from grabcat.store.revisions import UNCONDITIONAL, Precondition, find_or_make
from grabcat.store.sharing import sharer


@dataclass(frozen=True)
class Library:
    """A workspace together with the cache and the model source, which working on photos needs."""

    workspace: Workspace
    cache: Cache
    models: ModelSource

    def photo(self, stored: StoredImage | Pair) -> Photo:
        def load() -> Pixels:
            return decode(
                io.BytesIO(read_stored(self.workspace.store, stored.id)), stored=True
            ).pixels

        return Photo(stored.id, stored.size, load, self.cache, self.models)

    def dpi(self, image: StoredImage) -> Dpi | None:
        def read() -> Dpi | None:
            with open_file(self.workspace.store, image.id) as file:
                return dpi_of(open_image(file))

        return self.cache.get((image.id, "dpi"), read)

    def background(self, background: Background) -> Photo | str | None:
        """A picture, a colour, BLUR, or None for transparent."""
        if background.kind == "sample":
            return find_sample(background.value).photo(self.cache)
        if background.kind == "image":
            return self.photo(get_image(self.workspace, background.value))
        return background.plain

    def add(
        self,
        file: IO[bytes],
        name: str,
        role: ImageRole = "photo",
        precondition: Precondition = UNCONDITIONAL,
        copy_of: str | None = None,
        batch: str | None = None,
    ) -> StoredImage:
        """Store `file` unchanged, after checking that it can be read as a picture."""
        pixels, notices, _ = decode(file)
        preview = Photo.of(pixels).preview
        thumbnail = encode_thumbnail(preview)
        new = NewImage(name, role, Size.of(pixels), notices, thumbnail, copy_of, batch)
        image = insert_image(self.workspace, file, new, precondition)
        self.photo(image).remember(pixels, preview)
        return image

    def copy(self, original: str, name: str, read: Callable[[], bytes]) -> StoredImage:
        """Copy a sample, shared photo or dataset photo into the library, if it is not there yet."""
        return find_or_make(
            lambda: find_image_copy(self.workspace, original),
            lambda: self.add(io.BytesIO(read()), name, copy_of=original),
        )

    def copy_sample(self, sample: Sample) -> StoredImage:
        return self.copy(
            sample.name, sample.title, lambda: encode(sample.draw(sample.size)).content
        )

    def copy_shared(self, image_id: str) -> StoredImage:
        original = get_image(sharer(self.workspace, image_id), image_id)
        return self.copy(
            image_id, original.name, partial(read_stored, self.workspace.store, image_id)
        )


def delete_image(image: StoredImage, with_copies: bool) -> None:
    """Delete the image.

    With `with_copies`, also delete the compositions that show it, and clear the undo history of
    those that hold a copy only for undo.
    """
    for composition in made_from(image) if with_copies else []:
        if composition.shows(image):
            composition.delete()
        else:
            composition.forget(image)
    image.delete()
