"""Assembling the web application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import APIRouter, FastAPI
from fastapi.concurrency import run_in_threadpool

from grabcat.learned.download import Download
from grabcat.web import evaluate, lab
from grabcat.web.access import entrance, shared, teacher
from grabcat.web.access.gate import Gate
from grabcat.web.access.guard import Guard
from grabcat.web.api import compositions, exports, images, learned, samples, segmentation, selection
from grabcat.web.errors import Problem, handle_errors
from grabcat.web.pages import backgrounds, compare, compose, library, studio
from grabcat.web.pages import learned as learned_pages
from grabcat.web.services import Services
from grabcat.web.static import STATIC_URL, static_files

_API = [module.router for module in (images, samples, segmentation, selection, exports)]
_API += [compositions.router, learned.router, lab.api, evaluate.api]
_PAGES = [module.router for module in (library, studio, compare, compose, backgrounds)]
_PAGES += [entrance.router, teacher.router, shared.router, lab.pages, evaluate.pages]
_PAGES += [learned_pages.router]


def create_app(data_dir: Path, classroom_url: str | None = None) -> FastAPI:
    """With `classroom_url`, where the class reaches the server, only those with a link get in."""
    services = Services(data_dir)
    gate = Gate(services.store, classroom_url)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        services.start()
        yield
        await gate.phone.close()
        await run_in_threadpool(services.close)

    app = FastAPI(
        title="GrabCat",
        version=version("grabcat"),
        lifespan=lifespan,
        # FastAPI's documentation pages load their scripts from another host.
        docs_url=None,
        redoc_url=None,
    )
    app.state.services, app.state.gate, app.state.download = services, gate, Download()
    app.add_middleware(Guard, gate)
    handle_errors(app)

    api = APIRouter(prefix="/api", responses={"4XX": {"model": Problem}, "5XX": {"model": Problem}})
    for router in _API:
        api.include_router(router)
    # Routes that take files set a higher limit of their own.
    site = APIRouter(max_body_size=2**20)
    site.include_router(api)
    for router in _PAGES:
        site.include_router(router, include_in_schema=False)
    app.include_router(site)
    app.mount(STATIC_URL, static_files())

    @app.get("/healthz", tags=["health"])
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    return app
