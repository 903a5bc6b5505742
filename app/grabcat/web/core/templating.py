"""Rendering pages and fragments, and the addresses of their static files."""

import mimetypes
import operator
import zlib

import segno
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from grabcat.compose.finish import LOOKS
from grabcat.imaging.pixels import hex_colour
from grabcat.imaging.read import FORMAT_NAMES, MOST_BYTES, TOO_MANY_BYTES, image_suffixes
from grabcat.runtime.assets import ASSETS
from grabcat.runtime.wording import duration, file_size
from grabcat.segmentation.wording import (
    amount_of,
    beyond_the_course,
    caption_of,
    option_title,
    with_k,
)
from grabcat.web.access.control import current_role, newcomers_name

_FOLDER = ASSETS / "static"
_STAMPS = [(path.name, path.stat().st_mtime_ns) for path in sorted(_FOLDER.rglob("*.*"))]

# The address changes whenever a static file does, so browsers can cache the files forever.
STATIC_URL = f"/static/{zlib.crc32(repr(_STAMPS).encode()):08x}"


def static_files() -> StaticFiles:
    # On Windows the types come from the registry, where other programs may have set wrong ones.
    for suffix, media_type in {
        ".js": "text/javascript",
        ".css": "text/css",
        ".svg": "image/svg+xml",
    }.items():
        mimetypes.add_type(media_type, suffix)
    return StaticFiles(directory=_FOLDER)


def module_urls(folder: str) -> list[str]:
    """List a folder's scripts, so that a page can preload them instead of one import at a time."""
    paths = sorted((_FOLDER / "js" / folder).glob("*.js"))
    return [f"{STATIC_URL}/js/{folder}/{path.name}" for path in paths]


def _qr_code(text: str) -> Markup:
    code = segno.make_qr(text, error="L")
    return Markup(code.svg_inline(omitsize=True, light="#fff", border=3))


def _things(counts: dict[str, int]) -> str:
    return ", ".join(f"{n} {kind}{'s' * (n != 1)}" for kind, n in counts.items()) or "nothing yet"


templates = Environment(
    loader=FileSystemLoader(ASSETS / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals.update(
    role=current_role.get,
    newcomer=newcomers_name.get,
    static=STATIC_URL,
    modules=module_urls,
    format_names=FORMAT_NAMES,
    looks={
        name: {"title": title, "finish": finish.model_dump(), "background": background or "none"}
        for name, (title, finish, background) in LOOKS.items()
    },
    image_suffixes=image_suffixes,
    most_bytes=MOST_BYTES,
    too_many_bytes=TOO_MANY_BYTES,
)
templates.tests["contains"] = operator.contains
templates.filters.update(
    qr_code=_qr_code,
    things=_things,
    bytes=lambda size: f"{size / 2**30:.1f} GB" if size >= 2**30 else f"{size / 2**20:.0f} MB",
    beyond_the_course=beyond_the_course,
    amount=lambda settings: with_k(amount_of(settings)),
    caption=caption_of,
    option_title=option_title,
    hex=hex_colour,
    percent=lambda share: f"{share:.0%}" if share >= 0.0095 else "<1%",
    duration=duration,
    file_size=file_size,
)


def page(template: str, status: int = 200, /, **context: object) -> HTMLResponse:
    return HTMLResponse(templates.get_template(template).render(context), status)
