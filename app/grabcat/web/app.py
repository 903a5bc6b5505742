"""Assembling the web application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import APIRouter, Depends, FastAPI
from fastapi.concurrency import run_in_threadpool

from grabcat.web import batch, compose, evaluate, lab, library, studio
from grabcat.web.access import entrance, shared, teacher
from grabcat.web.access.control import AccessControl
from grabcat.web.access.middleware import SecurityMiddleware
from grabcat.web.core.errors import Problem, handle_errors
from grabcat.web.core.plugin_edits import follow_plugin_edits
from grabcat.web.core.services import Services
from grabcat.web.core.templating import STATIC_URL, static_files
from grabcat.web.lab.live import Room

_FEATURES = library, studio, batch, compose, lab, evaluate


def create_app(
    data_dir: Path,
    classroom_url: str | None = None,
    address: str = "",
    model_folder: Path | None = None,
) -> FastAPI:
    """Build the application. With `classroom_url`, only people with a link can enter.

    `classroom_url` is the address that the class uses. `address` is shown to anyone who starts a
    second server on the same data folder.
    """
    services = Services(data_dir, address, model_folder)
    access = AccessControl(services.store, classroom_url)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        services.start()
        yield
        await access.phone.close()
        await run_in_threadpool(services.close)

    app = FastAPI(
        title="GrabCat",
        version=version("grabcat"),
        lifespan=lifespan,
        dependencies=[Depends(follow_plugin_edits)],
        # FastAPI's documentation pages load their scripts from another host.
        docs_url=None,
        redoc_url=None,
    )
    app.state.services, app.state.access = services, access
    app.state.room = Room()
    app.add_middleware(SecurityMiddleware, access=access)
    handle_errors(app)

    api = APIRouter(prefix="/api", responses={"4XX": {"model": Problem}, "5XX": {"model": Problem}})
    for feature in _FEATURES:
        api.include_router(feature.api)
    app.include_router(api)
    for router in [
        entrance.router,
        teacher.router,
        shared.router,
        *(one.pages for one in _FEATURES),
    ]:
        app.include_router(router, include_in_schema=False)
    app.mount(STATIC_URL, static_files())

    @app.get("/healthz", tags=["health"])
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    return app
