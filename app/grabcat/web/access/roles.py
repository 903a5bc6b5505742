"""How a route gets the gate, and insists on a role."""

from typing import Annotated, Any

from fastapi import Depends, Request

from grabcat.runtime.errors import ForbiddenError
from grabcat.web.access.gate import Gate, Role


async def _gate(request: Request) -> Gate:
    gate: Gate = request.app.state.gate
    return gate


TheGate = Annotated[Gate, Depends(_gate)]


def only(role: Role, message: str) -> Any:
    async def check(request: Request) -> None:
        if request.state.role != role:
            raise ForbiddenError(message)

    return Depends(check)
