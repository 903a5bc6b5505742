"""How uvicorn serves the application."""

import uvicorn
from starlette.types import ASGIApp


def server_config(app: ASGIApp, lifespan: bool = True) -> uvicorn.Config:
    # An access log would record the secrets in links.
    return uvicorn.Config(
        app,
        lifespan="on" if lifespan else "off",
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        timeout_keep_alive=30,
        timeout_graceful_shutdown=3,
    )
