"""`grabcat serve`."""

import socket
import threading
import webbrowser
from pathlib import Path
from urllib.parse import urlsplit

import click
import platformdirs
import uvicorn

from grabcat.cli.options import model_dir_option, plugin_option
from grabcat.runtime.errors import InputError
from grabcat.web.access.addresses import is_loopback, listen, url_of
from grabcat.web.access.gate import Gate
from grabcat.web.app import create_app
from grabcat.web.serving import server_config


@click.command()
@click.option("--host", help="The address to listen on.  [default: 127.0.0.1; in a classroom, all]")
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
@click.option(
    "--classroom", is_flag=True, help="Let a class in by a link, each to their own space."
)
@click.option(
    "--public-url", envvar="GRABCAT_PUBLIC_URL", help="Where the class reaches this server."
)
@model_dir_option
@plugin_option
def serve(
    host: str | None,
    port: int,
    data_dir: Path,
    no_browser: bool,
    classroom: bool,
    public_url: str | None,
) -> None:
    """Start the web application."""
    host = host or ("0.0.0.0" if classroom else "127.0.0.1")
    # Listening first makes a browser that arrives early wait instead of failing.
    listener = listen(host, port)
    for_class = classroom or public_url or not is_loopback(host)
    app = create_app(data_dir, _class_url(public_url, listener) if for_class else None)
    gate: Gate = app.state.gate
    if for_class:
        start = gate.link(gate.members.secret_of(app.state.services.store.owner))
        click.echo(f"Owner link (keep it to yourself): {start}")
        click.echo(f"Join link (for the class): {gate.link(gate.members.join_secret)}")
    else:
        start = f"{url_of(listener)}/"
        click.echo(f"GrabCat is at {start}")
    click.echo(f"Work is kept in {data_dir}. Ctrl+C stops the server.")
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=[start], daemon=True).start()
    uvicorn.Server(server_config(app)).run([listener])


def _class_url(public_url: str | None, listener: socket.socket) -> str:
    if not public_url:
        return url_of(listener)
    parts = urlsplit(public_url)
    if parts.scheme not in ("http", "https") or not parts.netloc or parts.path.strip("/"):
        raise InputError(
            "--public-url is a site's address with no path, like https://cats.example."
        )
    return f"{parts.scheme}://{parts.netloc.lower()}"
