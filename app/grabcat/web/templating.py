"""Rendering pages and fragments."""

from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from grabcat.imaging.read import FORMAT_NAMES, MOST_BYTES, TOO_MANY_BYTES
from grabcat.runtime.assets import ASSETS
from grabcat.segmentation.wording import departures, option_title
from grabcat.web.static import STATIC_URL, module_urls

templates = Environment(
    loader=FileSystemLoader(ASSETS / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals.update(
    static=STATIC_URL,
    modules=module_urls,
    format_names=FORMAT_NAMES,
    most_bytes=MOST_BYTES,
    too_many_bytes=TOO_MANY_BYTES,
)
templates.filters.update(
    departures=departures,
    option_title=option_title,
    hex=lambda colour: f"#{bytes(colour).hex()}",
    percent=lambda share: f"{share:.0%}" if share >= 0.0095 else "<1%",
    duration=lambda seconds: f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms",
)


def page(template: str, status: int = 200, /, **context: object) -> HTMLResponse:
    return HTMLResponse(templates.get_template(template).render(context), status)
