"""What the pages and routes of every feature share."""

from fastapi import APIRouter


def joined(*routers: APIRouter) -> APIRouter:
    whole = APIRouter()
    for router in routers:
        whole.include_router(router)
    return whole
