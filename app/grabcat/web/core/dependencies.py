"""FastAPI dependencies: the server's services, the user's data, and a write's precondition."""

import hashlib
from typing import Annotated

from fastapi import Depends, Header, Query, Request

from grabcat.store.compositions import Composition, get_composition
from grabcat.store.folder import Workspace
from grabcat.store.images import StoredImage, get_image
from grabcat.store.revisions import Precondition
from grabcat.studio.library import Library
from grabcat.web.core.services import Services


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


async def _workspace(request: Request) -> Workspace:
    workspace: Workspace = request.state.workspace
    return workspace


ServicesDep = Annotated[Services, Depends(_services)]
WorkspaceDep = Annotated[Workspace, Depends(_workspace)]


async def _library(request: Request) -> Library:
    return (await _services(request)).library(request.state.workspace)


def _image(workspace: WorkspaceDep, image_id: str) -> StoredImage:
    return get_image(workspace, image_id)


def _composition(workspace: WorkspaceDep, composition_id: str) -> Composition:
    return get_composition(workspace, composition_id)


LibraryDep = Annotated[Library, Depends(_library)]
ImageDep = Annotated[StoredImage, Depends(_image)]
CompositionDep = Annotated[Composition, Depends(_composition)]

_Key = Annotated[
    str | None, Header(description="Any text. A request that repeats it is not carried out again.")
]
_Revision = Annotated[
    int | None, Query(description="The revision you last saw. If it is out of date, you get 409.")
]


async def _precondition(
    request: Request, idempotency_key: _Key = None, revision: _Revision = None
) -> Precondition:
    if not idempotency_key:
        return Precondition(revision)
    scope = request.state.workspace.id, request.method, request.scope["path"], idempotency_key
    return Precondition(revision, hashlib.sha256(ascii(scope).encode()).hexdigest())


async def _key_only(request: Request, idempotency_key: _Key = None) -> Precondition:
    return await _precondition(request, idempotency_key)


PreconditionDep = Annotated[Precondition, Depends(_precondition)]
IdempotencyDep = Annotated[Precondition, Depends(_key_only)]  # for adding, which has no revision
