"""Pictures, downloads and label maps as responses."""

import gzip
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

import numpy as np
from fastapi import Response

from grabcat.imaging.folders import file_name, safe_stem
from grabcat.imaging.pixels import Size
from grabcat.imaging.write import Encoded
from grabcat.runtime.arrays import Array, Ints

PICTURE: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {"image/*": {}}}},
}
BYTES: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {"application/octet-stream": {}}}},
}


def picture(encoded: Encoded) -> Response:
    return Response(encoded.content, media_type=encoded.media_type)


def download(encoded: Encoded, source_name: str, ending: str) -> Response:
    """Offer a file named after the one that it was made from: cat.jpg gives cat-`ending`."""
    return Response(encoded.content, 200, attachment(source_name, ending), encoded.media_type)


def attachment(source_name: str, ending: str) -> dict[str, str]:
    name = file_name(safe_stem(source_name), f"-{ending}", spare=20)  # a browser may add " (1)"
    plain = name.encode("ascii", "replace").decode().replace("?", "_")
    return {
        "Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name)}"
    }


def run_starts(values: Array) -> Ints:
    """Where each run of equal values begins, reading row by row."""
    flat = values.ravel()
    return np.concatenate([[0], np.flatnonzero(flat[1:] != flat[:-1]) + 1])


def piece_map(pieces: Ints, labels_of: Callable[[Ints], Ints]) -> Response:
    """Send the map as run-length encoded int32s.

    The order is width, height and the number of runs, then all lengths, all pieces and all labels.
    A PNG is not used, because some browsers add noise to pixels that a script reads.
    """
    starts = run_starts(pieces)
    runs, lengths = pieces.take(starts), np.diff(starts, append=pieces.size)
    parts = np.array([*Size.of(pieces), len(starts)]), lengths, runs, labels_of(runs)
    content = np.concatenate(parts).astype("<i4").tobytes()
    headers = {"Content-Encoding": "gzip"}
    return Response(gzip.compress(content, 1), 200, headers, "application/octet-stream")
