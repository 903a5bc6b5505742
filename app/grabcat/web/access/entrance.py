"""Coming in by a link, and the pages that show one's own."""

import re

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from grabcat.runtime.errors import ForbiddenError
from grabcat.store.members import same_secret
from grabcat.store.quota import VISITOR_BYTES, bytes_used
from grabcat.web.access.control import AccessDep, only
from grabcat.web.core.dependencies import WorkspaceDep
from grabcat.web.core.templating import page

router = APIRouter()

_AT_THE_COMPUTER = [only("alone", "Only the computer that GrabCat runs on, alone, can do this.")]


def local_path(path: str) -> str:
    """`path` if it stays on this site, or else the start page."""
    return path if re.fullmatch(r"/(\w[\x21-\x7e]*)?", path, re.ASCII) else "/"


@router.get("/enter/{secret}")
@router.post("/enter/{secret}")
def enter(request: Request, access: AccessDep, secret: str, next: str = "/") -> Response:
    """Trade a link's secret for a cookie, and redirect so that it leaves the address bar."""
    current, response = request.state.workspace, RedirectResponse(local_path(next), 303)
    if access.classroom_url and same_secret(secret, access.members.join_secret):
        if current is None:
            access.remember(response, request, access.members.secret_of(access.members.admit()))
        return response
    if (holder := access.holder_of(secret)) is None:
        raise ForbiddenError("This link no longer works. Ask for the current one.")
    if current and current != holder and request.method == "GET" and bytes_used(current):
        # Switching unasked would strand the work here, or lure it into someone else's workspace.
        return page("access/switch.html", secret=secret)
    access.remember(response, request, secret)
    return response


@router.get("/me", dependencies=[only("visitor", "Only visitors have a personal link.")])
def personal_link(workspace: WorkspaceDep, access: AccessDep) -> Response:
    link = access.link(access.members.secret_of(workspace))
    return page("access/me.html", link=link, used=bytes_used(workspace), allowed=VISITOR_BYTES)


@router.post("/phone", dependencies=_AT_THE_COMPUTER)
async def open_to_phone(request: Request, access: AccessDep) -> Response:
    access.phone.open(request.app)
    return page("access/phone.html", link=access.link(access.phone.secret))


@router.delete("/phone", dependencies=_AT_THE_COMPUTER)
async def close_to_phone(access: AccessDep) -> Response:
    await access.phone.close()
    return page("access/phone.html", link=None)
