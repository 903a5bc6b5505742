"""Rendering pages and fragments."""

import segno
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from grabcat.imaging.pixels import hex_colour
from grabcat.imaging.read import FORMAT_NAMES, MOST_BYTES, TOO_MANY_BYTES
from grabcat.runtime.assets import ASSETS
from grabcat.segmentation.wording import departures, option_title
from grabcat.web.access.gate import current_role
from grabcat.web.static import STATIC_URL, module_urls


def _qr_code(text: str) -> Markup:
    code = segno.make_qr(text, error="L")
    return Markup(code.svg_inline(omitsize=True, light="#fff", border=3))


templates = Environment(
    loader=FileSystemLoader(ASSETS / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals.update(
    role=current_role.get,
    static=STATIC_URL,
    modules=module_urls,
    format_names=FORMAT_NAMES,
    most_bytes=MOST_BYTES,
    too_many_bytes=TOO_MANY_BYTES,
)
templates.filters.update(
    qr_code=_qr_code,
    bytes=lambda size: f"{size / 2**30:.1f} GB" if size >= 2**30 else f"{size / 2**20:.0f} MB",
    departures=departures,
    option_title=option_title,
    hex=hex_colour,
    percent=lambda share: f"{share:.0%}" if share >= 0.0095 else "<1%",
    duration=lambda seconds: f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms",
)


def page(template: str, status: int = 200, /, **context: object) -> HTMLResponse:
    return HTMLResponse(templates.get_template(template).render(context), status)
