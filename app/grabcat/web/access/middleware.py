"""Keeping other web sites, strangers and oversized requests out."""

from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from grabcat.runtime.errors import ForbiddenError, GrabCatError
from grabcat.web.access.control import AccessControl
from grabcat.web.access.entrance import remember_destination
from grabcat.web.core.errors import error_response
from grabcat.web.core.limits import check_length, limited
from grabcat.web.core.templating import STATIC_URL

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class SecurityMiddleware:
    def __init__(self, app: ASGIApp, access: AccessControl) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                # Photos stay out of the browser's disk cache, so deleting one leaves no copy.
                lasting = scope["path"].startswith(STATIC_URL) and message["status"] == 200
                # This request created a visitor, so their own secret replaces the ticket.
                if secret := getattr(request.state, "new_secret", None):
                    self._access.remember(carrier := Response(), request, secret)
                    headers.append("Set-Cookie", carrier.headers["set-cookie"])
                headers.setdefault("Cache-Control", "max-age=31536000" if lasting else "no-store")
            await send(message)

        request, answer = Request(scope), self._app
        try:
            check_length(request)
            await self._access.check(request)
            self._check_origin(request)
            await self._access.admit(request)
        except GrabCatError as error:
            answer = refusal = error_response(request, error)
            if scope["path"] == "/lab" and getattr(request.state, "role", None) == "stranger":
                remember_destination(refusal, request)
        await answer(scope, limited(request, receive), send_with_headers)

    def _check_origin(self, request: Request) -> None:
        """On plain HTTP beyond loopback, browsers send `Origin` but no `Sec-Fetch-*`."""
        headers = request.headers
        if request.method == "GET" and headers.get("sec-fetch-dest") == "document":
            return  # someone followed a link
        site, origin = headers.get("sec-fetch-site"), headers.get("origin")
        own_hosts = {headers.get("host"), urlsplit(self._access.classroom_url or "").netloc or None}
        foreign_origin = origin is not None and origin.partition("://")[2] not in own_hosts
        if foreign_origin or site not in (None, "none", "same-origin"):
            raise ForbiddenError("Requests from other web sites are refused.")
