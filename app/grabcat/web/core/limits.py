"""How large a request may be."""

from typing import NamedTuple

from fastapi import Request

from grabcat.imaging.read import MOST_BYTES, TOO_MANY_BYTES
from grabcat.runtime.errors import TooLargeError
from grabcat.scoring.datasets.sources import MOST_LISTING_BYTES, MOST_ZIP_BYTES, TOO_LARGE


class BodyLimit(NamedTuple):
    bytes: int
    message: str


USUAL_LIMIT = BodyLimit(2**20, "The request is over the limit of 1 MB. Send less at a time.")
IMAGE_LIMIT = BodyLimit(MOST_BYTES + 2**16, TOO_MANY_BYTES)  # with room for the multipart wrapping
DATASET_LIMIT = BodyLimit(MOST_ZIP_BYTES + MOST_LISTING_BYTES, TOO_LARGE)
_UPLOADS = {("POST", "/api/images"): IMAGE_LIMIT, ("POST", "/api/datasets"): DATASET_LIMIT}


def body_limit(request: Request) -> BodyLimit:
    return _UPLOADS.get((request.method, request.scope["path"]), USUAL_LIMIT)


def check_length(request: Request) -> None:
    """The routes have these limits too, for bodies of unstated length. Starlette would refuse a
    stated length in plain text."""
    limit, length = body_limit(request), request.headers.get("content-length", "")
    if length.isdecimal() and int(length) > limit.bytes:
        raise TooLargeError(limit.message)
