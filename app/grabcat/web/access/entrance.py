"""Coming in by a link, and the pages that show one's own."""

import re

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from grabcat.runtime.errors import ForbiddenError
from grabcat.store.members import same_secret
from grabcat.store.quota import VISITOR_BYTES, bytes_used
from grabcat.web.access.roles import TheGate, only
from grabcat.web.dependencies import Own
from grabcat.web.templating import page

router = APIRouter()

_AT_THE_COMPUTER = [only("alone", "Only the computer that GrabCat runs on, alone, can do this.")]


def local_path(path: str) -> str:
    """`path` if it stays on this site, or else the start page."""
    return path if re.fullmatch(r"/(\w[\x21-\x7e]*)?", path, re.ASCII) else "/"


@router.get("/enter/{secret}")
@router.post("/enter/{secret}")
def enter(request: Request, gate: TheGate, secret: str, next: str = "/") -> Response:
    """Trade a link's secret for a cookie, and redirect so that it leaves the address bar."""
    current, response = request.state.workspace, RedirectResponse(local_path(next), 303)
    if gate.classroom_url and same_secret(secret, gate.members.join_secret):
        if current is None:
            gate.remember(response, request, gate.members.secret_of(gate.members.admit()))
        return response
    if (holder := gate.holder_of(secret)) is None:
        raise ForbiddenError("This link no longer works. Ask for the current one.")
    if current and current != holder and request.method == "GET" and bytes_used(current):
        # Switching unasked would strand the work here, or lure it into someone else's workspace.
        return page("access/switch.html", secret=secret)
    gate.remember(response, request, secret)
    return response


@router.get("/me", dependencies=[only("visitor", "Only visitors have a personal link.")])
def personal_link(workspace: Own, gate: TheGate) -> Response:
    link = gate.link(gate.members.secret_of(workspace))
    return page("access/me.html", link=link, used=bytes_used(workspace), allowed=VISITOR_BYTES)


@router.post("/phone", dependencies=_AT_THE_COMPUTER)
async def open_to_phone(request: Request, gate: TheGate) -> Response:
    gate.phone.open(request.app)
    return page("access/phone.html", link=gate.link(gate.phone.secret))


@router.delete("/phone", dependencies=_AT_THE_COMPUTER)
async def close_to_phone(gate: TheGate) -> Response:
    await gate.phone.close()
    return page("access/phone.html", link=None)
