"""Answering with an error: a page for a browser that is navigating, JSON for all else."""

import errno

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from grabcat.runtime import errors
from grabcat.runtime.cancel import Cancelled
from grabcat.runtime.validation import describe_errors
from grabcat.store.database import DISK_FULL
from grabcat.web.templating import page

_STATUS: dict[type[Exception], int] = {
    errors.ForbiddenError: 403,
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    errors.TooLargeError: 413,
    Cancelled: 499,
    errors.BusyError: 503,
    errors.StoreError: 507,
}


class Problem(BaseModel):
    detail: str


def handle_errors(app: FastAPI) -> None:
    async def handle(request: Request, error: Exception) -> Response:
        return error_response(request, error)

    for kind in (errors.GrabCatError, Cancelled, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, handle)


def error_response(request: Request, error: Exception) -> Response:
    status, message = _STATUS.get(type(error), 422), str(error)
    headers = {"Retry-After": "1"} if status == 503 else {}
    if isinstance(error, RequestValidationError):
        message = describe_errors(error.errors())
    elif isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, dict(error.headers or {})
        # An upload is spooled to disk before any route sees it.
        if getattr(error.__cause__, "errno", None) == errno.ENOSPC:
            status, message = 507, DISK_FULL
    # A message may quote the user's text, which need not be valid Unicode.
    message = message.encode(errors="replace").decode()
    if "text/html" in request.headers.get("accept", "") and "hx-request" not in request.headers:
        response: Response = page("error.html", status, message=message)
    else:
        response = JSONResponse({"detail": message}, status)
    response.headers.update(headers)
    return response
