"""Deciding whose request this is, before any of its body is read."""

import re
from contextvars import ContextVar
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from fastapi import Depends, Request, Response
from fastapi.concurrency import run_in_threadpool

from grabcat.runtime.errors import ForbiddenError
from grabcat.store.folder import Store, Workspace
from grabcat.store.members import Members, is_ticket, same_secret
from grabcat.store.quota import check_room
from grabcat.web.access.addresses import is_loopback
from grabcat.web.access.phone import FROM_PHONE_LISTENER, PhoneListener

Role = Literal["alone", "phone", "teacher", "visitor", "stranger"]

# For the masthead, which every page has.
current_role: ContextVar[Role] = ContextVar("role", default="stranger")

# Set while a student has not yet looked at their personal link.
newcomers_name: ContextVar[str] = ContextVar("newcomer", default="")
NEW_HERE = "new-here"

_OPEN_PATHS = ("/static/", "/enter/")
# A chat app that previews the join link reads the first page, its pictures, and files such as
# /favicon.ico. These requests create no visitor. A real browser soon asks for something else.
_PREVIEWED = re.compile(
    r"/|/lab|/healthz|/[^/]+\.\w+|/(static|enter|api/samples|shared/images|\.well-known)/.*"
)
_PROXY_HEADERS = (
    "forwarded",
    "via",
    "x-forwarded-for",
    "x-forwarded-host",
    "x-forwarded-proto",
    "x-real-ip",
)
_YEAR = 365 * 24 * 3600


class AccessControl:
    def __init__(self, store: Store, classroom_url: str | None) -> None:
        self.classroom_url = classroom_url
        self.members, self.phone = Members(store), PhoneListener()
        self._owner = store.owner
        # Browsers share cookies between ports, where another GrabCat may be.
        self._cookie = f"grabcat-{store.owner.id[:8]}"

    async def check(self, request: Request) -> None:
        """Note the request's workspace and role in its state, or raise."""
        workspace, role = self._identify(request)
        request.state.workspace, request.state.role = workspace, role
        current_role.set(role)
        is_new = role == "visitor" and NEW_HERE in request.cookies
        newcomers_name.set(self.members.name_of(workspace) if workspace and is_new else "")
        path = request.scope["path"]
        if workspace is None and path != "/healthz" and not path.startswith(_OPEN_PATHS):
            raise ForbiddenError(self._how_to_enter(request))

    async def admit(self, request: Request) -> None:
        """After `check`: turn a ticket into a visitor, and see that an upload has room."""
        workspace, path = request.state.workspace, request.scope["path"]
        length = request.headers.get("content-length", "")
        is_preview = request.method in ("GET", "HEAD") and _PREVIEWED.fullmatch(path)
        is_passing = is_preview or path == "/leave" or path.startswith("/enter/")
        if (
            request.state.role == "visitor"
            and is_ticket(self._cookie_of(request))
            and not is_passing
        ):
            await run_in_threadpool(self.members.admit, workspace)
            request.state.new_secret = self.members.secret_of(workspace)
        if workspace and length.isdigit() and int(length) > 2**20:
            await run_in_threadpool(check_room, workspace, int(length))

    def link(self, secret: str) -> str:
        return f"{self.classroom_url or self.phone.url}/enter/{secret}"

    @property
    def join_link(self) -> str:
        return self.link(self.members.join_secret)

    @property
    def unreachable(self) -> bool:
        """Whether the class's links lead nowhere from any other device."""
        return is_loopback(urlsplit(self.classroom_url or "").hostname or "")

    def holder_of(self, secret: str) -> Workspace | None:
        if self.classroom_url:
            return self.members.workspace_of(secret)
        return self._owner if self.phone.url and same_secret(secret, self.phone.secret) else None

    def remember(self, response: Response, request: Request, secret: str) -> None:
        set_cookie(response, request, self._cookie, secret, _YEAR)

    def forget(self, response: Response, request: Request) -> None:
        response.delete_cookie(self._cookie)
        response.delete_cookie(NEW_HERE)
        if _is_https(request):  # browsers reject this header on plain HTTP
            response.headers["Clear-Site-Data"] = '"storage"'

    def _cookie_of(self, request: Request) -> str:
        return request.cookies.get(self._cookie, "")

    def _how_to_enter(self, request: Request) -> str:
        if not self.classroom_url:
            return "Press “Use my phone” on your computer and scan the code."
        if request.scope["path"] == "/lab":
            return (
                "You need a link to come in first. Open your class’s join link, or scan its code, "
                "and you will land on this view of the lab."
            )
        return "You need a link to come in. Ask your teacher for it, or open your personal one."

    def _identify(self, request: Request) -> tuple[Workspace | None, Role]:
        if not self.classroom_url and not request.scope.get(FROM_PHONE_LISTENER):
            _check_local(request)
            return self._owner, "alone"
        cookie = self._cookie_of(request)
        workspace = self.holder_of(cookie)
        if workspace is None and self.classroom_url:
            workspace = self.members.ticket_holder(cookie)
        if workspace is None:
            return None, "stranger"
        if not self.classroom_url:
            return workspace, "phone"
        return workspace, "teacher" if workspace.is_owner else "visitor"


def set_cookie(response: Response, request: Request, name: str, value: str, seconds: int) -> None:
    # The teacher may come by plain HTTP to a server that others reach through HTTPS.
    response.set_cookie(name, value, seconds, httponly=True, secure=_is_https(request))


def _is_https(request: Request) -> bool:
    return request.headers.get("x-forwarded-proto") == "https"


def _check_local(request: Request) -> None:
    """Without a login, answer only this machine, and only under a loopback name.

    Another web site could point any other name at this machine.
    """
    # By default nginx adds no header of its own, but it uses HTTP/1.0, which browsers do not.
    proxied = request.scope["http_version"] == "1.0" or any(
        name in request.headers for name in _PROXY_HEADERS
    )
    if proxied or not is_loopback(request.url.hostname or ""):
        raise ForbiddenError(
            "Without a login, GrabCat answers only at the address that it printed. To serve others "
            "or use a proxy, start it with --classroom."
        )


async def _access(request: Request) -> AccessControl:
    access: AccessControl = request.app.state.access
    return access


AccessDep = Annotated[AccessControl, Depends(_access)]


def only(role: Role, message: str) -> Any:
    async def check(request: Request) -> None:
        if request.state.role != role:
            raise ForbiddenError(message)

    return Depends(check)
