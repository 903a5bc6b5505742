"""The teacher's page: the join link, what is shared, and the visitors."""

import shutil
from typing import Annotated
from urllib.parse import parse_qsl, quote

from fastapi import APIRouter, Form, Query, Response
from pydantic import ValidationError

from grabcat.lab.setup import LabState
from grabcat.runtime.errors import TooLargeError
from grabcat.store import sharing
from grabcat.store.datasets import list_datasets
from grabcat.store.images import list_images
from grabcat.store.members import MOST_VISITORS
from grabcat.store.quota import VISITOR_BYTES, bytes_used
from grabcat.web.access.control import AccessDep, only
from grabcat.web.access.entrance import local_path
from grabcat.web.core.dependencies import WorkspaceDep
from grabcat.web.core.templating import page

router = APIRouter(prefix="/class", dependencies=[only("teacher", "Only the teacher can do this.")])

_MOST_QR_BYTES = 2900

Destination = Annotated[str, Query(alias="next")]


@router.get("")
def overview(workspace: WorkspaceDep, access: AccessDep) -> Response:
    return page(
        "access/class.html",
        link=access.join_link,
        unreachable=access.unreachable,
        photos=list_images(workspace, "photo"),
        datasets=list_datasets(workspace),
        shared=sharing.shared_ids(workspace),
        visitors=access.members.visitors(),
        own_bytes=bytes_used(workspace),
        free_bytes=shutil.disk_usage(workspace.store.files).free,
        most_visitors=MOST_VISITORS,
        visitor_bytes=VISITOR_BYTES,
    )


@router.post("/link")
def renew_link(workspace: WorkspaceDep, access: AccessDep) -> Response:
    access.members.renew_join_secret()
    return overview(workspace, access)


@router.put("/shared/{kind}/{item_id}")
def set_shared(
    workspace: WorkspaceDep,
    kind: sharing.SharedKind,
    item_id: str,
    shared: Annotated[bool, Form()] = False,
) -> Response:
    sharing.set_shared(workspace, kind, item_id, shared)
    return Response(status_code=204)


@router.delete("/visitors")
def clear_visitors(
    workspace: WorkspaceDep, access: AccessDep, visitor: str | None = None
) -> Response:
    """One visitor, or all."""
    for visitor_id in [visitor] if visitor else [one.id for one in access.members.visitors()]:
        access.members.clear(visitor_id)
    return overview(workspace, access)


@router.get("/invite")
def invite(workspace: WorkspaceDep, access: AccessDep, destination: Destination = "/") -> Response:
    """The join link as a code that lands on `next`. A photo that it shows must be shared first."""
    shared = sharing.shared_ids(workspace)
    named = [image for image in list_images(workspace, "photo") if image.id in destination]
    link = f"{access.join_link}?next={quote(_shortened(local_path(destination)), '/?=')}"
    if len(link) > _MOST_QR_BYTES:
        raise TooLargeError("This page's address is too long for a QR code. Draw fewer points.")
    private = [image for image in named if image.id not in shared]
    return page(
        "access/invite.html",
        link=link,
        unreachable=access.unreachable,
        private=private,
        destination=destination,
    )


@router.post("/invite/{image_id}")
def share_and_invite(
    workspace: WorkspaceDep, access: AccessDep, image_id: str, destination: Destination = "/"
) -> Response:
    sharing.set_shared(workspace, "image", image_id, True)
    return invite(workspace, access, destination)


def _shortened(address: str) -> str:
    """Without the lab's default settings, the code is coarser and scans from farther away."""
    path, _, query = address.partition("?")
    if path != "/lab":
        return address
    try:
        return LabState.model_validate(dict(parse_qsl(query))).link()
    except ValidationError:
        return address  # the lab explains what is wrong with it
