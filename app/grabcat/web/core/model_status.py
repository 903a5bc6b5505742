"""The status of the learned models' download, which several pages show."""

from typing import Annotated

from fastapi import Depends, Request

from grabcat.models.download import ModelStatus
from grabcat.web.core.dependencies import ServicesDep


def _model_status(request: Request, services: ServicesDep) -> ModelStatus:
    status = services.download.status()
    # The problem may name a folder on the server.
    if request.state.role == "visitor" and status.state == "failed":
        status.state, status.problem = "not downloaded", None
    return status


ModelStatusDep = Annotated[ModelStatus, Depends(_model_status)]
