"""Keeping other web sites out, and telling browsers what the pages may do."""

import ipaddress

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from grabcat.evaluation.datasets.sources import MOST_LISTING_BYTES, MOST_ZIP_BYTES, TOO_LARGE
from grabcat.imaging.read import MOST_BYTES, TOO_MANY_BYTES
from grabcat.runtime.errors import ForbiddenError, GrabCatError, TooLargeError
from grabcat.web.errors import error_response
from grabcat.web.static import STATIC_URL

MOST_BODY_BYTES = MOST_BYTES + 2**16  # room for the multipart wrapping
MOST_DATASET_BYTES = MOST_ZIP_BYTES + MOST_LISTING_BYTES

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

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
                headers.setdefault("Cache-Control", "max-age=31536000" if lasting else "no-store")
            await send(message)

        request, answer = Request(scope), self._app
        try:
            _check_host(request)
            _check_origin(request)
            _check_length(request)
        except GrabCatError as error:
            answer = error_response(request, error)
        await answer(scope, receive, send_with_headers)


def _check_host(request: Request) -> None:
    """Another site can point its own name at this machine, but not `localhost` or a number."""
    host = request.url.hostname or ""
    try:
        if host != "localhost":
            ipaddress.ip_address(host)
    except ValueError:
        raise ForbiddenError("Open GrabCat at the address that it printed.") from None


def _check_origin(request: Request) -> None:
    headers = request.headers
    if request.method == "GET" and headers.get("sec-fetch-dest") == "document":
        return  # someone followed a link
    own = f"{request.url.scheme}://{request.url.netloc}"
    foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    if foreign or headers.get("origin", own) != own:
        raise ForbiddenError("Requests from other web sites are refused.")


def _check_length(request: Request) -> None:
    length = request.headers.get("content-length", "")
    is_dataset = request.url.path == "/api/datasets"
    if length.isdigit() and int(length) > (MOST_DATASET_BYTES if is_dataset else MOST_BODY_BYTES):
        raise TooLargeError(TOO_LARGE if is_dataset else TOO_MANY_BYTES)
