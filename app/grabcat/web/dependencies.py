"""How a route gets the server's services, the visitor's workspace, and a photo in it."""

from typing import Annotated

from fastapi import Depends, Request

from grabcat.store.folder import Workspace
from grabcat.store.images import StoredImage, get_image
from grabcat.web.services import Services


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


Shared = Annotated[Services, Depends(_services)]


async def _workspace(request: Request) -> Workspace:
    workspace: Workspace = request.state.workspace
    return workspace


Own = Annotated[Workspace, Depends(_workspace)]


def _image(workspace: Own, image_id: str) -> StoredImage:
    return get_image(workspace, image_id)


OwnImage = Annotated[StoredImage, Depends(_image)]
