"""How large a request with a file may be."""

from starlette.requests import Request

from grabcat.evaluation.datasets.sources import MOST_LISTING_BYTES, MOST_ZIP_BYTES, TOO_LARGE
from grabcat.imaging.read import MOST_BYTES, TOO_MANY_BYTES
from grabcat.runtime.errors import TooLargeError

MOST_BODY_BYTES = MOST_BYTES + 2**16  # room for the multipart wrapping
MOST_DATASET_BYTES = MOST_ZIP_BYTES + MOST_LISTING_BYTES


def check_length(request: Request) -> None:
    """The routes' own limits refuse too, but without naming the limit."""
    length = request.headers.get("content-length", "")
    is_dataset = request.scope["path"] == "/api/datasets"
    if length.isdigit() and int(length) > (MOST_DATASET_BYTES if is_dataset else MOST_BODY_BYTES):
        raise TooLargeError(TOO_LARGE if is_dataset else TOO_MANY_BYTES)
