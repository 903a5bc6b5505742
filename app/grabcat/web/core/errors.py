"""Error responses: an HTML page when a browser navigates, and JSON otherwise."""

import errno

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from grabcat.runtime import errors
from grabcat.runtime.cancel import Cancelled
from grabcat.runtime.errors import DISK_FULL, describe_errors
from grabcat.web.core.templating import page

_STATUS: dict[type[Exception], int] = {
    errors.ForbiddenError: 403,
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    errors.TooLargeError: 413,
    errors.BusyError: 503,
    errors.StoreError: 507,
}
# These replace the framework's short messages, such as "Not Found".
_SENTENCES = {
    400: "The request's body cannot be read.",
    404: "There is nothing at this address.",
    405: "This address does not take that method.",
}


class Problem(BaseModel):
    detail: str


def handle_errors(app: FastAPI) -> None:
    async def handle(request: Request, error: Exception) -> Response:
        return error_response(request, error)

    for kind in (errors.GrabCatError, Cancelled, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, handle)


def error_response(request: Request, error: Exception) -> Response:
    status, message = _describe(error)
    headers = {"Retry-After": "1"} if status == 503 else getattr(error, "headers", None) or {}
    # A message may quote the user's text, which need not be valid Unicode.
    message = message.encode(errors="replace").decode()
    if "text/html" in request.headers.get("accept", "") and "hx-request" not in request.headers:
        response: Response = page("error.html", status, message=message)
    else:
        response = JSONResponse({"detail": message}, status)
    response.headers.update(headers)
    return response


def _describe(error: Exception) -> tuple[int, str]:
    if isinstance(error, errors.GrabCatError):
        return _STATUS.get(type(error), 422), str(error)
    if isinstance(error, Cancelled):  # only a shutdown cancels a job whose client is still there
        return 503, "GrabCat is stopping. Try again once it is back."
    if isinstance(error, RequestValidationError):
        return 422, describe_errors(error.errors())
    # An upload is spooled to disk before any route sees it.
    if getattr(error.__cause__, "errno", None) == errno.ENOSPC:
        return 507, DISK_FULL
    if isinstance(error, HTTPException):
        status = 422 if error.status_code == 400 else error.status_code
        return status, _SENTENCES.get(error.status_code, error.detail)
    # Leave out the error's message, which might reveal a folder on the server.
    return 500, f"GrabCat failed ({type(error).__name__}). The server's terminal has the details."
