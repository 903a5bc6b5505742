"""Coming in by a link, and the pages that show one's own."""

import re
from typing import Annotated
from urllib.parse import quote, unquote

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from grabcat.runtime.errors import ForbiddenError
from grabcat.store.members import same_secret
from grabcat.store.quota import VISITOR_BYTES, bytes_used
from grabcat.web.access.control import NEW_HERE, AccessControl, AccessDep, current_role, only
from grabcat.web.core.dependencies import WorkspaceDep
from grabcat.web.core.templating import page

router = APIRouter()

_AT_THE_COMPUTER = [only("alone", "Only the computer that GrabCat runs on, alone, can do this.")]


_VISITORS = [only("visitor", "Only visitors have a personal link.")]
_WANTED = "wanted"


def local_path(path: str) -> str:
    """`path` if it stays on this site, or else the start page."""
    return path if re.fullmatch(r"/(\w[\x21-\x7e]*)?", path, re.ASCII) else "/"


def remember_destination(response: Response, request: Request) -> None:
    """Someone was sent a lab address before joining. They land on it once they have joined."""
    address = quote(f"{request.url.path}?{request.url.query}", safe="")
    response.set_cookie(_WANTED, address, max_age=3600, httponly=True)


@router.get("/enter/{secret}")
@router.post("/enter/{secret}")
def enter(request: Request, access: AccessDep, secret: str, next: str = "") -> Response:
    """Trade a link's secret for a cookie, and redirect so that it leaves the address bar."""
    destination = local_path(next or unquote(request.cookies.get(_WANTED, "/")))
    current, response = request.state.workspace, RedirectResponse(destination, 303)
    if access.classroom_url and same_secret(secret, access.members.join_secret):
        return _join(request, access, secret, destination)
    if (holder := access.holder_of(secret)) is None:
        raise ForbiddenError("This link no longer works. Ask for the current one.")
    if current and current != holder and request.method == "GET" and bytes_used(current):
        # Switching unasked would strand the work here, or lure it into someone else's workspace.
        return page("access/switch.html", secret=secret)
    access.remember(response, request, secret)
    return response


def _join(request: Request, access: AccessControl, secret: str, destination: str) -> Response:
    """The computer may be a shared one, so whoever used it last is never continued unasked."""
    members, current = access.members, request.state.workspace
    response: Response = RedirectResponse(destination, 303)
    if request.method == "GET" and current and members.has(current):
        current_role.set("stranger")  # the page offers none of the last person's links
        last = None if current.is_owner else (members.name_of(current), members.things_of(current))
        response = page("access/welcome.html", last=last, secret=secret, destination=destination)
        if last:
            return response
    access.remember(response, request, members.new_ticket())
    response.set_cookie(NEW_HERE, "1", max_age=30 * 24 * 3600, httponly=True)
    if _WANTED in request.cookies:
        response.delete_cookie(_WANTED)
    return response


@router.post("/leave")
def leave(access: AccessDep) -> Response:
    """Sign this browser out. The work stays, for whoever has the personal link."""
    current_role.set("stranger")
    access.forget(response := page("access/left.html"))
    return response


@router.get("/me", dependencies=_VISITORS)
def personal_link(workspace: WorkspaceDep, access: AccessDep) -> Response:
    response = page(
        "access/me.html",
        link=access.link(access.members.secret_of(workspace)),
        name=access.members.name_of(workspace),
        things=access.members.things_of(workspace),
        used=bytes_used(workspace),
        allowed=VISITOR_BYTES,
    )
    response.delete_cookie(NEW_HERE)
    return response


@router.put("/me", dependencies=_VISITORS, status_code=204)
def rename(
    workspace: WorkspaceDep, access: AccessDep, name: Annotated[str, Form(max_length=60)]
) -> None:
    access.members.rename(workspace, name)


@router.post("/phone", dependencies=_AT_THE_COMPUTER)
async def open_to_phone(request: Request, access: AccessDep) -> Response:
    access.phone.open(request.app)
    return page("access/phone.html", link=access.link(access.phone.secret))


@router.delete("/phone", dependencies=_AT_THE_COMPUTER)
async def close_to_phone(access: AccessDep) -> Response:
    await access.phone.close()
    return page("access/phone.html", link=None)
