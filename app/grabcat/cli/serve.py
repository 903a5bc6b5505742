"""`grabcat serve`."""

import errno
import socket
import threading
import webbrowser
from pathlib import Path

import click
import platformdirs
import uvicorn

from grabcat.cli.options import plugin_option
from grabcat.runtime.errors import InputError
from grabcat.web.app import create_app


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option(
    "--data-dir",
    type=click.Path(path_type=Path),
    default=platformdirs.user_data_path("grabcat", appauthor=False),
    envvar="GRABCAT_DATA_DIR",
    show_default=True,
    help="Where photos and work are kept.",
)
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@plugin_option
def serve(host: str, port: int, data_dir: Path, no_browser: bool) -> None:
    """Start the web application."""
    listener = _listen(host, port)
    app = create_app(data_dir)
    shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    url = f"http://{f'[{shown}]' if ':' in shown else shown}:{listener.getsockname()[1]}/"
    click.echo(f"GrabCat is at {url} (Ctrl+C stops it). Your work is kept in {data_dir}.")
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=3)
    uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    """Listen before starting, so that a browser which arrives early waits instead of failing."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use, perhaps by another GrabCat. Choose one with --port."
            ) from error
        raise InputError(f"Cannot listen on {host}:{port}: {error.strerror}.") from error
    # asyncio sets this only on sockets that it made; without it each answer can stall for 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
