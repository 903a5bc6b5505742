"""`grabcat serve`."""

import socket
import threading
import webbrowser
from pathlib import Path
from urllib.parse import urlsplit

import click
import platformdirs

from grabcat.cli.options import model_dir_option, plugin_option
from grabcat.runtime.assets import ModelSource
from grabcat.runtime.errors import InputError
from grabcat.store.folder import check_not_in_use
from grabcat.web.access.addresses import is_loopback, listen, url_of
from grabcat.web.access.control import AccessControl
from grabcat.web.app import create_app
from grabcat.web.core.serving import MainServer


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
@click.option("--no-download", is_flag=True, help="Do not download the learned models at startup.")
@click.option(
    "--classroom", is_flag=True, help="Let students join by a link. Each gets a workspace."
)
@click.option("--public-url", envvar="GRABCAT_PUBLIC_URL", help="The address that students use.")
@model_dir_option
@plugin_option
def serve(
    host: str | None,
    port: int,
    data_dir: Path,
    no_browser: bool,
    no_download: bool,
    classroom: bool,
    public_url: str | None,
    models: ModelSource,
) -> None:
    """Start the web application."""
    host = host or ("0.0.0.0" if classroom else "127.0.0.1")
    # Check this before opening the port. A running server probably holds both, and this error is
    # the more helpful one..
    check_not_in_use(data_dir)
    # Listening first makes a browser that arrives early wait instead of failing.
    listener = listen(host, port)
    for_class = classroom or public_url or not is_loopback(host)
    address = _public_address(public_url, listener)
    app = create_app(data_dir, address if for_class else None, address, models.folder)
    access: AccessControl = app.state.access
    if for_class:
        start = access.link(access.members.secret_of(app.state.services.store.owner))
        click.echo(f"Owner link (keep it to yourself): {start}")
        click.echo(f"Join link (for the class): {access.link(access.members.join_secret)}")
    else:
        start = f"{address}/"
        click.echo(f"GrabCat is at {start}")
    click.echo(f"Work is kept in {data_dir}. Ctrl+C stops the server.")
    if not no_download:
        app.state.services.download_unless_declined()
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=[start], daemon=True).start()
    MainServer(app, app.state.services.scheduler).run([listener])


def _public_address(public_url: str | None, listener: socket.socket) -> str:
    if not public_url:
        return url_of(listener)
    parts = urlsplit(public_url)
    if parts.scheme not in ("http", "https") or not parts.netloc or parts.path.strip("/"):
        raise InputError("--public-url must be an address with no path, like https://cats.example.")
    return f"{parts.scheme}://{parts.netloc.lower()}"
