"""Coming in by a link, and the pages that show one's own."""

import re
from typing import Annotated
from urllib.parse import quote, unquote

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from grabcat.runtime.errors import ForbiddenError
from grabcat.store.members import same_secret
from grabcat.store.quota import VISITOR_BYTES, bytes_used
from grabcat.web.access.control import (
    NEW_HERE,
    AccessControl,
    AccessDep,
    current_role,
    only,
    set_cookie,
)
from grabcat.web.core.dependencies import WorkspaceDep
from grabcat.web.core.errors import error_response
from grabcat.web.core.templating import page

router = APIRouter()

_AT_THE_COMPUTER = [only("alone", "Only the computer that GrabCat runs on, alone, can do this.")]
_VISITORS = [only("visitor", "Only visitors have a personal link.")]
_WANTED = "wanted"
_LONGEST_WANTED = 1500  # nginx refuses a response with over 4 kB of headers


def local_path(path: str) -> str:
    """`path` if it stays on this site, or else the start page."""
    return path if re.fullmatch(r"/(\w[\x21-\x7e]*)?", path, re.ASCII) else "/"


def remember_destination(response: Response, request: Request) -> None:
    """Someone was sent a lab address before joining. They land on it once they have joined."""
    address = quote(f"{request.url.path}?{request.url.query}", safe="")
    if len(address) <= _LONGEST_WANTED:
        set_cookie(response, request, _WANTED, address, 3600)


@router.get("/enter/{secret}")
@router.post("/enter/{secret}")
def enter(request: Request, access: AccessDep, secret: str, next: str = "") -> Response:
    """Trade a link's secret for a cookie, and redirect so that it leaves the address bar."""
    destination = local_path(next or unquote(request.cookies.get(_WANTED, "/")))
    members, current = access.members, request.state.workspace
    if access.classroom_url and same_secret(secret, members.join_secret):
        return _join(request, access, secret, destination)
    if (holder := access.holder_of(secret)) is None:
        current_role.set("stranger")  # an old join link must not offer the last person's pages
        problem = ForbiddenError("This link no longer works. Ask for the current one.")
        return error_response(request, problem)
    is_other = current and current != holder and request.method == "GET"
    if is_other and (bytes_used(current) or members.things_of(current)):
        # Ask first. They could lose the way back to their work, or add to someone else's.
        return page("access/switch.html", secret=secret)
    response = _let_in(request, access, secret, destination)
    if NEW_HERE in request.cookies:
        response.delete_cookie(NEW_HERE)  # they came by their personal link, so they have it
    return response


def _join(request: Request, access: AccessControl, secret: str, destination: str) -> Response:
    """The computer may be shared, so ask before opening the last student's work."""
    members, current = access.members, request.state.workspace
    if request.method == "GET" and current and members.has(current):
        current_role.set("stranger")  # the page offers none of the last person's links
        last = None if current.is_owner else (members.name_of(current), members.things_of(current))
        question = page("access/welcome.html", last=last, secret=secret, destination=destination)
        if current.is_owner:
            access.forget(question, request)  # a student must never continue as the teacher
        return question
    response = _let_in(request, access, members.new_ticket(), destination)
    set_cookie(response, request, NEW_HERE, "1", 30 * 24 * 3600)
    return response


def _let_in(request: Request, access: AccessControl, secret: str, destination: str) -> Response:
    response = RedirectResponse(destination, 303)
    access.remember(response, request, secret)
    if _WANTED in request.cookies:
        response.delete_cookie(_WANTED)
    return response


@router.post("/leave")
def leave(request: Request, access: AccessDep) -> Response:
    """Sign this browser out. The work stays, for whoever has the personal link."""
    if request.state.role == "alone":
        raise ForbiddenError("GrabCat is running without a login, so there is nothing to leave.")
    current_role.set("stranger")
    response = page("access/left.html", was_teacher=request.state.role == "teacher")
    access.forget(response, request)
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
    workspace: WorkspaceDep, access: AccessDep, name: Annotated[str, Form(max_length=60)] = ""
) -> None:
    """An empty name brings back the one that GrabCat gave."""
    access.members.rename(workspace, name)


@router.post("/phone", dependencies=_AT_THE_COMPUTER)
async def open_to_phone(request: Request, access: AccessDep) -> Response:
    access.phone.open(request.app)
    return page("access/phone.html", link=access.link(access.phone.secret))


@router.delete("/phone", dependencies=_AT_THE_COMPUTER)
async def close_to_phone(access: AccessDep) -> Response:
    await access.phone.close()
    return page("access/phone.html", link=None)
