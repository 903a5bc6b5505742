"""How large a request may be."""

import re
from typing import NamedTuple

from fastapi import Request
from starlette.exceptions import HTTPException
from starlette.types import Message, Receive

from grabcat.imaging.read import MOST_BYTES, TOO_MANY_BYTES
from grabcat.runtime.errors import TooLargeError
from grabcat.scoring.datasets.sources import MOST_LISTING_BYTES, MOST_ZIP_BYTES, TOO_LARGE


class BodyLimit(NamedTuple):
    bytes: int
    message: str


_USUAL = BodyLimit(2**20, "The request is over the limit of 1 MB. Send less at a time.")
_IMAGE = BodyLimit(MOST_BYTES + 2**16, TOO_MANY_BYTES)  # with room for the multipart wrapping
_DATASET = BodyLimit(MOST_ZIP_BYTES + MOST_LISTING_BYTES, TOO_LARGE)
_UPLOADS = {
    "/api/(images|lab/animation)": _IMAGE,
    "/api/batches/[^/]+/images": _IMAGE,
    "/api/datasets(/[^/]+/label-maps)?": _DATASET,
}


def _limit_of(request: Request) -> BodyLimit:
    for route, limit in _UPLOADS.items():
        if request.method == "POST" and re.fullmatch(route, request.scope["path"]):
            return limit
    return _USUAL


def check_length(request: Request) -> None:
    limit, length = _limit_of(request), request.headers.get("content-length", "")
    if length.isdecimal() and int(length) > limit.bytes:
        raise TooLargeError(limit.message)


def limited(request: Request, receive: Receive) -> Receive:
    """Wrap `receive` to enforce the limit on a body that has no Content-Length."""
    limit, received = _limit_of(request), 0

    async def receive_within_limit() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit.bytes:
            raise HTTPException(413, limit.message)  # FastAPI would reword any other error
        return message

    return receive_within_limit
