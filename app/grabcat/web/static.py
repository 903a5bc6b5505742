"""Static files, under an address that changes with them, so that browsers never ask twice."""

import zlib

from fastapi.staticfiles import StaticFiles

from grabcat.runtime.assets import ASSETS

_FOLDER = ASSETS / "static"
_STAMPS = [(path.name, path.stat().st_mtime_ns) for path in sorted(_FOLDER.rglob("*.*"))]

STATIC_URL = f"/static/{zlib.crc32(repr(_STAMPS).encode()):08x}"


def static_files() -> StaticFiles:
    return StaticFiles(directory=_FOLDER)


def module_urls(folder: str) -> list[str]:
    """Pages name all their scripts up front, so the browser need not find them import by import."""
    paths = sorted((_FOLDER / "js" / folder).glob("*.js"))
    return [f"{STATIC_URL}/js/{folder}/{path.name}" for path in paths]
