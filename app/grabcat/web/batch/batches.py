"""Adding photos to a batch, giving them one finish, and downloading them together."""

import io
import time
import zipfile
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, Path, Response, UploadFile
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from grabcat.compose.background import BackgroundField
from grabcat.compose.finish import Finish
from grabcat.imaging.photo import DECODING_BYTES
from grabcat.imaging.read import pixel_count
from grabcat.store.batches import Batch, get_batch
from grabcat.store.images import StoredImage, get_image, photos_in
from grabcat.studio.batches import Item, State
from grabcat.studio.exports import Export
from grabcat.web.core.dependencies import IdempotencyDep, LibraryDep, ServicesDep, WorkspaceDep
from grabcat.web.core.jobs import JobsDep
from grabcat.web.core.responses import attachment
from grabcat.web.library.images import ImageInfo

api = APIRouter(prefix="/batches/{batch_id}", tags=["batches"])

BatchId = Annotated[
    str, Path(pattern="^[0-9a-zA-Z-]{1,64}$", description="Any name that the client makes up.")
]


def _batch(workspace: WorkspaceDep, batch_id: BatchId) -> Batch:
    return get_batch(workspace, batch_id)


BatchDep = Annotated[Batch, Depends(_batch)]


def _items(services: ServicesDep, batch: BatchDep) -> list[Item]:
    items = services.cutter.items(batch)
    services.cut_batch(batch.workspace, [item.photo for item in items if item.state == "waiting"])
    return items


ItemsDep = Annotated[list[Item], Depends(_items)]


class ItemInfo(BaseModel):
    id: str
    name: str
    state: State
    problem: str | None = Field(description="Why it failed.")


class BatchInfo(BaseModel):
    background: BackgroundField
    finish: Finish
    images: list[ItemInfo] = Field(description="Failed and doubtful photos come first.")


@api.post("/images")
async def add_to_batch(
    services: ServicesDep,
    library: LibraryDep,
    jobs: JobsDep,
    precondition: IdempotencyDep,
    batch_id: BatchId,
    file: UploadFile,
) -> ImageInfo:
    """Add a photo, and cut it out in the background. The first photo creates the batch."""
    workspace = library.workspace

    def add() -> StoredImage:
        photo = library.add(file.file, file.filename or "", "photo", precondition, batch=batch_id)
        if others := [one for one in photos_in(workspace, batch_id) if one.id != photo.id]:
            Batch(workspace, batch_id, others).welcome(photo)
        services.cut_batch(workspace, [photo])
        return photo

    photo = await jobs.run(
        lambda: precondition.once(workspace.database, add, partial(get_image, workspace)),
        lambda: DECODING_BYTES * pixel_count(file.file),
    )
    return ImageInfo.of(photo)


@api.get("")
def read_batch(batch: BatchDep, items: ItemsDep) -> BatchInfo:
    images = [
        ItemInfo(id=photo.id, name=photo.name, state=state, problem=problem)
        for photo, state, _, problem in items
    ]
    return BatchInfo(background=batch.background, finish=batch.finish, images=images)


@api.put("/finish", status_code=204)
def set_batch_finish(batch: BatchDep, precondition: IdempotencyDep, finish: Finish) -> None:
    """Each photo keeps its own `zoom` and `shift`."""
    batch.save(finish, precondition)


@api.put("/background", status_code=204)
def set_batch_background(
    library: LibraryDep,
    batch: BatchDep,
    precondition: IdempotencyDep,
    background: Annotated[BackgroundField, Body(embed=True)],
) -> None:
    library.background(background)  # raises if the background does not exist
    batch.save(background, precondition)


@api.get("/zip", response_class=Response, responses={200: {"content": {"application/zip": {}}}})
def download_batch(
    services: ServicesDep,
    library: LibraryDep,
    batch: BatchDep,
    kind: Export = "composite",
    format: Literal["png", "jpg", "webp"] = "png",
) -> Response:
    """A zip of the full-size pictures, named like their photos. It is streamed as it is made."""
    files = services.cutter.pictures(library, batch, kind, f".{format}")
    headers = attachment("grabcat", f"{len(batch.photos)}-pictures.zip")
    return StreamingResponse(_zipped(files), headers=headers, media_type="application/zip")


class _Outbox(io.RawIOBase):
    """A buffer that cannot seek, so zipfile never rewrites bytes that were already sent."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def write(self, content: Any, /) -> int:
        self._parts.append(bytes(content))
        return len(self._parts[-1])

    def emptied(self) -> bytes:
        parts, self._parts = self._parts, []
        return b"".join(parts)


def _zipped(files: Iterable[tuple[str, bytes]]) -> Iterator[bytes]:
    outbox = _Outbox()
    with zipfile.ZipFile(outbox, "w") as archive:
        for name, content in files:
            # Some unzip programs refuse streamed members without compression, so use Deflate level
            # 0.
            member = zipfile.ZipInfo(name, time.localtime()[:6])
            archive.writestr(member, content, zipfile.ZIP_DEFLATED, compresslevel=0)
            yield outbox.emptied()
    yield outbox.emptied()
